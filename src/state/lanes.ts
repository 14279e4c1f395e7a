// Hashes bulk memory. Its output is part of the file format.
import type { Digest } from '../format/entries.ts';
import { LANES_WASM } from './lanes.generated.ts';
import { murmur, PRIME_1, xxRound } from './mixing.ts';

/**
 * Which floats some bytes hold, since engines give a NaN different bits. Of `unknown` ones, only the
 * two NaNs that arithmetic gives are made alike.
 */
export type Floats = 'float32' | 'float64' | 'unknown';

/**
 * Sixteen accumulators of XXH32, and after them a chunk of input. Each routine takes the chunk's
 * length in bytes. `mix` takes it in, and the others make its NaNs alike.
 */
export type Lanes = Record<Floats | 'mix', (end: number) => void> & {
  bytes: Uint8Array;
  words: Int32Array;
};

const LANES = 16;
const STRIPE_BYTES = 4 * LANES;
/** It stays in the processor's first cache from one routine to the next. */
const CHUNK_BYTES = 16_384;
const FLOAT32_NAN = 0x7fc00000;
const FLOAT64_NAN = 0x7ff80000;
const SIGN = 1 << 31;
const SEEDS = Int32Array.from({ length: LANES }, (_, lane) => Math.imul(lane + 1, PRIME_1));

let fastest: Lanes | undefined;

export function digestBytes(bytes: Uint8Array, floats?: Floats, lanes = fastestLanes()): Digest {
  lanes.words.set(SEEDS);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    const chunk = bytes.subarray(at, at + CHUNK_BYTES);
    const end = Math.ceil(chunk.length / STRIPE_BYTES) * STRIPE_BYTES;
    lanes.bytes.set(chunk, STRIPE_BYTES);
    lanes.bytes.fill(0, STRIPE_BYTES + chunk.length, STRIPE_BYTES + end);
    if (floats) lanes[floats](end);
    lanes.mix(end);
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
  return {
    bytes: new Uint8Array(buffer),
    words,
    mix(end) {
      const count = end / 4;
      for (let i = 0; i < count; i++) words[i % LANES] = xxRound(words[i % LANES], chunk[i]);
    },
    float32(end) {
      for (let i = 0; i < end / 4; i++) if (Number.isNaN(singles[i])) chunk[i] = FLOAT32_NAN;
    },
    float64(end) {
      for (let i = 0; i < end / 8; i++) {
        if (!Number.isNaN(doubles[i])) continue;
        chunk[2 * i] = 0;
        chunk[2 * i + 1] = FLOAT64_NAN;
      }
    },
    unknown(end) {
      for (let i = 0; i < end / 4; i++) {
        const flipped = chunk[i] ^ SIGN;
        if (flipped === FLOAT32_NAN || flipped === FLOAT64_NAN) chunk[i] = flipped;
      }
    },
  };
}
