import type { Digest } from '../format/entries.ts';
import { RetickError } from '../format/errors.ts';

/**
 * A tape is a state laid out flat in 64-bit cells. A number is its own cell. Any other cell is a
 * NaN whose high word names a tag and whose low word is a payload, or is a 64-bit digest.
 * What the hash is given is part of the file format.
 */
const TAG_BASE = 0x7ff90000;
export const Tag = {
  undefined: 0,
  null: 1,
  boolean: 2,
  nan: 3,
  hole: 4,
  function: 5,
  /** An object, by the order in which it was first met. */
  object: 6,
  /** Begins an object's own cells. */
  head: 7,
  /** In snapshots: an index into the things that are kept by reference. */
  kept: 8,
  /** In hashes: a property that has a getter. */
  getter: 9,
  /** In hashes: begins an object's hidden or #private fields, with their number. */
  hidden: 10,
} as const;

const MAX_CELLS = 2 ** 27;

export class Tape {
  length = 0;
  cells: Float64Array;
  words: Int32Array;

  constructor(capacity = 1024) {
    this.cells = new Float64Array(capacity);
    this.words = new Int32Array(this.cells.buffer);
  }

  /** Adds `count` cells and returns the first. It may replace `cells` and `words`. */
  extend(count: number): number {
    const first = this.length;
    this.length += count;
    if (this.length > this.cells.length) this.grow();
    return first;
  }

  /** Adds a cell like an earlier one. */
  repeat(cell: number): void {
    this.setWords(this.extend(1), this.words[2 * cell], this.words[2 * cell + 1]);
  }

  copy(): Tape {
    const copy = new Tape(this.length);
    copy.words.set(this.words.subarray(0, 2 * this.length));
    copy.length = this.length;
    return copy;
  }

  setWords(cell: number, low: number, high: number): void {
    this.words[2 * cell] = low;
    this.words[2 * cell + 1] = high;
  }

  setTag(cell: number, tag: number, payload: number): void {
    this.setWords(cell, payload, TAG_BASE + tag);
  }

  setDigest(cell: number, digest: Digest): void {
    this.setWords(cell, digest[0], digest[1]);
  }

  /** The cell's tag, or a number outside the tags' range if the cell is a number. */
  tagAt(cell: number): number {
    return (this.words[2 * cell + 1] - TAG_BASE) >>> 0;
  }

  private grow(): void {
    if (this.length > MAX_CELLS) {
      throw new RetickError(
        'state',
        'The state is larger than 1 GiB. Use a Map in place of a sparse array, and return ' +
          'large constant data from `load()`, which is not hashed.',
      );
    }
    const { words } = this;
    this.cells = new Float64Array(2 ** (32 - Math.clz32(this.length - 1)));
    this.words = new Int32Array(this.cells.buffer);
    this.words.set(words);
  }
}

// Packed cells begin with a byte: a small whole number itself, a tag, or one of those below.
const FIRST_TAG = 240;
/** Four bytes, each standing for the top byte of a double between 2^-15 and 2^17 in size. */
const FIRST_USUAL = 249;
const NEXT_OBJECT = 253;
const WIDE_INTEGER = 254;
const DOUBLE = 255;
const SMALL_BIAS = 16;

let scratch = new DataView(new ArrayBuffer(0));

/** Most cells in a game are small whole numbers or tags, and need not take eight bytes. */
export function packTape({ cells, words, length }: Tape): Uint8Array {
  if (scratch.byteLength < 9 * length) scratch = new DataView(new ArrayBuffer(12 * length));
  const out = scratch;
  let at = 0;
  let objects = 0;
  for (let cell = 0; cell < length; cell++) {
    const value = cells[cell];
    const high = words[2 * cell + 1];
    let payload: number;
    if ((value | 0) === value && high !== -0x80000000) {
      if ((value + SMALL_BIAS) >>> 0 < FIRST_TAG) {
        out.setUint8(at++, value + SMALL_BIAS);
        continue;
      }
      out.setUint8(at++, WIDE_INTEGER);
      payload = (value << 1) ^ (value >> 31);
    } else if (high === TAG_BASE + Tag.object && words[2 * cell] === objects) {
      out.setUint8(at++, NEXT_OBJECT);
      objects++;
      continue;
    } else if (high >= TAG_BASE) {
      out.setUint8(at++, FIRST_TAG + high - TAG_BASE);
      payload = words[2 * cell];
    } else {
      const top = (high >> 24) & 0x7f;
      let lead = FIRST_USUAL + (high < 0 ? 2 : 0) + top - 0x3f;
      if (top !== 0x3f && top !== 0x40) {
        out.setUint8(at++, DOUBLE);
        lead = high >> 24;
      }
      out.setInt32(at, (lead << 24) | (high & 0xffffff));
      out.setInt32(at + 4, words[2 * cell]);
      at += 8;
      continue;
    }
    for (; payload >>> 7 !== 0; payload >>>= 7) out.setUint8(at++, payload | 128);
    out.setUint8(at++, payload);
  }
  return new Uint8Array(out.buffer.slice(0, at));
}

export function unpackTape(bytes: Uint8Array, length: number): Tape {
  const tape = new Tape(length);
  const input = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 0;
  let objects = 0;
  for (let cell = tape.extend(length); cell < length; cell++) {
    const lead = bytes[at++];
    if (lead < FIRST_TAG) tape.cells[cell] = lead - SMALL_BIAS;
    else if (lead === NEXT_OBJECT) tape.setTag(cell, Tag.object, objects++);
    else if (lead === DOUBLE) {
      tape.cells[cell] = input.getFloat64(at);
      at += 8;
    } else if (lead >= FIRST_USUAL && lead < NEXT_OBJECT) {
      const top = 0x3f + ((lead - FIRST_USUAL) & 1) + (((lead - FIRST_USUAL) & 2) << 6);
      tape.words[2 * cell + 1] = (top << 24) | (input.getInt32(at - 1) & 0xffffff);
      tape.words[2 * cell] = input.getInt32(at + 3);
      at += 7;
    } else {
      let payload = 0;
      for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
        byte = bytes[at++];
        payload |= (byte & 127) << shift;
      }
      if (lead === WIDE_INTEGER) tape.cells[cell] = (payload >>> 1) ^ -(payload & 1);
      else tape.setTag(cell, lead - FIRST_TAG, payload);
    }
  }
  return tape;
}
