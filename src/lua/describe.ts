import { setOwn } from '../format/values.ts';
import {
  COLLECTABLE,
  Header,
  type Heap,
  isNil,
  isString,
  Phase,
  Tag,
  Thread,
  typeNameOf,
  Value,
} from './heap.ts';
import { compareKeys, looksLikeInteger } from './values.ts';
import type { Vm } from './vm.ts';

type Key = string | number;
type Fields = Record<Key, unknown>;

/** A table's copy, which is filled anew on each walk and replaced only when its keys change. */
type Mirror = {
  table: number;
  walk: number;
  /** In the table's own order. Undefined if the copy is a Map. */
  keys: Key[] | undefined;
  slots: number[];
  copy: object;
};

/** The root's extra field. No Lua string is described with this first character. */
export const GENERATOR = '<math.random>';
/** The one field of a key that is a function, a coroutine or a userdata. */
export const KEY_TYPE = '<type>';
const RESERVED = /^["<]|^-?\d+\.0$/;
const YIELDED = 1;

/**
 * A Lua state as plain data, for the hash. What it gives is part of the file format.
 * Keys are sorted, lists start at index 1, and what JavaScript cannot tell apart becomes a string
 * as Lua would print it: `2.0`, `"\255"`, `<function>`. Metatables and upvalues are left out, as a
 * JavaScript game's prototypes and closures are.
 */
export class Describer {
  private readonly vm: Vm;
  private readonly heap: Heap;
  /** The game's `ctx`, which holds `local` and so is never looked into. */
  private readonly context: number;
  private mirrors = new Map<number, Mirror>();
  private readonly texts = new Map<number, string>();
  private textsEpoch = -1;
  private readonly met: Mirror[] = [];
  private walk = 0;
  private root = 0;
  // What `scan` has found of one table.
  private readonly keys: Key[] = [];
  private readonly slots: number[] = [];
  private count = 0;
  private needsMap = false;
  private isCode = false;

  constructor(vm: Vm, context: number) {
    this.vm = vm;
    this.heap = vm.heap;
    this.context = context;
  }

  /** The result is live: the next call changes it. `generator` stands for math.random's state. */
  describe(slot: number, generator: number): object {
    const { heap, met } = this;
    if (this.textsEpoch !== this.vm.collector.epoch) this.texts.clear();
    this.textsEpoch = this.vm.collector.epoch;
    this.walk++;
    met.length = 0;
    // The state is the same table for the whole run, so its mirror is never another's.
    this.root = heap.tagAt(slot) === Tag.table ? heap.word(slot) : 0;
    const value = this.read(heap.tagAt(slot), slot);
    for (let next = 0; next < met.length; next++) this.fill(met[next]);
    if (this.mirrors.size > 2 * met.length + 256) {
      this.mirrors = new Map(met.map((mirror) => [mirror.table, mirror]));
    }
    if (value instanceof Map) return value.set(GENERATOR, generator);
    const root = (typeof value === 'object' ? value : { '<state>': value }) as Fields;
    root[GENERATOR] = generator;
    return root;
  }

  private read(tag: number, address: number): unknown {
    const { heap } = this;
    switch (tag) {
      case Tag.integer:
        return heap.integerAt(address);
      case Tag.float: {
        const float = heap.floatAt(address);
        return looksLikeInteger(float) ? `${float}.0` : float;
      }
      case Tag.shortString:
      case Tag.longString:
        return this.text(heap.word(address));
      case Tag.table:
        return heap.word(address) === this.context ? '<ctx>' : this.copyOf(heap.word(address));
      case Tag.true:
      case Tag.false:
        return tag === Tag.true;
      case Tag.thread:
        return this.isSuspended(heap.word(address)) ? '<coroutine>' : '<dead coroutine>';
      default:
        return isNil(tag) ? undefined : `<${typeNameOf(tag)}>`;
    }
  }

  private text(string: number): string {
    let text = this.texts.get(string);
    if (text === undefined) {
      text = this.heap.textOf(string);
      if (text === undefined || RESERVED.test(text)) text = quoted(this.heap.bytesOf(string));
      this.texts.set(string, text);
    }
    return text;
  }

  /** One that has not begun has its function on its stack. */
  private isSuspended(thread: number): boolean {
    const { heap } = this;
    const status = heap.bytes[thread + Thread.status];
    const height = heap.word(thread + Thread.top) - heap.word(thread + Thread.stack);
    return thread === this.vm.main || status === YIELDED || (status === 0 && height > Value.size);
  }

  private copyOf(table: number): object {
    let mirror = this.mirrors.get(table);
    if (mirror?.walk === this.walk) return mirror.copy;
    this.scan(table);
    if (!mirror || !this.fits(mirror)) {
      const keys = this.needsMap ? undefined : this.keys.slice(0, this.count);
      const copy = keys ? emptyCopy(keys, table === this.root) : new Map();
      mirror = { table, walk: 0, keys, slots: [], copy };
      this.mirrors.set(table, mirror);
    }
    for (let i = 0; i < this.count; i++) mirror.slots[i] = this.slots[i];
    mirror.walk = this.walk;
    this.met.push(mirror);
    return mirror.copy;
  }

  private scan(table: number): void {
    this.count = 0;
    this.needsMap = false;
    this.isCode = this.heap.phaseOf(table) === Phase.loading;
    this.heap.eachEntry(table, this.scanEntry);
  }

  private readonly scanEntry = (slot: number, at: number, keyTag?: number): void => {
    let key: Key | bigint = at;
    if (keyTag === Tag.integer) key = this.heap.integerAt(at);
    else if (keyTag !== undefined) {
      if (this.isCode && this.isMethod(slot, keyTag)) return;
      key = isString(keyTag) ? this.text(this.heap.word(at)) : -1;
    }
    if (typeof key === 'string' ? isDigits(key) : typeof key === 'bigint' || key < 0) {
      this.needsMap = true;
    } else {
      this.keys[this.count] = key as Key;
      this.slots[this.count++] = slot;
    }
  };

  /** A class or a module that the state points at may gain a function and still be the same. */
  private isMethod(slot: number, keyTag = 0): boolean {
    return isString(keyTag) && typeNameOf(this.heap.tagAt(slot)) === 'function';
  }

  private fits({ keys }: Mirror): boolean {
    if (!keys || this.needsMap) return !keys && this.needsMap;
    if (keys.length !== this.count) return false;
    for (let i = 0; i < keys.length; i++) if (keys[i] !== this.keys[i]) return false;
    return true;
  }

  private fill({ table, keys, slots, copy }: Mirror): void {
    if (!keys) {
      this.fillMap(table, copy as Map<unknown, unknown>);
      return;
    }
    for (let i = 0; i < keys.length; i++) {
      (copy as Fields)[keys[i]] = this.read(this.heap.tagAt(slots[i]), slots[i]);
    }
  }

  private fillMap(table: number, map: Map<unknown, unknown>): void {
    const { heap } = this;
    const isCode = heap.phaseOf(table) === Phase.loading;
    const entries: { key: unknown; id: number; slot: number }[] = [];
    heap.eachEntry(table, (slot, at, keyTag) => {
      if (isCode && this.isMethod(slot, keyTag)) return;
      if (keyTag === undefined) entries.push({ key: at, id: 0, slot });
      else {
        const hasId = keyTag & COLLECTABLE && !isString(keyTag);
        const id = hasId ? heap.word(heap.word(at) + Header.id) : 0;
        const key = this.read(keyTag, at);
        // Two functions have one description, and must stay two keys.
        const isWord = typeof key === 'string' && key.startsWith('<');
        entries.push({ key: isWord ? { [KEY_TYPE]: key } : key, id, slot });
      }
    });
    entries.sort((a, b) => compareKeys(a.key, b.key) || a.id - b.id);
    map.clear();
    for (const { key, slot } of entries) map.set(key, this.read(heap.tagAt(slot), slot));
  }
}

/** As a property, such a string would be taken for an integer. */
function isDigits(key: string): boolean {
  return key.charCodeAt(0) <= 57 && /^\d+$/.test(key);
}

/** A list with a few holes is still an array, so that clearing one item is one difference. */
function emptyCopy(keys: readonly Key[], isRoot: boolean): object {
  const room = 2 * keys.length + 8;
  if (!isRoot && keys.every((key) => typeof key === 'number' && key > 0 && key <= room)) {
    const last = (keys as number[]).reduce((a, b) => Math.max(a, b), 0);
    return new Array(last + 1).fill(undefined);
  }
  const copy = {};
  for (const key of keys.toSorted(compareKeys)) setOwn(copy, String(key), undefined);
  return copy;
}

function quoted(bytes: Uint8Array): string {
  const isPlain = (byte: number): boolean => byte >= 32 && byte < 127 && byte !== 34 && byte !== 92;
  const parts = Array.from(bytes, (byte) =>
    isPlain(byte) ? String.fromCharCode(byte) : `\\${String(byte).padStart(3, '0')}`,
  );
  return `"${parts.join('')}"`;
}
