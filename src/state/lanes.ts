// Hashes bulk memory. Its output is part of the file format.
import type { Digest } from '../format/entries.ts';
import { LANES_WASM } from './lanes.generated.ts';
import { murmur, PRIME_1, xxRound } from './mixing.ts';

/**
 * Which floats some bytes hold, since engines give a NaN different bits. Of `unknown` ones, only the
 * two NaNs that arithmetic gives are made alike.
 */
export const Floats = { none: 0, single: 1, double: 2, unknown: 3 } as const;
export type Floats = (typeof Floats)[keyof typeof Floats];

/** Sixteen accumulators of XXH32, and after them a chunk of input. */
export type Lanes = {
  /** Takes in so many bytes of the chunk, a multiple of 64, with their NaNs made alike. */
  mix(length: number, floats: Floats): void;
  bytes: Uint8Array;
  words: Int32Array;
};

const LANES = 16;
const STRIPE_BYTES = 4 * LANES;
/** It stays in the processor's cache from being copied to being read. */
const CHUNK_BYTES = 32_768;
const FLOAT32_NAN = 0x7fc00000;
const FLOAT64_NAN = 0x7ff80000;
const SIGN = 1 << 31;
const SEEDS = Int32Array.from({ length: LANES }, (_, lane) => Math.imul(lane + 1, PRIME_1));

let fastest: Lanes | undefined;

export function digestBytes(bytes: Uint8Array, floats: Floats, lanes = fastestLanes()): Digest {
  lanes.words.set(SEEDS);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    const chunk = bytes.length > CHUNK_BYTES ? bytes.subarray(at, at + CHUNK_BYTES) : bytes;
    const padded = Math.ceil(chunk.length / STRIPE_BYTES) * STRIPE_BYTES;
    lanes.bytes.set(chunk, STRIPE_BYTES);
    lanes.bytes.fill(0, STRIPE_BYTES + chunk.length, STRIPE_BYTES + padded);
    lanes.mix(padded, floats);
  }
  return murmur(lanes.words, LANES, bytes.length);
}

function fastestLanes(): Lanes {
  try {
    fastest ??= simdLanes();
  } catch {
    // The engine lacks SIMD, or the page's Content Security Policy forbids WebAssembly.
    fastest = plainLanes();
  }
  return fastest;
}

export function simdLanes(): Lanes {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(LANES_WASM));
  const { buffer } = exports.memory as WebAssembly.Memory;
  return { ...exports, bytes: new Uint8Array(buffer), words: new Int32Array(buffer) } as Lanes;
}

export function plainLanes(): Lanes {
  const buffer = new ArrayBuffer(STRIPE_BYTES + CHUNK_BYTES);
  const words = new Int32Array(buffer);
  const chunk = new Int32Array(buffer, STRIPE_BYTES);
  const singles = new Float32Array(buffer, STRIPE_BYTES);
  const doubles = new Float64Array(buffer, STRIPE_BYTES);
  const makeNaNsAlike = (at: number, floats: Floats): void => {
    if (floats === Floats.single) {
      if (Number.isNaN(singles[at])) chunk[at] = FLOAT32_NAN;
    } else if (floats === Floats.double) {
      if (at % 2 === 0 && Number.isNaN(doubles[at / 2])) chunk.set([0, FLOAT64_NAN], at);
    } else if (chunk[at] === (FLOAT32_NAN | SIGN) || chunk[at] === (FLOAT64_NAN | SIGN)) {
      chunk[at] ^= SIGN;
    }
  };
  const mix = (length: number, floats: Floats): void => {
    for (let at = 0; at < length >> 2; at++) {
      if (floats !== Floats.none) makeNaNsAlike(at, floats);
      words[at % LANES] = xxRound(words[at % LANES], chunk[at]);
    }
  };
  return { mix, bytes: new Uint8Array(buffer), words };
}
