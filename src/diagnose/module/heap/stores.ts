import { bytesOf } from '../../../format/bytes.ts';
import { Closure, isOwned, type Privates, privateFields, Scope, weakTargets } from './hidden.ts';

/** Stands for a key that is not there, which is not the same as `undefined`. */
export const ABSENT = Symbol('absent');

/** One way in which an object holds values. Reading it never runs the game's code. */
interface Store<Holder = object, Key = unknown> {
  keys(holder: Holder): Key[];
  get(holder: Holder, key: Key): unknown;
  /** `ABSENT` removes the key. */
  set(holder: Holder, key: Key, value: unknown): void;
  /** Moves the key to the end, where order counts. */
  moveLast?(holder: Holder, key: Key): void;
}

const FUNCTION_KEYS = new Set<PropertyKey>(['name', 'length', 'arguments', 'caller']);

function properties(enumerable: boolean): Store<object, PropertyKey> {
  const get = (holder: object, key: PropertyKey): unknown => {
    const found = Object.getOwnPropertyDescriptor(holder, key);
    return found?.enumerable === enumerable && 'value' in found ? found.value : ABSENT;
  };
  return {
    get,
    keys: (holder) =>
      Reflect.ownKeys(holder).filter(
        (key) =>
          get(holder, key) !== ABSENT && !(typeof holder === 'function' && FUNCTION_KEYS.has(key)),
      ),
    set(holder, key, value) {
      const open = Object.hasOwn(holder, key) ? {} : { writable: true, configurable: true };
      if (value === ABSENT) Reflect.deleteProperty(holder, key);
      else Reflect.defineProperty(holder, key, { value, enumerable, ...open });
    },
    moveLast(holder, key) {
      const found = Object.getOwnPropertyDescriptor(holder, key);
      if (found && Reflect.deleteProperty(holder, key)) Reflect.defineProperty(holder, key, found);
    },
  };
}

const entries: Store<Map<unknown, unknown>> = {
  keys: (map) => (map instanceof Map ? [...map.keys()] : []),
  get: (map, key) => (builtIn(map).has.call(map, key) ? builtIn(map).get.call(map, key) : ABSENT),
  set: (map, key, value) =>
    value === ABSENT ? builtIn(map).delete.call(map, key) : builtIn(map).set.call(map, key, value),
  moveLast(map, key) {
    const value = entries.get(map, key);
    entries.set(map, key, ABSENT);
    entries.set(map, key, value);
  },
};

/** A subclass may have methods of its own, such as a cache that reorders on `get`. */
function builtIn(map: object): Map<unknown, unknown> {
  return (map instanceof Map ? Map : WeakMap).prototype as Map<unknown, unknown>;
}

const members: Store<Set<unknown>> = {
  keys: (set) => (set instanceof Set ? [...set] : []),
  get: (set, key) => set.has(key) || ABSENT,
  set: (set, key, value) => (value === ABSENT ? set.delete(key) : set.add(key)),
  moveLast: (set, key) => set.delete(key) && set.add(key),
};

const items: Store<object, number> = {
  keys: (list) => Array.from(elementsOf(list), (_, index) => index),
  get: (list, index) => (index < elementsOf(list).length ? elementsOf(list)[index] : ABSENT),
  set: (list, index, value) => Reflect.set(elementsOf(list), index, value),
};

const variables: Store<Scope, string> = {
  keys: (scope) => scope.layout.names,
  get: (scope, name) => attempt(() => scope.access(scope.layout.names.indexOf(name))),
  set(scope, name, value) {
    if (value !== ABSENT) {
      attempt(() => scope.access(scope.layout.names.indexOf(name), true, value));
    }
  },
};

const privates: Store<object, string> = {
  keys: (holder) =>
    privatesOf(holder)
      .flatMap(({ names }) => names)
      .filter((name) => privates.get(holder, name) !== ABSENT),
  get: (holder, name) => accessPrivate(holder, name, false),
  set: (holder, name, value) => value === ABSENT || accessPrivate(holder, name, true, value),
};

function accessPrivate(holder: object, name: string, sets: boolean, to?: unknown): unknown {
  const owner = privatesOf(holder).find(({ names }) => names.includes(name));
  return attempt(() => owner?.of(holder)(owner.names.indexOf(name), sets, to));
}

function privatesOf(holder: object): Privates[] {
  const found: Privates[] = [];
  for (let at: object | null = holder; at; at = Object.getPrototypeOf(at)) {
    const known = privateFields.get(at);
    if (known) found.push(known);
  }
  return found;
}

function attempt(access: () => unknown): unknown {
  try {
    return access();
  } catch {
    return ABSENT;
  }
}

const closure: Store = {
  keys: () => ['scope'],
  get: (holder) => Closure.scopeOf(holder),
  set: (holder, _key, scope) => scope instanceof Scope && Closure.link(holder, scope),
};

const prototype: Store = {
  keys: () => ['prototype'],
  get: (holder) => Object.getPrototypeOf(holder),
  set: (holder, _key, value) => Reflect.setPrototypeOf(holder, value as object),
};

/** Bundlers export by getters, so a library's variables may be reachable in no other way. */
const getters: Store<object, PropertyKey> = {
  keys: (holder) => Reflect.ownKeys(holder).filter((key) => getters.get(holder, key) !== ABSENT),
  get: (holder, key) => Object.getOwnPropertyDescriptor(holder, key)?.get ?? ABSENT,
  set: () => {},
};

const time: Store<Date> = {
  keys: () => ['getTime'],
  get: (date) => date.getTime(),
  set: (date, _key, value) => date.setTime(value as number),
};

const weak: Store = {
  keys: () => ['deref'],
  get: (reference) => weakTargets.get(reference),
  set: (reference, _key, target) => weakTargets.set(reference, target as object | undefined),
};

const ALL = {
  fields: properties(true),
  unlisted: properties(false),
  entries,
  members,
  items,
  variables,
  privates,
  closure,
  prototype,
  getters,
  time,
  weak,
};
export type StoreKind = keyof typeof ALL;
export const STORES = ALL as Record<StoreKind, Store>;

export function kindsOf(holder: object): StoreKind[] {
  if (holder instanceof Scope) return holder.parent ? ['variables', 'closure'] : ['variables'];
  if (Array.isArray(holder) || isBinary(holder)) return ['items'];
  const kinds: StoreKind[] = ['fields', 'unlisted', 'getters'];
  if (holder instanceof Map || holder instanceof WeakMap) kinds.push('entries');
  else if (holder instanceof Set || holder instanceof WeakSet) kinds.push('members');
  else if (holder instanceof Date) kinds.push('time');
  else if (weakTargets.has(holder)) kinds.push('weak');
  if (privatesOf(holder).length > 0) kinds.push('privates');
  if (isOwned(Object.getPrototypeOf(holder))) kinds.push('prototype');
  if (Closure.scopeOf(holder)) kinds.push('closure');
  return kinds;
}

/**
 * Whether the store leads to code, and to what that keeps alive, and not to the holder's own data.
 */
export function leadsToCode(kind: StoreKind): boolean {
  return kind === 'closure' || kind === 'prototype' || kind === 'getters';
}

/** Whether these are the contents of a WeakMap or a WeakSet, whose keys can only be tried. */
export function hasWeakKeys(holder: object, kind: StoreKind): boolean {
  const isWeak = holder instanceof WeakMap || holder instanceof WeakSet;
  return isWeak && (kind === 'entries' || kind === 'members');
}

export function isBinary(holder: object): boolean {
  return ArrayBuffer.isView(holder) || holder instanceof ArrayBuffer || isMemory(holder);
}

function isMemory(holder: object): holder is WebAssembly.Memory {
  return holder instanceof WebAssembly.Memory;
}

/** The array itself, or the bytes of a buffer. */
export function elementsOf(list: object): unknown[] | Uint8Array {
  if (list instanceof DataView) return bytesOf(list);
  const buffer = isMemory(list) ? list.buffer : list;
  if (!(buffer instanceof ArrayBuffer)) return list as unknown[];
  return buffer.byteLength === 0 ? [] : new Uint8Array(buffer);
}

/** Puts the keys that are there into this order. */
export function reorder(holder: object, store: Store, keys: readonly unknown[]): void {
  for (const key of keys) if (store.get(holder, key) !== ABSENT) store.moveLast?.(holder, key);
}
