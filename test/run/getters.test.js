import { expect, test } from 'vitest';
import { play, verify } from '../../src/index.ts';
import { recordTicks } from '../support/runs.js';

const zoneAt = (hours) => ({ name: 'fixed', offsetAt: () => hours * 3_600_000 });
const timed = (step = 1) => ({
  setup: () => ({ born: Date.now(), score: 0 }),
  checksum: ({ born, score }) => [Date.now() - born, score.toLocaleString(), new Date().getHours()],
  update(state) {
    state.score += step;
  },
});

test("a checksum is hashed with the recorder's clock, zone and locale", async () => {
  const { bytes } = await recordTicks(timed(), 3, { startTime: 0, host: { zone: zoneAt(5.5) } });
  const verdict = await verify(timed(), bytes);
  expect(verdict).toMatchObject({ status: 'match', journal: { 'locale:toLocaleString(3)': 1 } });
  expect(await verify(timed(2), bytes)).toMatchObject({ status: 'diverged', tick: 1 });
});

test('hashing a tick that the recorder did not check is no divergence', async () => {
  const { bytes } = await recordTicks(timed(), 4, { checkEvery: 4 });
  const replay = await play(timed(), bytes);
  for (; !replay.done; replay.step()) replay.hash();
  expect(replay.verdict).toMatchObject({ status: 'match', ticks: 4 });
});

test('`describe` computes the same bits as a tick does', async () => {
  class Body {}
  const sines = () => Array.from({ length: 500 }, (_, i) => Math.sin(i));
  let inTick;
  let described;
  const describe = () => {
    described = sines();
  };
  const game = {
    types: { Body: { class: Body, save: () => 0, restore: () => new Body(), describe } },
    setup: () => new Body(),
    update() {
      inTick = sines();
    },
  };
  await recordTicks(game, 1);
  expect(inTick).not.toEqual(sines());
  expect(described).toEqual(inTick);
});

test('an async result() is an error, and not an empty result', async () => {
  const game = { setup: () => ({}), update() {}, result: async () => 1 };
  const verdict = await verify(game, (await recordTicks(game, 1)).bytes);
  expect(verdict.status).toBe('error');
  expect(verdict.message).toContain('result() must be synchronous');
});
