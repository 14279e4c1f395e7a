// Only what the game reads is stored, and only if the game did not write it itself. A replay never
// reads or writes the viewer's own storage.

import { channelFor } from '../runtime/channel.ts';
import { journalValue } from '../runtime/journaled.ts';
import { nativeOf } from '../runtime/natives.ts';
import {
  type Anything,
  patchConstructor,
  patchGetter,
  patchMethods,
  patchSetter,
  words,
} from '../runtime/patch.ts';
import { observe } from '../runtime/recording-proxy.ts';
import { runtime } from '../runtime/runtime.ts';

const [getItem, setItem, removeItem, clear] = words('getItem setItem removeItem clear').map((key) =>
  nativeOf('Storage', key),
);
const areas = new WeakMap<object, Area>();

class Area {
  readonly view: Storage;
  private readonly kind: string;
  private readonly real: () => Storage;
  /** The keys that the game has read or written. */
  readonly known = new Set<string>();

  constructor(kind: string, real: () => Storage) {
    this.kind = kind;
    this.real = real;
    this.view = viewOf(this);
    areas.set(this.view, this);
  }

  getItem(key: unknown): string | null {
    if (!runtime.watching) this.known.add(String(key));
    const value = journalValue(this.kind, String(key), () =>
      getItem.call(this.real(), String(key)),
    );
    return value ?? null;
  }

  setItem(key: unknown, value: unknown): void {
    const [name, text] = [String(key), String(value)];
    this.write([name], text, () => setItem.call(this.real(), name, text));
  }

  removeItem(key: unknown): void {
    this.write([String(key)], null, () => removeItem.call(this.real(), String(key)));
  }

  clear(): void {
    this.write([...this.known], null, () => clear.call(this.real()));
  }

  key(index: unknown): string | null {
    return this.keys()[Number(index)] ?? null;
  }

  keys(): string[] {
    const keys = journalValue(`${this.kind}.keys`, '', () => Object.keys(this.real()));
    return Array.isArray(keys) ? [...new Set(keys.map(String))] : [];
  }

  has(key: string): boolean {
    const ask = (): boolean => getItem.call(this.real(), key) !== null;
    return Boolean(journalValue(`${this.kind}.has`, key, ask));
  }

  /** A write is journaled only if it fails. */
  private write(keys: string[], value: string | null, act: () => void): void {
    if (runtime.watching) return;
    const origin = { kind: `${this.kind}.write`, name: '' };
    observe(channelFor(origin.kind, '', [undefined]), origin, act);
    for (const key of keys) {
      this.known.add(key);
      channelFor(this.kind, key).predict([value]);
    }
  }
}

/** `localStorage.best` means `getItem('best')`, unless `best` is a method. */
function viewOf(area: Area): Storage {
  const isItem = (key: string | symbol): key is string =>
    typeof key === 'string' && !(key in Storage.prototype);
  return new Proxy(Object.create(Storage.prototype), {
    get(target, key, view) {
      if (key === 'length') return area.keys().length;
      return isItem(key) ? (area.getItem(key) ?? undefined) : Reflect.get(target, key, view);
    },
    set(_, key, value) {
      area.setItem(key, value);
      return true;
    },
    deleteProperty(_, key) {
      area.removeItem(key);
      return true;
    },
    has: (target, key) => (isItem(key) ? area.has(key) : key in target),
    ownKeys: () => area.keys(),
    getOwnPropertyDescriptor(_, key) {
      // Any other by a getter, so that listing the keys does not read every value.
      if (!isItem(key) || !area.has(key)) return undefined;
      const open = { enumerable: true, configurable: true };
      const isKnown = runtime.rules.hidesProxies && area.known.has(key);
      return isKnown
        ? { ...open, value: area.getItem(key), writable: true }
        : { ...open, get: () => area.getItem(key) };
    },
  });
}

export function installStorage(): void {
  for (const name of ['local', 'session']) {
    let area: Area | undefined;
    patchGetter(window, `${name}Storage`, (_self, native) => {
      area ??= new Area(`storage.${name}`, native);
      return area.view;
    });
  }
  patchMethods(
    { Storage: 'getItem setItem removeItem clear key' },
    (self, args, native, key) => {
      const area: Anything = areas.get(self);
      return area ? area[key](...args) : native(...args);
    },
    // Whoever holds a view gets here, and the browser's own method would refuse it.
    () => true,
  );
  // Libraries tell their own page of a change this way, and the browser would refuse a view.
  patchConstructor('StorageEvent', (args, native) => {
    const [type, init] = args;
    if (!areas.has(init?.storageArea)) return native(...args);
    const event = native(type, { ...init, storageArea: null });
    return Object.defineProperty(event, 'storageArea', { value: init.storageArea });
  });
  const documents = Document.prototype;
  patchGetter(
    documents,
    'cookie',
    (_self, native) => journalValue('storage.cookie', 'cookie', native) ?? '',
  );
  patchSetter(documents, 'cookie', (_self, value, native) => runtime.session.live && native(value));
}
