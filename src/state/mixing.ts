// The output of these functions is part of the file format.
import type { Digest } from '../format/entries.ts';

const C1 = 0x239b961b | 0;
const C2 = 0xab0e9789 | 0;
const C3 = 0x38b34ae5 | 0;
const C4 = 0xa1e38b93 | 0;
export const PRIME_1 = 0x9e3779b1 | 0;
const PRIME_2 = 0x85ebca77 | 0;
const { imul } = Math;

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

export const xxRound = (lane: number, word: number): number =>
  imul(rotate((lane + imul(word, PRIME_2)) | 0, 13), PRIME_1);

const lanes = new Int32Array(4);

function avalanche(word: number): number {
  const a = imul(word ^ (word >>> 16), 0x85ebca6b);
  const b = imul(a ^ (a >>> 13), 0xc2b2ae35);
  return b ^ (b >>> 16);
}

/**
 * The four accumulators of XXH32, with seed 0, after `count` words, which is a multiple of 4. It
 * takes long input nearly twice as fast as `murmur`, which then mixes the four.
 */
export function xxLanes(words: Int32Array, count: number): Int32Array {
  let a = (PRIME_1 + PRIME_2) | 0;
  let b = PRIME_2;
  let c = 0;
  let d = -PRIME_1;
  for (let i = 0; i < count; i += 4) {
    a = xxRound(a, words[i]);
    b = xxRound(b, words[i + 1]);
    c = xxRound(c, words[i + 2]);
    d = xxRound(d, words[i + 3]);
  }
  lanes[0] = a;
  lanes[1] = b;
  lanes[2] = c;
  lanes[3] = d;
  return lanes;
}

/** The first 64 bits of MurmurHash3 x86_128 of `count` words, which is a multiple of 4. */
export function murmur(words: Int32Array, count: number, seed: number): Digest {
  let h1 = seed | 0;
  let h2 = h1;
  let h3 = h1;
  let h4 = h1;
  for (let i = 0; i < count; i += 4) {
    h1 ^= imul(rotate(imul(words[i], C1), 15), C2);
    h1 = (imul((rotate(h1, 19) + h2) | 0, 5) + 0x561ccd1b) | 0;
    h2 ^= imul(rotate(imul(words[i + 1], C2), 16), C3);
    h2 = (imul((rotate(h2, 17) + h3) | 0, 5) + 0x0bcaa747) | 0;
    h3 ^= imul(rotate(imul(words[i + 2], C3), 17), C4);
    h3 = (imul((rotate(h3, 15) + h4) | 0, 5) + (0x96cd1c35 | 0)) | 0;
    h4 ^= imul(rotate(imul(words[i + 3], C4), 18), C1);
    h4 = (imul((rotate(h4, 13) + h1) | 0, 5) + 0x32ac3b17) | 0;
  }
  const bytes = count << 2;
  const sum = ((h1 ^ bytes) + (h2 ^ bytes) + (h3 ^ bytes) + (h4 ^ bytes)) | 0;
  h2 = avalanche(((h2 ^ bytes) + sum) | 0);
  h3 = avalanche(((h3 ^ bytes) + sum) | 0);
  h4 = avalanche(((h4 ^ bytes) + sum) | 0);
  h1 = (avalanche(sum) + h2 + h3 + h4) | 0;
  return [h1 >>> 0, (h1 + h2) >>> 0];
}
