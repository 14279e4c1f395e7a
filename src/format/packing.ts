import { deflateSync, Inflate } from 'fflate';
import type { ByteReader, ByteWriter } from './bytes.ts';
import { damaged } from './errors.ts';
import { checkLimit } from './limits.ts';

const WORTH_DEFLATING = 24;
// Deflate expands at most about 1,000-fold, so a small step bounds the work a lying length costs.
const INFLATE_STEP = 8192;

/** Bytes as they lie in the file. They are deflated if `stored` is shorter than `length`. */
export type Packed = { length: number; stored: Uint8Array };

export function writePacked(out: ByteWriter, bytes: Uint8Array, deflate: boolean): void {
  const tried = deflate && bytes.length >= WORTH_DEFLATING ? deflateSync(bytes) : bytes;
  const stored = tried.length < bytes.length ? tried : bytes;
  out.varint(bytes.length);
  if (bytes.length > 0) out.varint(bytes.length - stored.length).raw(stored);
}

export function readPacked(input: ByteReader): Packed {
  const length = input.varint();
  checkLimit('chunkBytes', length);
  const saved = length > 0 ? input.varint() : 0;
  if (saved > length) throw damaged('a column has a negative length');
  return { length, stored: input.raw(length - saved) };
}

export function unpack({ length, stored }: Packed): Uint8Array {
  if (stored.length === length) return stored;
  const bytes = new Uint8Array(length);
  let filled = 0;
  const inflate = new Inflate((piece) => {
    bytes.set(piece, filled);
    filled += piece.length;
  });
  try {
    for (let at = 0; at < stored.length; at += INFLATE_STEP) {
      inflate.push(stored.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= stored.length);
    }
  } catch {
    filled = -1;
  }
  if (filled !== length) throw damaged('a column does not inflate to its stated length');
  return bytes;
}
