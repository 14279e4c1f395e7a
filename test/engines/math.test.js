import { expect, test } from 'vitest';
import { rulesOf } from '../../src/format/versions.ts';
import { within } from '../../src/sources/deterministic-globals.ts';
import { natives } from './games/natives.js';
import { inGame } from './in-game.js';

const UNARY = `sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
  exp expm1 log log1p log2 log10 cbrt`.split(/\s+/);
const BINARY = ['atan2', 'pow', 'hypot'];
const MAGNITUDES = [
  0,
  5e-324,
  1e-300,
  1e-9,
  0.5,
  1,
  2,
  2.0000001,
  3,
  3.0000001,
  10,
  710,
  1e22,
  1e308,
  Infinity,
];
const EDGES = [Number.NaN, ...MAGNITUDES.flatMap((value) => [value, -value])];

/** Special values must be the same, and others within a few units of the last place. */
function isClose(portable, native) {
  if (!Number.isFinite(native) || native === 0) return Object.is(portable, native);
  return Math.abs(portable - native) <= Math.max(Math.abs(native) * 4 * Number.EPSILON, 5e-324);
}

function argumentsFor(name, values) {
  return BINARY.includes(name)
    ? values.flatMap((x) => values.map((y) => [x, y]))
    : values.map((x) => [x]);
}

test.each([...UNARY, ...BINARY])('%s agrees with the engine, edge cases too', async (name) => {
  const ordinary = Array.from({ length: 60 }, (_, i) => ((i - 30) * Math.abs(i - 30)) / 97);
  const cases = [...argumentsFor(name, EDGES), ...argumentsFor(name, ordinary)];
  const results = await inGame(() => cases.map((args) => Math[name](...args)));
  expect(cases.filter((args, i) => !isClose(results[i], natives.math[name](...args)))).toEqual([]);
});

test('huge angles are reduced exactly, even the one nearest to a quarter turn', async () => {
  const sweep = Array.from(
    { length: 2000 },
    (_, i) => (i % 2 ? -1.5e6 : 1.5e6) * 1.0001 ** ((i * i) / 0.6),
  );
  const angles = [6381956970095103 * 2 ** 797, 1_600_000, 1_647_099.5, ...sweep];
  for (const name of ['sin', 'cos', 'tan']) {
    const results = await inGame(() => angles.map(Math[name]));
    expect(angles.filter((angle, i) => !isClose(results[i], natives.math[name](angle)))).toEqual(
      [],
    );
  }
});

test('results that people rely on are exact', async () => {
  const exponents = Array.from({ length: 45 }, (_, i) => i - 22);
  const [powers, others] = await inGame(() => [
    exponents.map((exponent) => Math.pow(10, exponent)),
    [Math.exp(1), Math.log(Math.E), Math.log2(1024), Math.log10(1000), Math.cbrt(27)],
  ]);
  expect(powers).toEqual(exponents.map((exponent) => Number(`1e${exponent}`)));
  expect(others).toEqual([Math.E, 1, 10, 3, 3]);
});

test('for format version 1, pow keeps the bits that it had', async () => {
  // Only now, since it takes the functions of Math as it loads.
  const { default: math } = await import('./games/math.js');
  const { portable } = within({ rules: rulesOf(1) }, () => math.result(math.setup()));
  expect(portable.pow).toBe(145805658);
});

test('hypot takes any number of sides', async () => {
  const cases = [[], [-3], [3, 4, 12], [Number.NaN, 1, -Infinity], [1, Number.NaN, 1], [-0, -0]];
  const results = await inGame(() => cases.map((sides) => Math.hypot(...sides)));
  expect(results).toEqual([0, 3, 13, Infinity, Number.NaN, 0]);
  expect(await inGame(() => Math.hypot(3e200, 4e200, 12e200) / 13e200)).toBeCloseTo(1, 14);
});

test('arguments are coerced once each and in order, and a BigInt is refused', async () => {
  const order = [];
  const noted = (value) => ({ valueOf: () => order.push(value) && value });
  const results = await inGame(() => [
    [Math.log1p('0'), Math.cos(null), Math.sin(), Math.exp([]), Math.pow('2', true)],
    [Math.pow(noted(2), noted(3)), Math.hypot(noted(Infinity), noted(4)), Math.atan2(noted(0), 1)],
  ]);
  expect(results).toEqual([
    [0, 1, Number.NaN, 1, 2],
    [8, Infinity, 0],
  ]);
  expect(order).toEqual([2, 3, Infinity, 4, 0]);
  await expect(inGame(() => Math.sin(1n))).rejects.toThrow(TypeError);
});

test('the function behind a lowered ** coerces as the operator does', async () => {
  const power = globalThis.__retickPow;
  const results = await inGame(() => [power('10', -5), power(2n, Object(70n)), power(-0, 3)]);
  expect(results).toEqual([0.00001, 1n << 70n, -0]);
  expect(() => power(2n, 2)).toThrow(TypeError);
  expect(() => power(2, 2n)).toThrow(TypeError);
  expect(() => power(2n, -1n)).toThrow(RangeError);
});

test('a number in another base has the fewest digits that read back as it', async () => {
  const cases = [
    [0.5, 36, '0.i'],
    [-255.75, 16, '-ff.c'],
    [1 / 3, 3, '0.1'],
    [0.1, 36, '0.3lllllllllm'],
    [1e21, 36, (10n ** 21n).toString(36)],
    [5e-324, 2, `0.${'0'.repeat(1073)}1`],
    [35, 36, 'z'],
    [0.1, 10, '0.1'],
    [Number.NaN, 36, 'NaN'],
  ];
  const texts = await inGame(() => cases.map(([value, radix]) => value.toString(radix)));
  expect(texts).toEqual(cases.map(([, , text]) => text));
  await expect(inGame(() => (0.5).toString(37))).rejects.toThrow(RangeError);
});

test('in bases that are powers of two, the digits are the exact ones of the engine', async () => {
  const cases = await inGame(() =>
    Array.from({ length: 2000 }, (_, i) => {
      const [value, radix] = [Math.random() * Math.pow(7, (i % 40) - 20), 2 << (i % 5)];
      return [value, radix, value.toString(radix)];
    }),
  );
  const wrong = cases.filter(
    ([value, radix, text]) => natives.toString.call(value, radix) !== text,
  );
  expect(wrong).toEqual([]);
});

test('parseInt rounds a long number once', async () => {
  const exact = 36n ** 14n - 1n;
  const results = await inGame(() => [
    Number.parseInt(` -${'z'.repeat(14)}!`, 36),
    Number.parseInt(`0x${0x20000000000003n.toString(16)}`, 16),
    Number.parseInt('9'.repeat(100_000), 10),
    Number.parseInt('12px', 10),
  ]);
  expect(results).toEqual([-Number(exact), Number(0x20000000000003n), Infinity, 12]);
});
