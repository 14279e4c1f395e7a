import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteReader, ByteWriter } from '../../src/format/bytes.ts';
import { encodeIntegers, IntegerReader } from '../../src/format/integer-column.ts';
import { toJson } from '../../src/format/json.ts';
import { readPacked, unpack, writePacked } from '../../src/format/packing.ts';
import { printable, show } from '../../src/format/text.ts';
import { asRecorded, decodeValue, sameValue } from '../../src/format/values.ts';

const SEEDED = { seed: 20_260_101, numRuns: 300 };
const anyText = fc.array(fc.nat(0xffff)).map((units) => String.fromCharCode(...units));

test('any plain value comes back exactly', () => {
  const kinds = { withBigInt: true, withDate: true, withMap: true, withSet: true };
  const value = fc.anything({ ...kinds, withTypedArray: true, key: anyText });
  fc.assert(
    fc.property(value, (given) => void expect(asRecorded(given)).toEqual(given)),
    SEEDED,
  );
});

test('every double and every string comes back exactly', () => {
  fc.assert(
    fc.property(fc.oneof(fc.double(), fc.maxSafeInteger(), anyText), (given) =>
      Object.is(asRecorded(given), given),
    ),
    SEEDED,
  );
  for (const given of [-0, Number.NaN, -Infinity, 2 ** 48, '\ufeffmark', '\ud800', 'a\0b']) {
    expect(asRecorded(given)).toBe(given);
  }
});

test('equality is exact', () => {
  expect(sameValue({ a: [Number.NaN] }, { a: [Number.NaN] })).toBe(true);
  expect(sameValue(0, -0)).toBe(false);
  expect(sameValue({ a: 1, b: 2 }, { b: 2, a: 1 })).toBe(false);
});

test('a key called __proto__ stays an own property', () => {
  const copy = asRecorded(JSON.parse('{"__proto__": {"admin": true}}'));
  expect(Object.keys(copy)).toEqual(['__proto__']);
  expect(copy.admin).toBeUndefined();
});

test('what is not plain data is refused with its path', () => {
  class Tank {}
  expect(() => asRecorded({ units: [1, new Tank()] }, 'params')).toThrow(
    'params.units[1] is a Tank',
  );
  expect(() => asRecorded({ 'on hit': () => {} })).toThrow('value["on hit"] is a function');
});

test('random bytes decode to a value or to a named error', () => {
  const bytes = fc.array(fc.oneof(fc.nat(26), fc.nat(255))).map((list) => Uint8Array.from(list));
  fc.assert(
    fc.property(bytes, (given) => {
      try {
        decodeValue(given);
      } catch (error) {
        expect(error.name).toBe('RetickError');
      }
    }),
    SEEDED,
  );
});

test('varints hold every safe integer', () => {
  fc.assert(
    fc.property(fc.maxSafeNat(), (given) => {
      return new ByteReader(new ByteWriter().varint(given).view()).varint() === given;
    }),
    SEEDED,
  );
});

test('a column holds any jumps between whole numbers', () => {
  const most = 2 ** 48 - 1;
  const number = fc.oneof(fc.integer({ min: -9, max: 9 }), fc.constantFrom(most, -most));
  fc.assert(
    fc.property(fc.array(number), (numbers) => {
      const column = new IntegerReader(encodeIntegers(numbers));
      expect(numbers.map(() => column.next())).toEqual(numbers);
    }),
    SEEDED,
  );
});

test('deflated bytes must inflate to exactly their stated length', () => {
  const out = new ByteWriter();
  writePacked(out, new Uint8Array(5000).fill(7), true);
  const packed = readPacked(new ByteReader(out.view()));
  expect(packed.stored.length).toBeLessThan(100);
  expect(unpack(packed)).toEqual(new Uint8Array(5000).fill(7));
  for (const length of [4999, 5001]) {
    expect(() => unpack({ ...packed, length })).toThrow('does not inflate to its stated length');
  }
});

test('printing is bounded and lets no terminal escape through', () => {
  const loop = { text: '\x1b[2J\x9b0m'.repeat(1000) };
  loop.self = loop;
  for (const shown of [show(loop), printable(loop.text), toJson(loop)]) {
    expect(shown).not.toMatch(/\p{Cc}/u);
  }
  expect(show(loop).length).toBeLessThan(1300);
  expect(JSON.parse(toJson([-0, Number.NaN, 5n, new Map([[1, 2]]), loop.self.self]))).toEqual([
    '-0',
    'NaN',
    '5n',
    [[1, 2]],
    { text: loop.text, self: '(circular)' },
  ]);
});
