import { setOwn } from '../format/values.ts';
import {
  COLLECTABLE,
  Header,
  type Heap,
  isFunction,
  isNil,
  isString,
  Node,
  Table,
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
  /** An array, an object or a Map. */
  copy: object;
  walk: number;
  /** For an array, its last index, and otherwise -1. */
  last: number;
  /** For an object: when its fields were listed, and each one's key, address and key's address. */
  epoch: number | undefined;
  keys: readonly Key[];
  slots: readonly number[];
  strings: readonly number[];
};
const NO_FIELDS = {
  table: 0,
  copy: {},
  walk: 0,
  last: -1,
  epoch: undefined,
  keys: [],
  slots: [],
  strings: [],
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
 * as Lua would print it: `2.0`, `"\255"`, `<function>`. Methods, metatables and upvalues are left
 * out, as a JavaScript game's prototypes and closures are.
 */
export class Describer {
  private readonly vm: Vm;
  private readonly heap: Heap;
  /** The game's `ctx`, which holds `local` and so is never looked into. */
  private readonly context: number;
  private mirrors = new Map<number, Mirror>();
  private readonly texts = new Map<number, string>();
  /** Addresses stand for the same strings only within one of the collector's epochs. */
  private epoch = -1;
  private readonly met: Mirror[] = [];
  private walk = 0;
  private root = 0;

  constructor(vm: Vm, context: number) {
    this.vm = vm;
    this.heap = vm.heap;
    this.context = context;
  }

  /** The result is live: the next call changes it. `generator` stands for math.random's state. */
  describe(slot: number, generator: number): object {
    const { heap, met } = this;
    if (this.epoch !== this.vm.collector.epoch) this.texts.clear();
    this.epoch = this.vm.collector.epoch;
    this.walk++;
    met.length = 0;
    // The state is the same table for the whole run, so its mirror is never another's.
    this.root = heap.tagAt(slot) === Tag.table ? heap.word(slot) : 0;
    const value = this.read(heap.tagAt(slot), slot);
    const root = typeof value === 'object' && value ? value : { '<state>': value };
    for (let next = 0; next < met.length; next++) this.fill(met[next]);
    if (this.mirrors.size > 2 * met.length + 256) {
      this.mirrors = new Map(met.map((mirror) => [mirror.table, mirror]));
    }
    if (root instanceof Map) return root.set(GENERATOR, generator);
    return Object.assign(root, { [GENERATOR]: generator });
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
    const last = table === this.root ? -1 : lastOfList(this.heap, table);
    if (!mirror || !(last < 0 ? this.hasSameKeys(mirror) : mirror.last >= 0)) {
      mirror = last < 0 ? this.mirrorOf(table, mirror) : { ...NO_FIELDS, table, copy: [undefined] };
      this.mirrors.set(table, mirror);
    }
    mirror.last = last;
    mirror.walk = this.walk;
    this.met.push(mirror);
    return mirror.copy;
  }

  /** Quick for the usual table, whose keys are all strings and seldom change. */
  private hasSameKeys({ table, epoch, slots, strings }: Mirror): boolean {
    const { heap } = this;
    const { bytes, words } = heap;
    if (epoch !== this.epoch || heap.word(table + Table.arraySize) > 0) return false;
    let count = 0;
    const end = heap.nodesEnd(table);
    for (let node = heap.word(table + Table.nodes); node < end; node += Node.size) {
      if (isNil(bytes[node + Value.tag])) continue;
      if (isMethod(heap, node, bytes[node + Node.keyTag])) continue;
      const same = slots[count] === node && strings[count++] === words[(node + Node.key) >> 2];
      if (!same || !isString(bytes[node + Node.keyTag])) return false;
    }
    return count === slots.length;
  }

  /** It keeps the old mirror's copy if that has the same keys, since the hash knows it already. */
  private mirrorOf(table: number, old: Mirror | undefined): Mirror {
    const { heap } = this;
    const [keys, slots, strings]: [Key[], number[], number[]] = [[], [], []];
    let needsMap = false;
    heap.eachEntry(table, (slot, at, keyTag) => {
      if (needsMap || isMethod(heap, slot, keyTag)) return;
      const string = keyTag && isString(keyTag) ? heap.word(at) : 0;
      const index = keyTag === undefined ? at : keyTag === Tag.integer && heap.integerAt(at);
      // As a property, a string of digits would be taken for an integer.
      if (string && !/^\d+$/.test(this.text(string))) keys.push(this.text(string));
      else if (typeof index === 'number' && index >= 0) keys.push(index);
      else needsMap = true;
      slots.push(slot);
      strings.push(string);
    });
    if (needsMap) {
      return old?.copy instanceof Map ? old : { ...NO_FIELDS, table, copy: new Map() };
    }
    const fits =
      old?.epoch !== undefined &&
      old.keys.length === keys.length &&
      old.keys.every((key, index) => key === keys[index]);
    const copy = fits ? old.copy : {};
    if (!fits) {
      for (const key of keys.toSorted(compareKeys)) setOwn(copy as Fields, String(key), null);
    }
    return { ...NO_FIELDS, table, copy, epoch: this.epoch, keys, slots, strings };
  }

  private fill({ table, last, keys, slots, copy }: Mirror): void {
    if (last >= 0) this.fillList(table, copy as unknown[], last);
    else if (copy instanceof Map) this.fillMap(table, copy);
    else {
      for (let i = 0; i < keys.length; i++) {
        (copy as Fields)[keys[i]] = this.read(this.heap.tagAt(slots[i]), slots[i]);
      }
    }
  }

  private fillList(table: number, list: unknown[], last: number): void {
    const { heap } = this;
    const inArray = Math.min(last, heap.word(table + Table.arraySize));
    if (list.length > last + 1) list.length = last + 1;
    let slot = heap.word(table + Table.array);
    for (let i = 1; i <= inArray; i++, slot += Value.size) {
      list[i] = this.read(heap.tagAt(slot), slot);
    }
    for (let i = inArray + 1; i <= last; i++) list[i] = undefined;
    const end = heap.nodesEnd(table);
    for (let node = heap.word(table + Table.nodes); node < end; node += Node.size) {
      const tag = heap.tagAt(node);
      if (isNil(tag) || heap.bytes[node + Node.keyTag] !== Tag.integer) continue;
      list[heap.word(node + Node.key)] = this.read(tag, node);
    }
  }

  private fillMap(table: number, map: Map<unknown, unknown>): void {
    const { heap } = this;
    const entries: { key: unknown; id: number; slot: number }[] = [];
    heap.eachEntry(table, (slot, at, keyTag) => {
      if (isMethod(heap, slot, keyTag)) return;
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

/** Methods are code, not state: an object or a class may gain one and still be the same. */
function isMethod(heap: Heap, slot: number, keyTag = 0): boolean {
  return isFunction(heap.tagAt(slot)) && isString(keyTag);
}

/**
 * The highest key of a list, 0 for an empty table, and -1 for any other. A list may have some
 * holes, and its items may lie in either part of the table.
 */
function lastOfList(heap: Heap, table: number): number {
  const { bytes } = heap;
  let [count, last] = [0, 0];
  const end = heap.nodesEnd(table);
  for (let node = heap.word(table + Table.nodes); node < end; node += Node.size) {
    if (isNil(bytes[node + Value.tag])) continue;
    const keyTag = bytes[node + Node.keyTag];
    if (isMethod(heap, node, keyTag)) continue;
    const key = keyTag === Tag.integer && heap.integerAt(node + Node.key);
    if (typeof key !== 'number' || key < 1) return -1;
    last = Math.max(last, key);
    count++;
  }
  const array = heap.word(table + Table.array);
  for (let i = heap.word(table + Table.arraySize); i > 0; i--) {
    if (isNil(bytes[array + (i - 1) * Value.size + Value.tag])) continue;
    last = Math.max(last, i);
    count++;
  }
  return last <= 2 * count + 8 ? last : -1;
}

function quoted(bytes: Uint8Array): string {
  const isPlain = (byte: number): boolean => byte >= 32 && byte < 127 && byte !== 34 && byte !== 92;
  const parts = Array.from(bytes, (byte) =>
    isPlain(byte) ? String.fromCharCode(byte) : `\\${String(byte).padStart(3, '0')}`,
  );
  return `"${parts.join('')}"`;
}
