import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MTRand } from '../../src/dmo.ts';
import { VECTORS } from './support.js';

const vectors = JSON.parse(readFileSync(join(VECTORS, 'mt19937.json'), 'utf8'));

function after(seed, draws) {
  const random = new MTRand(seed);
  for (let i = 0; i < draws; i++) random.next();
  return random;
}

test('raw and whole-number draws match the vectors', () => {
  for (const { seed, runs } of vectors.sequences) {
    for (const { skip, values } of runs) {
      const random = after(seed, skip);
      expect(values.map(() => random.next())).toEqual(values);
    }
  }
  for (const { seed, range, values, nextRaw } of vectors.intRange) {
    const [plain, between] = [new MTRand(seed), new MTRand(seed)];
    expect(values.map(() => plain.int(range))).toEqual(values);
    expect(values.map(() => between.intBetween(-5, range - 6) + 5)).toEqual(values);
    expect([plain.next(), between.next()]).toEqual([nextRaw, nextRaw]);
  }
});

test.each(vectors.floatRange)('floats below $range match to the bit', ({ seed, range, values }) => {
  const random = new MTRand(seed);
  expect(values.map(() => random.float(range))).toEqual(values);
});

test('a float between two bounds is rounded to float32 at each step', () => {
  const { seed, values } = vectors.floatRange.find(({ range }) => range === 1);
  const random = new MTRand(seed);
  const expected = values.map((value) => Math.fround(value + 100.5));
  expect(values.map(() => random.floatBetween(100.5, 101.5))).toEqual(expected);
});

test('a float can equal its range', () => {
  const { seed, skip, range, value } = vectors.floatReachesRange;
  expect(after(seed, skip).float(range)).toBe(value);
});

test.each(vectors.states)('the state after $drawn draws is saved and restored', (state) => {
  expect(Buffer.from(after(state.seed, state.drawn).save()).toString('hex')).toBe(state.hex);
  const random = after(99, 3);
  random.restore(Buffer.from(state.hex, 'hex'));
  expect(state.next.map(() => random.next())).toEqual(state.next);
});

test('a bad state or range is refused, and changes nothing', () => {
  const random = new MTRand(5);
  expect(() => random.restore(new Uint8Array(2496))).toThrow('2500 bytes');
  expect(() => random.restore(new Uint8Array(2500))).toThrow('from 1 to 624, not 0');
  expect(() => random.int(0)).toThrow('from 1 to');
  expect(() => random.intBetween(3, 2)).toThrow('max must be');
  expect(random.save()).toEqual(new MTRand(5).save());
});
