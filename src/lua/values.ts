import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';
import { isPlainObject, setOwn } from '../format/values.ts';
import { type Heap, isNil, isString, Tag, typeNameOf } from './heap.ts';
import type { Vm } from './vm.ts';

/** An object with this one key is a float, for the whole ones that a number would make integers. */
const FLOAT = 'lua.float';

/**
 * `exact` is for data that comes back to Lua, and refuses what cannot. `plain` is for JavaScript
 * to use: 2.0 is 2, and a function is a word.
 */
export type Reading = 'exact' | 'plain';

/** Copies a Lua value out. Tables that are shared, or that hold themselves, still do. */
export function readValue(heap: Heap, slot: number, reading: Reading): unknown {
  const tag = heap.tagAt(slot);
  if (tag !== Tag.table) return readLeaf(heap, tag, slot, reading);
  const copies = new Map<number, object>();
  const fills: (() => void)[] = [];
  const read = (tag: number, address: number): unknown => {
    if (tag !== Tag.table) return readLeaf(heap, tag, address, reading);
    const table = heap.word(address);
    const known = copies.get(table);
    if (known) return known;
    const entries: Entry[] = [];
    heap.eachEntry(table, (slot, at, keyTag) => {
      // A key that is a table waits, so that depth costs no stack and a table may be its own key.
      const isLeaf = keyTag !== undefined && keyTag !== Tag.table;
      const key = isLeaf ? readLeaf(heap, keyTag, at, reading) : keyTag ? undefined : at;
      entries.push({ key, at, keyTag, slot });
    });
    const copy = containerFor(entries);
    copies.set(table, copy);
    fills.push(() => {
      for (const { key, at, slot } of entries) {
        const value = read(heap.tagAt(slot), slot);
        if (copy instanceof Map) copy.set(key ?? read(Tag.table, at), value);
        else if (Array.isArray(copy)) copy[(key as number) - 1] = value;
        else setOwn(copy as Record<string, unknown>, key as string, value);
      }
    });
    return copy;
  };
  const root = read(tag, slot);
  for (const fill of fills) fill();
  return root;
}

type Entry = { key: unknown; at: number; keyTag: number | undefined; slot: number };

/** Also sorts the entries, so that a copy does not depend on the seed. */
function containerFor(entries: Entry[]): object {
  entries.sort((a, b) => compareKeys(a.key, b.key));
  const isList = entries.every(({ key }, index) => key === index + 1);
  if (isList && entries.length > 0) return [];
  const isRecord = entries.every(
    ({ key, keyTag = 0 }) => isString(keyTag) && typeof key === 'string' && key !== FLOAT,
  );
  return isRecord ? {} : new Map();
}

const KEY_ORDER = ['number', 'bigint', 'string', 'boolean', 'object', 'undefined'];

/** Numbers, strings and booleans, each in order. Objects come last, and tie. */
export function compareKeys(a: unknown, b: unknown): number {
  if (typeof a !== typeof b) return KEY_ORDER.indexOf(typeof a) - KEY_ORDER.indexOf(typeof b);
  if (typeof a === 'object' || a === b) return 0;
  return (a as number) < (b as number) ? -1 : 1;
}

function readLeaf(heap: Heap, tag: number, address: number, reading: Reading): unknown {
  if (tag === Tag.integer) return heap.integerAt(address);
  if (tag === Tag.float) {
    const float = heap.floatAt(address);
    return reading === 'exact' && looksLikeInteger(float) ? { [FLOAT]: float } : float;
  }
  if (isString(tag)) {
    const string = heap.word(address);
    return heap.textOf(string) ?? heap.bytesOf(string).slice();
  }
  if (isNil(tag)) return undefined;
  if (tag === Tag.true || tag === Tag.false) return tag === Tag.true;
  if (reading === 'plain') return `<${typeNameOf(tag)}>`;
  const rule = 'Only nil, booleans, numbers, strings and tables of them can be recorded';
  throw new RetickError('unrecordable', `${rule}, and this holds a ${typeNameOf(tag)}.`);
}

export function looksLikeInteger(value: number): boolean {
  return Number.isSafeInteger(value) && !Object.is(value, -0);
}

/** Pushes plain data as Lua's own values. Its depth has passed the recording's limit already. */
export function pushValue(vm: Vm, thread: number, value: unknown): void {
  const { lua } = vm;
  if (typeof value === 'number') {
    if (looksLikeInteger(value)) lua.lua_pushinteger(thread, BigInt(value));
    else lua.lua_pushnumber(thread, value);
  } else if (typeof value === 'string' || value instanceof Uint8Array) vm.pushString(thread, value);
  else if (typeof value === 'boolean') lua.lua_pushboolean(thread, Number(value));
  else if (typeof value === 'bigint') {
    if (BigInt.asIntN(64, value) !== value) {
      throw new RetickError('unrecordable', `${show(value, 60)} does not fit in a Lua integer.`);
    }
    lua.lua_pushinteger(thread, value);
  } else if (value === undefined || value === null) lua.lua_pushnil(thread);
  else if (value instanceof Date) pushValue(vm, thread, value.getTime());
  else if (value instanceof ArrayBuffer) vm.pushString(thread, new Uint8Array(value));
  else if (isFloat(value)) lua.lua_pushnumber(thread, value[FLOAT]);
  else pushTable(vm, thread, value);
}

function isFloat(value: unknown): value is { [FLOAT]: number } {
  return (
    isPlainObject(value) && typeof value[FLOAT] === 'number' && Object.keys(value).length === 1
  );
}

function pushTable(vm: Vm, thread: number, value: object): void {
  const { lua } = vm;
  lua.luaL_checkstack(thread, 4, 0);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    const items = value as unknown[];
    lua.lua_createtable(thread, items.length, 0);
    for (let i = 0; i < items.length; i++) {
      pushValue(vm, thread, items[i]);
      lua.lua_rawseti(thread, -2, BigInt(i + 1));
    }
    return;
  }
  const entries =
    value instanceof Set
      ? Array.from(value, (key) => [key, true])
      : Array.from(value instanceof Map ? value : Object.entries(value));
  lua.lua_createtable(thread, 0, entries.length);
  for (const entry of entries) {
    pushValue(vm, thread, entry[0]);
    const slot = vm.heap.slot(thread, -1);
    const tag = vm.heap.tagAt(slot);
    if (isNil(tag) || (tag === Tag.float && Number.isNaN(vm.heap.floatAt(slot)))) {
      throw new RetickError('unrecordable', `A Lua table cannot have ${show(entry[0])} as a key.`);
    }
    pushValue(vm, thread, entry[1]);
    lua.lua_rawset(thread, -3);
  }
}
