import { fromBase64, toBase64 } from '../format/bytes.ts';
import { damaged, RetickError } from '../format/errors.ts';
import { show, typeName } from '../format/text.ts';
import { decodeValue, encodeValue } from '../format/values.ts';

/** Saved data by key. A failure, such as a full quota, throws, and does so on replay too. */
export interface GameStorage {
  /** What was set, or null. */
  // biome-ignore lint/suspicious/noExplicitAny: as with JSON.parse, the game knows what it stored
  get<Value = any>(key: string): Value | null;
  /** Stores a string as it is, and any other plain data without loss. */
  set(key: string, value: unknown): void;
  /** It is no error if the key is not there. */
  remove(key: string): void;
  /** In order of their code units. */
  keys(): string[];
}

/** Named files. A failure throws, and does so on replay too. */
export interface GameFiles {
  /** The file as UTF-8 text, or null if there is none. */
  read(name: string): string | null;
  /** The file as bytes, or null if there is none. */
  readBytes(name: string): Uint8Array | null;
  /** Makes or replaces the file. Text is stored as UTF-8. */
  write(name: string, data: string | Uint8Array): void;
  /** Whether there is such a file. */
  exists(name: string): boolean;
}

/** Where `ctx.storage` keeps its strings while recording. */
export interface StorageHost {
  /** The string, or nothing if the key is not there. */
  get(key: string): string | null | undefined;
  /** What it throws reaches the game, and is recorded. */
  set(key: string, value: string): unknown;
  /** It is also called for a key that is not there. */
  remove(key: string): unknown;
  /** In any order. */
  keys(): Iterable<string>;
}

/** Where `ctx.files` keeps its files while recording. */
export interface FilesHost {
  /** The contents, or nothing if there is no such file. */
  read(name: string): Uint8Array | string | null | undefined;
  /** What it throws reaches the game, and is recorded. */
  write(name: string, data: Uint8Array): unknown;
  /** Whether there is such a file. */
  exists(name: string): boolean;
}

/** What a run has seen or left in storage and files. A take-over starts from it. */
export type KnownSaves = { storage: Map<string, string>; files: Map<string, Uint8Array> };

/** Journals one call. `ask` reaches the real thing, and only when recording. */
type Claim = <Answer>(kind: string, name: string, ask: () => Answer) => Answer;

// Marks a stored string as encoded data, so that strings from before retick read as they are.
const DATA_PREFIX = 'retick-data:';

export function createStorage(
  claim: Claim,
  host: () => StorageHost,
  known: KnownSaves,
): GameStorage {
  return {
    get<Value>(key: string): Value | null {
      const text = claim('storage.get', key, () => host().get(key) ?? null);
      if (text === null) return null;
      if (typeof text !== 'string') throw damaged('a stored value is not a string');
      known.storage.set(key, text);
      if (!text.startsWith(DATA_PREFIX)) return text as Value;
      try {
        return decodeValue(fromBase64(text.slice(DATA_PREFIX.length))) as Value;
      } catch {
        throw new Error(`The data stored under ${show(key)} is damaged.`);
      }
    },
    set(key, value) {
      const text =
        typeof value === 'string' && !value.startsWith(DATA_PREFIX)
          ? value
          : DATA_PREFIX + toBase64(encodeValue(value, `The value for ${show(key)}`));
      claim('storage.set', key, () => void host().set(key, text));
      known.storage.set(key, text);
    },
    remove(key) {
      claim('storage.remove', key, () => void host().remove(key));
      known.storage.delete(key);
    },
    keys: () => claim('storage.keys', '', () => [...host().keys()].sort()),
  };
}

export function createFiles(claim: Claim, host: () => FilesHost, known: KnownSaves): GameFiles {
  const readBytes = (name: string): Uint8Array | null => {
    const bytes = claim('files.read', name, () => {
      const data = host().read(name) ?? null;
      return data === null ? null : toBytes(data);
    });
    if (bytes === null) return null;
    if (typeName(bytes) !== 'Uint8Array') throw damaged('the contents of a file are not bytes');
    known.files.set(name, bytes.slice());
    return bytes;
  };
  return {
    readBytes,
    read(name) {
      const bytes = readBytes(name);
      return bytes && new TextDecoder().decode(bytes);
    },
    write(name, data) {
      const bytes = toBytes(data);
      claim('files.write', name, () => void host().write(name, bytes));
      known.files.set(name, bytes);
    },
    exists: (name) => claim('files.exists', name, () => Boolean(host().exists(name))),
  };
}

function toBytes(data: string | Uint8Array): Uint8Array {
  if (typeof data === 'string') return new TextEncoder().encode(data);
  if (typeName(data) === 'Uint8Array') return new Uint8Array(data);
  throw new RetickError('usage', `A file holds a string or a Uint8Array, not ${show(data, 60)}.`, {
    argument: 'data',
  });
}
