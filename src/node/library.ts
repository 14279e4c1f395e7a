// The package's entry for Node: the same library, with its saves in a folder.

import { byPath } from '../run/rerun.ts';
import { platform } from '../sources/saves.ts';
import { defaultSavesFolder, folderSaves } from './files/folder-saves.ts';
import { mergeStorageLogs } from './files/storage-file.ts';

platform.savesFor = (gameName) => folderSaves(defaultSavesFolder(gameName));

platform.flushSaves = mergeStorageLogs;

byPath.rerun = async (...args) => (await import('./rerun/rerun-path.ts')).rerunPath(...args);

export * from '../index.ts';
