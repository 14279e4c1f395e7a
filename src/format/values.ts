import { ByteReader, ByteWriter, bytesOf } from './bytes.ts';
import { damaged, RetickError } from './errors.ts';
import { checkKey, checkLimit, LIMITS } from './limits.ts';
import { joinPath, typeName } from './text.ts';

const FLAT_KEYS = 16;
const CONSTANTS = [undefined, null, false, true, Number.NaN] as const;
const Tag = {
  integer: 5,
  float: 6,
  bigint: 7,
  string: 8,
  array: 9,
  object: 10,
  map: 11,
  set: 12,
  date: 13,
  buffer: 14,
  firstTypedArray: 15,
} as const;

/** In the order of their tags. */
export const TYPED_ARRAYS = [
  Uint8Array,
  Int8Array,
  Uint8ClampedArray,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
  BigUint64Array,
  BigInt64Array,
] as const;

/** Small enough that the difference of two differences is still exact. */
export function isSmallInteger(value: unknown): value is number {
  return Number.isInteger(value) && Math.abs(value as number) < 2 ** 48 && !Object.is(value, -0);
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null || typeName(value) !== 'Object') return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Assignment to `__proto__` would change the prototype instead. */
export function setOwn(object: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== '__proto__') object[key] = value;
  else {
    const open = { enumerable: true, writable: true, configurable: true };
    Object.defineProperty(object, key, { value, ...open });
  }
}

/** Writes one value. `what` names it in the error for anything that is not plain data. */
export function writeValue(out: ByteWriter, root: unknown, what = 'value'): void {
  const path: (string | number)[] = [];
  let nodes = 0;

  const child = (key: string | number, value: unknown): void => {
    checkLimit('depth', path.push(key));
    write(value);
    path.pop();
  };
  const items = (tag: number, list: ArrayLike<unknown>): void => {
    out.u8(tag).varint(list.length);
    for (let i = 0; i < list.length; i++) child(i, list[i]);
  };
  const write = (value: unknown): unknown => {
    checkLimit('nodesPerValue', ++nodes);
    if (typeof value === 'string') return out.u8(Tag.string).string(value);
    if (isSmallInteger(value)) return out.u8(Tag.integer).signed(value);
    const constant = CONSTANTS.findIndex((each) => Object.is(each, value));
    if (constant >= 0) return out.u8(constant);
    if (typeof value === 'number') return out.u8(Tag.float).f64(value);
    if (typeof value === 'bigint') return out.u8(Tag.bigint).string(checkHex(value.toString(16)));
    if (Array.isArray(value)) return items(Tag.array, value);
    if (isPlainObject(value)) {
      const keys = Object.keys(value);
      out.u8(Tag.object).varint(keys.length);
      for (const key of keys) {
        out.string(checkKey(key));
        child(key, value[key]);
      }
      return;
    }
    const type = typeName(value);
    if (type === 'Map') return items(Tag.map, [...(value as Map<unknown, unknown>)].flat());
    if (type === 'Set') return items(Tag.set, [...(value as Set<unknown>)]);
    if (type === 'Date') return out.u8(Tag.date).f64((value as Date).getTime());
    const typed = TYPED_ARRAYS.findIndex(({ name }) => name === type);
    if (typed < 0 && type !== 'ArrayBuffer') throw notPlain(path.reduce(joinPath, what), value);
    const bytes = typed < 0 ? new Uint8Array(value as ArrayBuffer) : bytesOf(value as Uint8Array);
    out.u8(typed < 0 ? Tag.buffer : Tag.firstTypedArray + typed);
    return out.varint(bytes.length).raw(bytes);
  };
  write(root);
}

function checkHex(hex: string): string {
  checkLimit('keyBytes', (hex.length - (hex[0] === '-' ? 1 : 0)) / 2);
  return hex;
}

function notPlain(path: string, value: unknown): RetickError {
  const type = typeof value === 'object' ? value?.constructor?.name : typeof value;
  return new RetickError(
    'unrecordable',
    `${path} is a ${type || 'class instance'}, which cannot be recorded. Use plain data: ` +
      'numbers, strings, arrays, plain objects, Maps, Sets, Dates or typed arrays.',
    { path },
  );
}

/** Several reads that make up one value share a budget. */
export type NodeBudget = { nodes: number };

export function readValue(
  input: ByteReader,
  depth = 0,
  budget: NodeBudget = { nodes: 0 },
): unknown {
  checkLimit('depth', depth);
  checkLimit('nodesPerValue', ++budget.nodes);
  const tag = input.u8();
  if (tag < CONSTANTS.length) return CONSTANTS[tag];
  switch (tag) {
    case Tag.integer:
      return input.signed();
    case Tag.float:
      return input.f64();
    case Tag.bigint:
      return parseBigInt(checkHex(input.string()));
    case Tag.string:
      return input.string();
    case Tag.array:
      return readItems(input, depth, budget);
    case Tag.set:
      return new Set(readItems(input, depth, budget));
    case Tag.map: {
      const items = readItems(input, depth, budget);
      const map = new Map<unknown, unknown>();
      for (let i = 0; i < items.length; i += 2) map.set(items[i], items[i + 1]);
      return map;
    }
    case Tag.object: {
      const object: Record<string, unknown> = {};
      for (let left = input.varint(); left > 0; left--) {
        setOwn(object, checkKey(input.string()), readValue(input, depth + 1, budget));
      }
      return object;
    }
    case Tag.date:
      return new Date(input.f64());
    default:
      return readBinary(input, tag);
  }
}

function readItems(input: ByteReader, depth: number, budget: NodeBudget): unknown[] {
  const items: unknown[] = [];
  for (let left = input.varint(); left > 0; left--) items.push(readValue(input, depth + 1, budget));
  return items;
}

function parseBigInt(hex: string): bigint {
  if (!/^-?[\da-f]+$/.test(hex)) throw damaged('a BigInt is malformed');
  return hex[0] === '-' ? -BigInt(`0x${hex.slice(1)}`) : BigInt(`0x${hex}`);
}

function readBinary(input: ByteReader, tag: number): unknown {
  const TypedArray = TYPED_ARRAYS[tag - Tag.firstTypedArray];
  if (!TypedArray && tag !== Tag.buffer) throw damaged(`a value has the unknown tag ${tag}`);
  const { buffer } = new Uint8Array(input.raw(input.varint()));
  if (!TypedArray) return buffer;
  if (buffer.byteLength % TypedArray.BYTES_PER_ELEMENT !== 0) {
    throw damaged(`a ${TypedArray.name} ends inside an element`);
  }
  return new TypedArray(buffer);
}

export function encodeValue(value: unknown, what?: string): Uint8Array {
  const out = new ByteWriter();
  writeValue(out, value, what);
  return out.view();
}

export function decodeValue(bytes: Uint8Array): unknown {
  return readValue(new ByteReader(bytes));
}

/** The value as a replay will see it. Live play gets this too, so that the two cannot differ. */
export function asRecorded<Value>(value: Value, what?: string): Value {
  if (isScalar(value)) return value;
  return (copyIfFlat(value) ?? decodeValue(encodeValue(value, what))) as Value;
}

function isScalar(value: unknown): boolean {
  if (typeof value === 'string') return value.length < LIMITS.keyBytes;
  return typeof value === 'number' || typeof value === 'boolean' || value === undefined;
}

/** Nearly every input is a few scalars, which encoding would give back unchanged. */
function copyIfFlat(value: unknown): object | undefined {
  if (!isPlainObject(value)) return undefined;
  const keys = Object.keys(value);
  if (keys.length > FLAT_KEYS) return undefined;
  const copy = {};
  for (const key of keys) {
    const field = value[key];
    if (!isScalar(field)) return undefined;
    setOwn(copy, checkKey(key), field);
  }
  return copy;
}

/** Exact equality of plain data, order of keys included. */
export function sameValue(left: unknown, right: unknown): boolean {
  const a = encodeValue(left);
  const b = encodeValue(right);
  return a.length === b.length && a.every((byte, i) => byte === b[i]);
}
