import { expect, test } from 'vitest';
import { record, verify } from '../../src/index.ts';
import { Mt19937 } from '../../src/portable/mt19937.ts';
import { recordTicks } from '../support/runs.js';
import vectors from '../vectors/dmo/mt19937.json';

const times = (count, draw) => Array.from({ length: count }, () => draw());
const inSetup = async (seed, use) =>
  (await record({ setup: (ctx) => use(ctx.random), update() {} }, { seed })).state;

test.each(vectors.sequences)('seed $seed gives the known sequence', async ({ seed, runs }) => {
  for (const { skip, values } of runs) {
    const drawn = await inSetup(seed, (random) => times(skip + values.length, random.next));
    expect(drawn.slice(skip)).toEqual(values);
  }
});

test.each(vectors.intRange)('int($range) takes one draw', async (vector) => {
  const drawn = await inSetup(vector.seed, (random) => [
    ...vector.values.map(() => random.int(vector.range)),
    random.next(),
  ]);
  expect(drawn).toEqual([...vector.values, vector.nextRaw]);
});

test.each(vectors.states)('the state after $drawn draws is known, and resumes', (vector) => {
  const generator = new Mt19937(vector.seed);
  times(vector.drawn, () => generator.next());
  const saved = generator.save();
  const words = Int32Array.of(...saved.words, saved.index);
  expect(Buffer.from(words.buffer).toString('hex')).toBe(vector.hex);
  const resumed = new Mt19937(99);
  resumed.restore(saved);
  expect(resumed.drawn).toBe(vector.drawn);
  expect(vector.next.map(() => resumed.next())).toEqual(vector.next);
});

test('float, pick, shuffle, streams and Math.random are pinned', async () => {
  const drawn = await inSetup(5489, (random) => [
    random.float(),
    random.pick('abcdef'),
    random.shuffle([1, 2, 3, 4, 5]),
    random.stream('loot').next(),
    random.stream('loot').stream('rare').next(),
    Math.random(),
  ]);
  // The first is what the reference genrand_res53 gives for this seed.
  expect(drawn[0]).toBe(0.8147236863931789);
  expect(drawn.slice(1)).toEqual([
    'a',
    [4, 2, 5, 1, 3],
    1326188678,
    1130165501,
    0.6127995004926128,
  ]);
});

test('a stream does not move the others', async () => {
  const alone = await inSetup(1, (random) => random.next());
  const beside = await inSetup(1, (random) => {
    random.stream('effects').next();
    Math.random();
    return random.next();
  });
  expect(beside).toBe(alone);
});

test.each([0, 1.5, 2 ** 31 + 1, Number.NaN])('int(%s) is refused', async (range) => {
  await expect(inSetup(1, (random) => random.int(range))).rejects.toThrow('from 1 to 2^31');
});

test.each([
  ['ctx.random', (ctx) => ctx.random.next()],
  ['a stream', (ctx) => ctx.random.stream('ai').next()],
  ['Math.random', () => Math.random()],
])('an unused extra draw from %s is reported in its tick', async (_, draw) => {
  const game = (extraAt) => ({
    setup: () => ({ sum: 0 }),
    update(state, ctx) {
      if (ctx.tick === extraAt) draw(ctx);
      if (ctx.tick % 100 === 0) state.sum += draw(ctx);
    },
  });
  const { run, bytes } = await recordTicks(game(), 300);
  expect(run.state.sum).toBeGreaterThan(0);
  expect((await verify(game(), bytes)).status).toBe('match');
  expect(await verify(game(137), bytes)).toMatchObject({ status: 'diverged', tick: 137 });
});
