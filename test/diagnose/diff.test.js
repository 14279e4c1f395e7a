import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isRetickError } from '../../src/format/errors.ts';
import { diffStates, diffTrees } from '../../src/state/diff.ts';
import { flatten, unflatten } from '../../src/state/flat-tree.ts';
import { Hasher } from '../../src/state/hasher.ts';
import { toStateTree } from '../../src/state/tree.ts';

const rows = (...states) =>
  diffStates(...states).differences.map(({ path, expected, actual }) => [path, expected, actual]);
const units = (...ids) => ids.map((id) => ({ id, x: id * 10 }));

test.each([
  ['signed zero', { v: 0 }, { v: -0 }, [['v', 0, -0]]],
  ['a missing key', { v: undefined }, {}, [['v', undefined, '(absent)']]],
  ['the order of keys', { a: 1, b: 2 }, { b: 2, a: 1 }, [['keys()[0]', 'a', 'b']]],
  [
    'a Map',
    { m: new Map([[1, { x: 1 }]]) },
    { m: new Map([[1, { x: 2 }]]) },
    [['m.get(1).x', 1, 2]],
  ],
  ['a Set', { s: new Set(['a']) }, { s: new Set() }, [['s.has("a")', true, false]]],
  ['a typed array', { t: Uint8Array.of(1, 2) }, { t: Uint8Array.of(1, 3) }, [['t[1]', 2, 3]]],
  ['an odd key', { 'a b': [1] }, { 'a b': [2] }, [['["a b"][0]', 1, 2]]],
  [
    'one death',
    { u: units(1, 2, 3) },
    { u: units(1, 3) },
    [
      ['u.length', 3, 2],
      ['u[1]', { id: 2, x: 20 }, undefined],
    ],
  ],
])('%s is a difference', (_, expected, actual, wanted) => {
  expect(rows(expected, actual)).toEqual(wanted);
});

test('a field that points at another entity is one difference, and the entity is not', () => {
  const world = (index) => {
    const all = units(1, 2);
    return { selected: all[index], units: all };
  };
  expect(rows(world(0), world(1))).toEqual([['selected', { id: 1, x: 10 }, { id: 2, x: 20 }]]);
});

test('a type stands as what it describes, with no path segment of its own', () => {
  class Box {
    #x;
    constructor(x) {
      this.#x = x;
    }
    static type = { class: Box, save: (box) => ({ x: box.#x }) };
  }
  expect(rows({ box: new Box(1) }, { box: new Box(2) }, { Box: Box.type })).toEqual([
    ['box.x', 1, 2],
  ]);
});

test('a long diff is cut short, and counted whole', () => {
  const { differences, total } = diffStates(
    new Uint8Array(500),
    new Uint8Array(500).fill(1),
    {},
    3,
  );
  expect([differences.length, total]).toEqual([3, 500]);
});

const values = fc.anything({
  withMap: true,
  withSet: true,
  withBigInt: true,
  withDate: true,
  withTypedArray: true,
  maxDepth: 2,
  maxKeys: 3,
});

test('states differ in some field exactly when their hashes differ, also once stored', () => {
  const hashOf = (state) => new Hasher({}).hash(state).join();
  const property = fc.property(values, values, fc.boolean(), (first, other, same) => {
    const second = same ? structuredClone(first) : other;
    const stored = unflatten(flatten(toStateTree(first)));
    expect(diffTrees(stored, toStateTree(second)).total === 0).toBe(
      hashOf(first) === hashOf(second),
    );
  });
  fc.assert(property, { seed: 4, numRuns: 400 });
});

test('any stored tokens give a picture that can be compared, or a named error', () => {
  const token = fc.oneof(
    fc.integer({ min: -1, max: 3 }),
    fc.constantFrom('#0', '#1', '#x', "'a", 'Map', 'Set', 'Object', 'Array', null, 1e300, 5n),
  );
  const property = fc.property(fc.array(token, { maxLength: 14 }), (tokens) => {
    try {
      diffTrees(unflatten(['#0', ...tokens]), toStateTree(new Map([[1, {}]])));
    } catch (error) {
      expect(isRetickError(error) && error.code).toBe('damaged');
    }
  });
  fc.assert(property, { seed: 4, numRuns: 800 });
});
