// Importing this gives the library its saves in a folder.

import { platform } from '../../sources/saves.ts';
import { defaultSavesFolder, folderSaves } from './folder-saves.ts';
import { mergeStorageLogs } from './storage-file.ts';

platform.savesFor = (gameName) => folderSaves(defaultSavesFolder(gameName));
platform.flushSaves = mergeStorageLogs;
