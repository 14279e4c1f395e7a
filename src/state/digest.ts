import type { Digest } from '../format/entries.ts';
import { murmur } from './mixing.ts';

export const EMPTY_DIGEST: Digest = [0, 0];
const CACHED_CHARACTERS = 1 << 20;

const pair = new Int32Array(4);
const textScratch = new Int32Array(256);
const textDigests = new Map<string, Digest>();
let cachedCharacters = 0;

/** Order matters. Folding each tick's hash in this way gives the running hash. */
export function combine(first: Digest, second: Digest): Digest {
  pair[0] = first[0];
  pair[1] = first[1];
  pair[2] = second[0];
  pair[3] = second[1];
  return murmur(pair, 4, 0);
}

/** Hashes the UTF-16 code units, padded with zeros, with the length as the seed. */
export function digestText(text: string): Digest {
  const known = textDigests.get(text);
  if (known) return known;
  const count = ((text.length + 7) >>> 3) * 4;
  const words = count <= textScratch.length ? textScratch.fill(0, 0, count) : new Int32Array(count);
  for (let i = 0; i < text.length; i++) words[i >>> 1] |= text.charCodeAt(i) << (16 * (i & 1));
  const digest = murmur(words, count, text.length);
  // The extra stands for the entry itself, so that short strings are bounded too.
  cachedCharacters += text.length + 32;
  if (cachedCharacters > CACHED_CHARACTERS) {
    textDigests.clear();
    cachedCharacters = 0;
  }
  textDigests.set(text, digest);
  return digest;
}

export function sameDigest(a: Digest, b: Digest): boolean {
  return a[0] === b[0] && a[1] === b[1];
}

export function digestToHex([low, high]: Digest): string {
  return high.toString(16).padStart(8, '0') + low.toString(16).padStart(8, '0');
}
