import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { show } from '../../format/text.ts';
import { isPlainObject } from '../../format/values.ts';
import type { Saves } from '../../sources/saves.ts';
import { writeAtomically } from './atomic-write.ts';
import { errorCode, reasonOf } from './read.ts';
import { fileStem } from './recording-names.ts';

export function defaultSavesFolder(gameName: string): string {
  return resolve('.retick', fileStem(gameName));
}

/** `storage.json` and `files/` in a folder, which is made on the first write. */
export function folderSaves(folder: string): Saves {
  const storagePath = join(folder, 'storage.json');
  const filesFolder = resolve(folder, 'files');

  const readStorage = (): Map<string, string> => {
    const bytes = read(storagePath, 'storage.json');
    const text = new TextDecoder().decode(bytes ?? undefined).trim();
    const stored = text === '' ? {} : parseStorage(text);
    return new Map(Object.entries(stored));
  };
  const changeStorage = (change: (storage: Map<string, string>) => unknown): void => {
    const storage = readStorage();
    change(storage);
    write(storagePath, 'storage.json', `${JSON.stringify(Object.fromEntries(storage), null, 2)}\n`);
  };
  const pathOf = (name: string): string => {
    const path = resolve(filesFolder, name);
    if (path.startsWith(filesFolder + sep) && !name.includes('\0')) return path;
    throw new Error(`${show(name)} is not the name of a file inside the game's saves.`);
  };

  return {
    storage: {
      get: (key) => readStorage().get(key),
      set: (key, value) => changeStorage((storage) => storage.set(key, value)),
      remove: (key) => changeStorage((storage) => storage.delete(key)),
      keys: () => readStorage().keys(),
    },
    files: {
      read: (name) => read(pathOf(name), name),
      write: (name, data) => write(pathOf(name), name, data),
      exists: (name) => statSync(pathOf(name), { throwIfNoEntry: false })?.isFile() ?? false,
    },
  };
}

function parseStorage(text: string): Record<string, string> {
  try {
    const stored = JSON.parse(text);
    const isText = (value: unknown): boolean => typeof value === 'string';
    if (isPlainObject(stored) && Object.values(stored).every(isText)) {
      return stored as Record<string, string>;
    }
  } catch {
    // The message below covers this too.
  }
  throw new Error('storage.json must be a JSON object whose values are strings.');
}

// These messages go into the recording, so they hold the game's name for a file and not its path.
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
