import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { show } from '../../format/text.ts';
import type { Saves } from '../../sources/saves.ts';
import { writeAtomically } from './atomic-write.ts';
import { errorCode, reasonOf } from './file-errors.ts';
import { fileStem } from './recording-names.ts';
import { StorageFile } from './storage-file.ts';

export function defaultSavesFolder(gameName: string): string {
  return resolve('.retick', fileStem(gameName));
}

/** `storage.json` and `files/` in a folder, which is made on the first write. */
export function folderSaves(folder: string): Saves {
  const storage = new StorageFile(resolve(folder, 'storage.json'));
  const filesFolder = resolve(folder, 'files');

  const pathOf = (name: string): string => {
    const path = resolve(filesFolder, name);
    if (path.startsWith(filesFolder + sep) && !name.includes('\0')) return path;
    throw new Error(`${show(name)} is not the name of a file inside the game's saves.`);
  };

  return {
    storage: {
      get: (key) => onStorage('read', () => storage.read().get(key)),
      set: (key, value) => onStorage('write', () => storage.change([key, value])),
      remove: (key) => onStorage('write', () => storage.change([key, null])),
      keys: () => onStorage('read', () => [...storage.read().keys()]),
    },
    files: {
      read: (name) => read(pathOf(name), name),
      write: (name, data) => write(pathOf(name), name, data),
      exists: (name) => statSync(pathOf(name), { throwIfNoEntry: false })?.isFile() ?? false,
    },
  };
}

// These messages go into the recording, so they hold the game's name for a file and not its path.
function onStorage<Result>(verb: string, run: () => Result): Result {
  try {
    return run();
  } catch (error) {
    throw errorCode(error) ? new Error(`Cannot ${verb} storage.json: ${reasonOf(error)}.`) : error;
  }
}

function read(path: string, name: string): Uint8Array | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null;
    throw new Error(`Cannot read ${name}: ${reasonOf(error)}.`);
  }
}

function write(path: string, name: string, data: Uint8Array | string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    // A game may save in every tick.
    writeAtomically(path, data, { flush: false });
  } catch (error) {
    throw new Error(`Cannot write ${name}: ${reasonOf(error)}.`);
  }
}
