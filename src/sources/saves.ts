import { fromBase64, toBase64 } from '../format/bytes.ts';
import type { FilesHost, KnownSaves, StorageHost } from './storage.ts';

/** Where a game's saves really are while it is recorded. */
export type Saves = {
  /** Behind `ctx.storage`. */
  storage: StorageHost;
  /** Behind `ctx.files`. */
  files: FilesHost;
};

const FILE_PREFIX = 'retick-file:';

/** Saves that last as long as the run, starting from a copy of `known`. */
export function memorySaves(known?: KnownSaves): Saves {
  const storage = new Map(known?.storage);
  const files = new Map(known?.files);
  return {
    storage: {
      get: (key) => storage.get(key),
      set: (key, value) => storage.set(key, value),
      remove: (key) => storage.delete(key),
      keys: () => storage.keys(),
    },
    files: {
      read: (name) => files.get(name),
      write: (name, data) => files.set(name, data),
      exists: (name) => files.has(name),
    },
  };
}

/** Keys are the game's own, unprefixed, so a game keeps the saves that it had before retick. */
function browserSaves(): Saves {
  return {
    storage: {
      get: (key) => localStorage.getItem(key),
      set: (key, value) => localStorage.setItem(key, value),
      remove: (key) => localStorage.removeItem(key),
      keys: () => Object.keys(localStorage).filter((key) => !key.startsWith(FILE_PREFIX)),
    },
    files: {
      read(name) {
        const text = localStorage.getItem(FILE_PREFIX + name);
        return text === null ? null : fromBase64(text);
      },
      write: (name, data) => localStorage.setItem(FILE_PREFIX + name, toBase64(data)),
      exists: (name) => localStorage.getItem(FILE_PREFIX + name) !== null,
    },
  };
}

/** The real saves of this platform. The package's Node entry puts a folder in their place. */
export const platform: {
  savesFor(gameName: string): Saves;
  /** Called when a run ends. */
  flushSaves?(): void;
} = { savesFor: browserSaves };
