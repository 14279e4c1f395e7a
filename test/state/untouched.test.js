// A game does under retick what it does without it, and leaves other games alone.
import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { play, record, verify } from '../../src/index.ts';
import { rowNodesOf, rowTextOf } from '../../src/player/state-rows.ts';
import { recordTicks } from '../support/runs.js';

const quiet = { onWarning() {} };

test('hashing and seeking run no getter', async () => {
  const shop = (bonus = 0) => ({
    setup: () => ({
      gold: 0,
      cache: null,
      get price() {
        this.cache ??= 10 + (this.gold % 7);
        return this.cache;
      },
    }),
    update(state, { tick }) {
      state.gold += tick === 70 ? 1 + bonus : 1;
      if (tick % 7 === 0) state.cache = null;
      if (tick % 11 === 0) state.gold += state.price;
    },
    result: (state) => state.gold,
  });
  const before = (run) => run.tick % 10 === 1 && run.hash();
  const { bytes } = await recordTicks(shop(), 300, { before });
  for (const checks of ['all', 'none']) {
    expect(await verify(shop(), bytes, { checks })).toMatchObject({ status: 'match', result: 633 });
  }
  const replay = await play(shop(), bytes);
  for (const tick of [290, 100, 300]) await replay.seek(tick);
  expect(replay.verdict).toMatchObject({ status: 'match', result: 633 });
  expect(await verify(shop(1), bytes)).toMatchObject({ status: 'diverged', tick: 70 });
});

test('a getter that makes new objects for ever is no trouble', async () => {
  const vector = (x) => ({
    x,
    get negated() {
      return vector(-this.x);
    },
  });
  const moving = (step) => ({
    setup: () => ({ at: vector(1) }),
    update: ({ at }) => (at.x += step),
  });
  const { bytes } = await recordTicks(moving(1), 5, quiet);
  expect(await verify(moving(1), bytes)).toMatchObject({ status: 'match', ticks: 5 });
  expect(await verify(moving(2), bytes)).toMatchObject({ status: 'diverged', tick: 1 });
});

test("the player's state panel runs no getter, and shows hidden keys", () => {
  const state = {
    [Symbol('mark')]: 1,
    get price() {
      throw new Error('The getter ran.');
    },
  };
  const { children } = rowNodesOf(state, (value) => value);
  const rows = Array.from(children, ([key, node]) => `${key} ${rowTextOf(node)}`);
  expect(rows).toEqual(['price getter', 'Symbol(mark) 1']);
});

test('hashing springs no trap of a proxy', async () => {
  let sprung = 0;
  const handler = new Proxy({}, { get: () => void sprung++ });
  const target = { n: 0 };
  const game = {
    setup: () => ({ held: new Proxy(target, handler) }),
    update: () => void target.n++,
  };
  const { run } = await recordTicks(game, 70);
  expect([sprung, run.tick]).toEqual([0, 70]);
});

const counters = {
  'a closure': () => ({
    make(n = 0) {
      return { add: (by) => (n += by) };
    },
    add: (counter, by) => counter.add(by),
  }),
  'a module variable': (n = 0) => ({ make: () => ({}), add: (_, by) => (n += by) }),
  'a WeakMap': (counts = new WeakMap()) => ({
    make: () => ({}),
    add: (key, by) => counts.set(key, (counts.get(key) ?? 0) + by).get(key),
  }),
};

test.each(Object.keys(counters))('a seek lands right with a count in %s', async (name) => {
  const load = () => {
    const { make, add } = counters[name]();
    return {
      setup: () => ({ counter: make() }),
      update: ({ counter }) => add(counter, 1),
      result: ({ counter }) => add(counter, 0),
    };
  };
  const replay = await play(load, (await recordTicks(load, 300, quiet)).bytes);
  await replay.seek(290);
  await replay.seek(100);
  expect(replay.game.result(replay.state)).toBe(100);
  await replay.seek(300);
  expect(replay.verdict).toMatchObject({ status: 'match', result: 300 });
});

test('a seek with no checks hashes about once for each snapshot', async () => {
  class Big {
    n = 0;
  }
  let hashes = 0;
  const describe = ({ n }) => ++hashes && n;
  const restore = (n) => Object.assign(new Big(), { n });
  const game = {
    types: { Big: { class: Big, save: ({ n }) => n, restore, describe } },
    setup: () => ({ big: new Big() }),
    update: ({ big }) => big.n++,
  };
  const replay = await play(game, (await recordTicks(game, 600, { checkEvery: 0 })).bytes, {
    checks: 'none',
  });
  hashes = 0;
  await replay.seek(600);
  expect(hashes).toBeLessThan(30);
  await replay.seek(333);
  expect(replay.state.big.n).toBe(333);
});

test('a replaced Math.random serves its own run alone', async () => {
  const { random } = Math;
  const rolling = (seed) => ({
    setup() {
      if (seed) seedrandom(seed, { global: true });
      return { roll: 0 };
    },
    update: (state) => (state.roll = Math.random()),
    result: (state) => state.roll,
  });
  const plain = await recordTicks(rolling(), 10);
  const [replacing, beside] = [await record(rolling('a')), await record(rolling(), { seed: 1 })];
  while (beside.tick < 10) for (const run of [replacing, beside]) run.step();
  expect(Math.random).toBe(random);
  expect(beside.state).toEqual(plain.run.state);
  expect(replacing.state.roll).toBe(Array.from({ length: 10 }, seedrandom('a')).at(-1));
  const bytes = replacing.finish();
  expect(await verify(rolling('a'), bytes)).toMatchObject({ status: 'match', ticks: 10 });
  expect(await verify(rolling('b'), bytes)).toMatchObject({ status: 'diverged' });
  expect(await verify(rolling(), plain.bytes)).toMatchObject({ status: 'match', ticks: 10 });
});

test('a cache of formatted numbers that draw fills is no divergence', async () => {
  const load =
    (extra = 0) =>
    () => {
      const texts = new Map();
      const format = (n) => texts.get(n) ?? texts.set(n, n.toLocaleString('en-US')).get(n);
      return {
        setup: () => ({ log: [] }),
        update: ({ log }, { tick }) => tick === 5 && log.push(format(1000 + extra)),
        draw: () => format(1000),
        result: ({ log }) => log,
      };
    };
  const { bytes } = await recordTicks(load(), 9, { before: (run) => run.draw() });
  expect(await verify(load(), bytes)).toMatchObject({ status: 'match', result: ['1,000'] });
  expect(await verify(load(1), bytes)).toMatchObject({ status: 'diverged', tick: 5 });
});
