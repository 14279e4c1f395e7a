import fc from 'fast-check';
import { expect, test } from 'vitest';
import { natives } from './games/natives.js';
import { inGame } from './in-game.js';

const ascending = (a, b) => a - b;

test('with a sound comparator, it sorts as the engine does: stably, undefined and holes last', async () => {
  const item = fc.option(fc.record({ key: fc.integer({ min: 0, max: 5 }), id: fc.nat() }), {
    nil: undefined,
  });
  const lists = fc.sample(fc.sparseArray(item, { maxLength: 70, size: 'max' }), {
    seed: 3,
    numRuns: 300,
  });
  const byKey = (a, b) => a.key - b.key;
  const sorted = await inGame(() =>
    lists.map((list) => [list.slice().sort(byKey), list.toSorted(byKey)]),
  );
  const expected = lists.map((list) => natives.sort.call(list.slice(), byKey));
  expect(sorted).toStrictEqual(expected.map((list) => [list, Array.from(list)]));
});

test('its calls to the comparator are pinned, and the same for every kind of list', async () => {
  const numbers = [5, 1, 4, 2, 3, 7, 6];
  const callsOf = (sort) => {
    const calls = [];
    sort((a, b) => calls.push(`${a}${b}`) && a - b);
    return calls.join(' ');
  };
  const calls = await inGame(() => [
    callsOf((compare) => [...numbers].sort(compare)),
    callsOf((compare) => numbers.toSorted(compare)),
    callsOf((compare) => Int8Array.from(numbers).sort(compare)),
    callsOf((compare) => Float64Array.from(numbers).toSorted(compare)),
    callsOf((compare) => Array.prototype.sort.call({ ...numbers, length: 7 }, compare)),
  ]);
  expect(calls).toEqual(Array(5).fill('14 51 51 54 23 76 26 36 12 42 43 46 56'));
});

test('the usual faulty comparators still sort', async () => {
  const numbers = Array.from({ length: 40 }, (_, i) => (i * 17) % 40);
  const faulty = [(a, b) => a > b, (a, b) => (a > b ? 1 : -1), (a, b) => `${a - b}`];
  const sorted = await inGame(() => faulty.map((compare) => numbers.toSorted(compare)));
  expect(sorted).toEqual(faulty.map(() => numbers.toSorted(ascending)));
});

test('a random comparator moves cards between the halves of a deck', async () => {
  const deck = Array.from({ length: 52 }, (_, card) => card);
  const decks = await inGame(() => deck.map(() => deck.toSorted(() => Math.random() - 0.5)));
  expect(decks.filter((cards) => cards.slice(0, 26).every((card) => card < 26))).toEqual([]);
});

test('typed arrays keep their type, and misuse throws as it does natively', async () => {
  const source = BigInt64Array.of(3n, 1n, 2n);
  expect(await inGame(() => source.toSorted((a, b) => (a < b ? -1 : 1)))).toEqual(
    source.toSorted(),
  );
  expect([...source]).toEqual([3n, 1n, 2n]);
  expect(await inGame(() => [10, 9, 1].sort())).toEqual([1, 10, 9]);
  const misuses = [
    () => [2, 1].sort(null),
    () => source.sort(ascending),
    () => Object.freeze([2, 1]).sort(ascending),
  ];
  for (const misuse of misuses) await expect(inGame(misuse)).rejects.toThrow(TypeError);
});

test('a comparator that throws leaves the list as it was', async () => {
  const list = [4, 3, 2, 1];
  let calls = 0;
  const failing = (a, b) => (++calls < 4 ? a - b : a.no.such);
  await expect(inGame(() => list.sort(failing))).rejects.toThrow(TypeError);
  expect(list).toEqual([4, 3, 2, 1]);
});
