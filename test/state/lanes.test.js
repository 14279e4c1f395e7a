import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestBytes, Floats, plainLanes, simdLanes } from '../../src/state/lanes.ts';
import { StateHasher } from '../../src/state/state-hasher.ts';

const [plain, simd] = [plainLanes(), simdLanes()];
const hash = (state) => new StateHasher({}).hash(state).join();
const NEAR_NAN = [0, 0x7f800000, 0x7ff00000, 0x7fc00000, 0xffc00000, 0x7ff80000, 0xfff80000];

test('SIMD and the plain loop give the same bits', () => {
  const words = fc.array(fc.oneof(fc.integer(), fc.constantFrom(...NEAR_NAN)), { minLength: 1 });
  const length = fc.oneof(fc.nat(200), fc.integer({ min: 32_700, max: 66_000 }));
  const floats = fc.constantFrom(...Object.values(Floats));
  const agree = (pattern, count, kind) => {
    const { buffer } = new Uint32Array(count).map((_, at) => pattern[at % pattern.length]);
    const bytes = new Uint8Array(buffer, 0, count);
    expect(digestBytes(bytes, kind, simd)).toEqual(digestBytes(bytes, kind, plain));
  };
  fc.assert(fc.property(words, length, floats, agree), { seed: 1, numRuns: 300 });
});

test.for([Uint8Array, Int32Array, Float32Array, Float64Array])(
  'each item of a long %o counts, and so do its place and its length',
  (Type) => {
    const items = new Type(70_001);
    const hashes = [hash(items), hash(items.subarray(1))];
    for (const at of [0, 1, 15, 16, 64, 4096, 8191, 8192, 32_767, 32_768, 70_000]) {
      hashes.push(hash(items.with(at, 1)), hash(items.with(at, -1)));
    }
    expect(new Set(hashes).size).toBe(hashes.length);
  },
);

test.for([4, 4000])('among %i floats, the bits of a NaN do not count', (length) => {
  const withBits = (Type, word) => {
    const floats = new Type(length);
    new Uint32Array(floats.buffer)[1] = word;
    return floats;
  };
  for (const [Type, nan, infinity] of [
    [Float32Array, 0x7fc00000, 0x7f800000],
    [Float64Array, 0x7ff80000, 0x7ff00000],
  ]) {
    const [usual, negative, odd] = [nan, nan + 2 ** 31, nan + 5].map((word) =>
      withBits(Type, word),
    );
    expect([hash(negative), hash(odd)]).toEqual([hash(usual), hash(usual)]);
    expect(hash(withBits(Type, infinity))).not.toBe(hash(usual));
    const bothViews = (floats) => [new Uint8Array(floats.buffer), floats, floats.buffer];
    expect(hash(bothViews(negative))).toBe(hash(bothViews(usual)));
    // With no view of floats, those are just two numbers.
    expect(hash(new Int32Array(negative.buffer))).not.toBe(hash(new Int32Array(usual.buffer)));
  }
});
