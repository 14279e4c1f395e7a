// The package's entry for Node: the same library, with its saves in a folder.
import { record as recordAnywhere } from '../index.ts';
import { platform } from '../sources/saves.ts';
import { defaultSavesFolder, folderSaves } from './files/folder-saves.ts';
import { mergeStorageLogs } from './files/storage-file.ts';

platform.savesFor = (gameName) => folderSaves(defaultSavesFolder(gameName));

export * from '../index.ts';

/** When the run ends, storage.json has every save. */
export const record: typeof recordAnywhere = async (game, options) => {
  const run = await recordAnywhere(game, options);
  for (const method of ['finish', 'dispose'] as const) {
    const end = run[method].bind(run);
    const value = (): unknown => {
      mergeStorageLogs();
      return end();
    };
    Object.defineProperty(run, method, { value, writable: true, configurable: true });
  }
  return run;
};
