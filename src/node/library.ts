// The package's entry for Node: the same library, with its saves in a folder.
import './files/node-saves.ts';
import { byPath } from '../run/rerun.ts';

byPath.rerun = async (...args) => (await import('./rerun/rerun-path.ts')).rerunPath(...args);

export * from '../index.ts';
