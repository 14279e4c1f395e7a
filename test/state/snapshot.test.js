import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Copier } from '../../src/state/copier.ts';
import { Hasher } from '../../src/state/hasher.ts';
import { restoreState } from '../../src/state/restore.ts';

const copyOf = (state, types = {}) => restoreState(new Copier(types).copy(state));

test('any state comes back equal, with the same hash', () => {
  const kinds = { withBigInt: true, withDate: true, withMap: true, withSet: true };
  const more = { withTypedArray: true, withNullPrototype: true };
  const small = fc.anything({ ...kinds, ...more });
  fc.assert(
    fc.property(fc.array(fc.oneof(small, fc.double(), fc.sparseArray(fc.nat()))), (state) => {
      const copy = copyOf(state);
      expect(copy).toStrictEqual(state);
      expect(new Hasher({}).hash(copy)).toEqual(new Hasher({}).hash(state));
    }),
    { seed: 11, numRuns: 200 },
  );
});

test('special numbers survive, also in a shape that has code of its own', () => {
  const numbers = [-0, Number.NaN, Infinity, -Infinity, 5e-324, -(2 ** 31), 2 ** 31, -17, 224];
  for (const power of [-16, -15, 0, 1, 16, 17]) numbers.push(1.1 * 2 ** power, -1.1 * 2 ** power);
  const state = Array.from({ length: 300 }, (_, i) => ({ value: numbers[i % numbers.length] }));
  expect(copyOf(state)).toEqual(state);
});

test('cycles, sharing, order, prototypes and functions survive', () => {
  class Unit {
    constructor(name) {
      this.name = name;
      this.onHit = Math.max;
    }
  }
  class Squad extends Map {
    nextId = 3;
  }
  const [a, b] = [new Unit('a'), new Unit('b')];
  a.target = b;
  b.target = a;
  const copy = copyOf({ z: [a, b], squad: new Squad().set(b, 1).set(a, 2), a: new Set([b, a]) });
  const [first, second] = copy.z;
  expect(Object.keys(copy)).toEqual(['z', 'squad', 'a']);
  expect(first).not.toBe(a);
  expect(first).toBeInstanceOf(Unit);
  expect(first.onHit).toBe(Math.max);
  expect(first.target.target).toBe(first);
  expect([...copy.squad.keys()][0]).toBe(second);
  expect([...copy.a][1]).toBe(first);
  expect([copy.squad instanceof Squad, copy.squad.nextId]).toEqual([true, 3]);
});

test('a copy is safe from later changes, and can be restored again', () => {
  const state = { grid: Uint8Array.of(1), list: [1] };
  const kept = new Copier({}).copy(state);
  for (const changed of [state, restoreState(kept)]) {
    changed.grid[0] = 2;
    changed.list.push(2);
  }
  expect(restoreState(kept)).toEqual({ grid: Uint8Array.of(1), list: [1] });
});

test('views of one buffer share it again', () => {
  const bytes = new Uint8Array(16);
  const copy = copyOf({ bytes, words: new Uint32Array(bytes.buffer, 4, 2) });
  copy.words[1] = 7;
  expect([copy.bytes[8], copy.words.length, bytes[8]]).toEqual([7, 2, 0]);
});

test('accessors and hidden properties are kept by reference', () => {
  const sprite = new WeakMap();
  const state = {
    hp: 4,
    get double() {
      return this.hp * 2;
    },
  };
  const copy = copyOf(Object.defineProperty(state, 'sprite', { value: sprite }));
  copy.hp = 5;
  expect(copy.double).toBe(10);
  expect(copy.sprite).toBe(sprite);
});

test("a type's restore gets its data whole, even where custom values nest and are shared", () => {
  class Box {
    #content;
    constructor(content) {
      this.#content = content;
      this.sawOnRestore = content.inner?.open().n;
    }
    open() {
      return this.#content;
    }
  }
  const types = {
    Box: { class: Box, save: (box) => box.open(), restore: (data) => new Box(data) },
  };
  const inner = new Box({ n: 7 });
  const state = { inner, byBox: new Map([[new Box({ inner }), 1]]) };
  state.cyclic = new Box({ state });
  const copy = copyOf(state, types);
  const [outer] = copy.byBox.keys();
  expect(outer.sawOnRestore).toBe(7);
  expect(outer.open().inner).toBe(copy.inner);
  expect(copy.inner).not.toBe(inner);
  expect(copy.cyclic.open().state).toBe(copy);
});
