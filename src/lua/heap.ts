/** Lua's type tags, with their variant and collectable bits. Any tag ending in 0 is a nil. */
export const Tag = {
  false: 0x01,
  true: 0x11,
  integer: 0x03,
  float: 0x13,
  empty: 0x10,
  shortString: 0x44,
  longString: 0x54,
  table: 0x45,
  userdata: 0x47,
  thread: 0x48,
} as const;
export const COLLECTABLE = 0x40;
/** A pseudo-index of Lua's C API. */
export const REGISTRY = -1_001_000;

/** What Lua code is running for. An object keeps the phase that made it. */
export const Phase = {
  tick: 0,
  /** `draw`, `result`, and the bodies of `sync` and `task`, none of which a replay repeats. */
  aside: 1,
} as const;
export type Phase = (typeof Phase)[keyof typeof Phase];

// Byte offsets in the structs of lobject.h and lstate.h, as Lua 5.4 is compiled for wasm32.
export const Value = { tag: 8, size: 16 } as const;
export const Node = { keyTag: 9, key: 16, size: 24 } as const;
export const Header = { label: -8, id: -4, next: 0, type: 4, marks: 5 } as const;
export const Table = {
  flags: 6,
  logNodes: 7,
  arraySize: 8,
  array: 12,
  nodes: 16,
  metatable: 24,
} as const;
export const Thread = { status: 6, top: 12, global: 16, call: 20, stack: 28 } as const;
export const Global = {
  allocatorData: 4,
  bytes: 8,
  debt: 12,
  objects: 88,
  finalizable: 96,
  doomed: 120,
} as const;
/** Where the data begins in a userdata with no user values. */
export const USERDATA_BYTES = 16;
const UPVALUE_COUNT = 6;
const Text = { shortLength: 7, longLength: 12, bytes: 16 } as const;

const TYPE_NAMES = 'nil boolean userdata number string table function userdata thread'.split(' ');
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function typeNameOf(tag: number): string {
  return TYPE_NAMES[tag & 15];
}

export function isNil(tag: number): boolean {
  return (tag & 15) === 0;
}

export function isFunction(tag: number): boolean {
  return (tag & 15) === 6;
}

export function isString(tag: number): boolean {
  return tag === Tag.shortString || tag === Tag.longString;
}

/** Reads Lua's values straight from memory, which is quick and runs nothing in the VM. */
export class Heap {
  bytes!: Uint8Array;
  words!: Int32Array;
  private floats!: Float64Array;
  private readonly memory: WebAssembly.Memory;

  constructor(memory: WebAssembly.Memory) {
    this.memory = memory;
    this.refresh();
  }

  /** Growing the memory detaches the views. */
  refresh(): void {
    const { buffer } = this.memory;
    this.bytes = new Uint8Array(buffer);
    this.words = new Int32Array(buffer);
    this.floats = new Float64Array(buffer);
  }

  word(address: number): number {
    return this.words[address >> 2];
  }

  setWord(address: number, value: number): void {
    this.words[address >> 2] = value;
  }

  /** The address of a value on a thread's stack, by its index in Lua's C API. */
  slot(thread: number, index: number): number {
    const base = index < 0 ? thread + Thread.top : this.word(thread + Thread.call);
    return this.word(base) + index * Value.size;
  }

  /** The same, counted from the bottom of the stack whatever call is under way. */
  baseSlot(thread: number, index: number): number {
    return this.word(thread + Thread.stack) + index * Value.size;
  }

  /** An upvalue of the C function that is running, from 1, or -1 for its last. */
  upvalueSlot(thread: number, index: number): number {
    const closure = this.word(this.slot(thread, 0));
    return closure + (index < 0 ? this.bytes[closure + UPVALUE_COUNT] : index) * Value.size;
  }

  tagAt(slot: number): number {
    return this.bytes[slot + Value.tag];
  }

  floatAt(address: number): number {
    return this.floats[address >> 3];
  }

  /** A BigInt only where a number would lose digits. */
  integerAt(address: number): number | bigint {
    const low = this.word(address);
    const high = this.word(address + 4);
    if (high === low >> 31) return low;
    const near = high * 0x100000000 + (low >>> 0);
    return Number.isSafeInteger(near) ? near : (BigInt(high) << 32n) + BigInt(low >>> 0);
  }

  /** A view, which lasts until Lua next runs. */
  bytesOf(string: number): Uint8Array {
    const isShort = this.typeOf(string) === Tag.shortString;
    const length = isShort
      ? this.bytes[string + Text.shortLength]
      : this.word(string + Text.longLength);
    return this.bytes.subarray(string + Text.bytes, string + Text.bytes + length);
  }

  /** Undefined if the string is not UTF-8. */
  textOf(string: number): string | undefined {
    try {
      return utf8.decode(this.bytesOf(string));
    } catch {
      return undefined;
    }
  }

  /** The tag of a value that holds this object. */
  typeOf(object: number): number {
    return this.bytes[object + Header.type] | COLLECTABLE;
  }

  phaseOf(object: number): Phase {
    return (this.word(object + Header.label) >>> 30) as Phase;
  }

  /** The address after a table's last node. */
  nodesEnd(table: number): number {
    return this.word(table + Table.nodes) + (Node.size << this.bytes[table + Table.logNodes]);
  }

  /** A key of the array part comes as its number with no tag, and any other by its address. */
  eachEntry(table: number, visit: (slot: number, key: number, keyTag?: number) => void): void {
    const { bytes } = this;
    const array = this.word(table + Table.array);
    for (let i = 0, size = this.word(table + Table.arraySize); i < size; i++) {
      const slot = array + i * Value.size;
      if (!isNil(bytes[slot + Value.tag])) visit(slot, i + 1);
    }
    const end = this.nodesEnd(table);
    for (let node = this.word(table + Table.nodes); node < end; node += Node.size) {
      if (!isNil(bytes[node + Value.tag])) visit(node, node + Node.key, bytes[node + Node.keyTag]);
    }
  }

  /** Every table in one of the collector's lists, whose head is at `list`. */
  eachTable(list: number, visit: (table: number) => void): void {
    for (let object = this.word(list); object !== 0; object = this.word(object + Header.next)) {
      if (this.typeOf(object) === Tag.table) visit(object);
    }
  }
}
