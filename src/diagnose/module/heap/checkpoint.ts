import { typeName } from '../../../format/text.ts';
import { isOwned, type Scope } from './hidden.ts';
import {
  ABSENT,
  elementsOf,
  hasWeakKeys,
  isBinary,
  kindsOf,
  reorder,
  STORES,
  type StoreKind,
} from './stores.ts';

/** What one store of one object held. An array has no `keys`. */
type Contents = { holder: object; kind: StoreKind; keys?: unknown[]; values: unknown[] };

/** All that the roots lead to, breadth first. */
export function reachable(
  root: object,
  { followsWeak = true, onContents = (_contents: Contents): void => {} } = {},
): Set<object> {
  const found = new Set<object>([root]);
  const take = (holder: object, kind: StoreKind, keys?: unknown[]): void => {
    const values = keys?.map((key) => STORES[kind].get(holder, key)) ?? [...(holder as unknown[])];
    for (const value of values) if (isOwned(value)) found.add(value);
    for (const key of keys ?? []) if (isOwned(key)) found.add(key);
    if (kind !== 'getters') onContents({ holder, kind, keys, values });
  };
  const weak: [object, StoreKind][] = [];
  const visited = new Set<object>();
  const visitAll = (): void => {
    for (const holder of found) {
      if (visited.has(holder) || isBinary(holder)) continue;
      visited.add(holder);
      for (const kind of kindsOf(holder)) {
        if (kind === 'items') take(holder, kind);
        else if (kind === 'weak' && !followsWeak) continue;
        else if (hasWeakKeys(holder, kind)) {
          weak.push([holder, kind]);
        } else take(holder, kind, STORES[kind].keys(holder));
      }
    }
  };
  visitAll();
  for (const [holder, kind] of weak) take(holder, kind, heldKeys(holder, kind, found));
  visitAll();
  return found;
}

function heldKeys(holder: object, kind: StoreKind, candidates: Set<object>): object[] {
  return [...candidates].filter((key) => STORES[kind].get(holder, key) !== ABSENT);
}

/**
 * Everything that a run's roots lead to, inside its state or not. It is put back in place, into
 * the same objects, so that closures and aliases stay true.
 */
export class Checkpoint {
  /** False if the heap holds something that cannot be put back, such as a running generator. */
  readonly whole: boolean;
  private readonly contents: Contents[] = [];
  private readonly buffers = new Map<object, Uint8Array>();
  private readonly objects: Set<object>;

  constructor(root: Scope) {
    this.objects = reachable(root, { onContents: (each) => this.contents.push(each) });
    const all = [...this.objects];
    const binaries = all.filter(isBinary);
    const memories = binaries.filter((each) => each instanceof WebAssembly.Memory);
    for (const binary of binaries) {
      // A memory gets a new buffer when it grows, so it stands for all views of the present one.
      const buffer = Reflect.get(binary, 'buffer') ?? binary;
      const owner = memories.find((memory) => memory.buffer === buffer) ?? buffer;
      if (this.buffers.has(owner)) continue;
      this.buffers.set(owner, new Uint8Array(elementsOf(owner) as Uint8Array));
    }
    this.whole = !all.some(isSuspended);
  }

  rewind(): void {
    for (const [owner, bytes] of this.buffers) {
      const present = elementsOf(owner) as Uint8Array;
      if (present.length >= bytes.length && bytes.length > 0) present.set(bytes);
    }
    for (const contents of this.contents) this.putBack(contents);
  }

  private putBack({ holder, kind, keys, values }: Contents): void {
    if (!keys) {
      putItems(holder as unknown[], values);
      return;
    }
    const store = STORES[kind];
    const isWeak = hasWeakKeys(holder, kind);
    const present = isWeak ? heldKeys(holder, kind, this.objects) : store.keys(holder);
    const sameKeys = present.length === keys.length && present.every((key, i) => key === keys[i]);
    if (!sameKeys) {
      const wanted = new Set(keys);
      for (const key of present) if (!wanted.has(key)) store.set(holder, key, ABSENT);
    }
    keys.forEach((key, index) => {
      if (!Object.is(store.get(holder, key), values[index])) store.set(holder, key, values[index]);
    });
    if (!sameKeys) reorder(holder, store, keys);
  }
}

/** Writes only what differs, since the array may be frozen or have holes. */
export function putItems(list: unknown[], values: readonly unknown[]): void {
  if (list.length !== values.length) Reflect.set(list, 'length', values.length);
  for (let index = 0; index < values.length; index++) {
    if (!Object.is(list[index], values[index])) Reflect.set(list, index, values[index]);
  }
}

export function isSuspended(object: object): boolean {
  return typeof object === 'object' && /(Generator|Iterator)$/.test(typeName(object));
}
