import type { Digest } from './entries.ts';
import { damaged } from './errors.ts';
import { checkLimit } from './limits.ts';

const utf8Encoder = new TextEncoder();
const utf8Decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const LONE_SURROGATE = /\p{Surrogate}/u;

/** Appends little-endian fields to a buffer that grows, up to the size of one chunk. */
export class ByteWriter {
  length = 0;
  private buffer = new Uint8Array(64);

  u8(value: number): this {
    this.reserve(1);
    this.buffer[this.length++] = value;
    return this;
  }

  u32(value: number): this {
    return this.u8(value)
      .u8(value >>> 8)
      .u8(value >>> 16)
      .u8(value >>> 24);
  }

  digest([low, high]: Digest): this {
    return this.u32(low).u32(high);
  }

  f64(value: number): this {
    this.reserve(8);
    new DataView(this.buffer.buffer).setFloat64(this.length, value, true);
    this.length += 8;
    return this;
  }

  /** Seven bits a byte, low bits first, for any safe integer from 0 up. */
  varint(value: number): this {
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.u8((rest % 128) | 128);
    return this.u8(rest);
  }

  signed(value: number): this {
    return this.varint(value < 0 ? -2 * value - 1 : 2 * value);
  }

  raw(bytes: Uint8Array): this {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
    return this;
  }

  /** UTF-8, or UTF-16 code units for a string with a lone surrogate, which UTF-8 would lose. */
  string(text: string): this {
    if (!LONE_SURROGATE.test(text)) {
      const bytes = utf8Encoder.encode(text);
      return this.varint(bytes.length * 2).raw(bytes);
    }
    this.varint(text.length * 2 + 1);
    for (let i = 0; i < text.length; i++) this.u8(text.charCodeAt(i)).u8(text.charCodeAt(i) >>> 8);
    return this;
  }

  /** What has been written so far, not copied. */
  view(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  private reserve(count: number): void {
    const needed = this.length + count;
    if (needed <= this.buffer.length) return;
    checkLimit('chunkBytes', needed);
    const grown = new Uint8Array(2 ** Math.ceil(Math.log2(needed)));
    grown.set(this.buffer);
    this.buffer = grown;
  }
}

/** The mirror of ByteWriter. Reading past the end is an error, never a zero. */
export class ByteReader {
  offset = 0;
  private readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  get remaining(): number {
    return this.bytes.length - this.offset;
  }

  u8(): number {
    if (this.offset >= this.bytes.length) throw damaged('a field runs past the end of its chunk');
    return this.bytes[this.offset++];
  }

  u32(): number {
    return (this.u8() | (this.u8() << 8) | (this.u8() << 16) | (this.u8() << 24)) >>> 0;
  }

  digest(): Digest {
    return [this.u32(), this.u32()];
  }

  f64(): number {
    const bytes = this.raw(8);
    return new DataView(bytes.buffer, bytes.byteOffset).getFloat64(0, true);
  }

  varint(): number {
    let value = 0;
    for (let scale = 1; scale <= Number.MAX_SAFE_INTEGER; scale *= 128) {
      const byte = this.u8();
      value += (byte & 127) * scale;
      if (byte < 128 && value <= Number.MAX_SAFE_INTEGER) return value;
    }
    throw damaged('a number is too long');
  }

  signed(): number {
    const value = this.varint();
    return value % 2 === 1 ? -(value + 1) / 2 : value / 2;
  }

  raw(count: number): Uint8Array {
    if (count > this.remaining) throw damaged('a length runs past the end of its chunk');
    this.offset += count;
    return this.bytes.subarray(this.offset - count, this.offset);
  }

  string(): string {
    const head = this.varint();
    if (head % 2 === 0) return utf8Decoder.decode(this.raw(head / 2));
    const units = new Uint16Array(new Uint8Array(this.raw(head - 1)).buffer);
    let text = '';
    for (let i = 0; i < units.length; i += 4096) {
      text += String.fromCharCode(...units.subarray(i, i + 4096));
    }
    return text;
  }
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Unlike `instanceof`, it also takes an array from another realm. */
export function isByteArray(value: unknown): boolean {
  return ArrayBuffer.isView(value) && (value as Uint8Array).BYTES_PER_ELEMENT === 1;
}

export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
