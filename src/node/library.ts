// The package's entry for Node: the same library, with its saves in a folder and games by path.
import './files/node-saves.ts';
import { byPath } from '../run/rerun.ts';
import { inNode } from '../run/verifier.ts';
import { openVerifier } from './verify/verifier.ts';

byPath.rerun = async (...args) => (await import('./rerun/rerun-path.ts')).rerunPath(...args);
inNode.createVerifier = openVerifier;

export * from '../index.ts';
