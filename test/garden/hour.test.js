import { expect, test } from 'vitest';
import { verify } from '../../dist/index.js';
import { countObjects, garden, letBotPlay, MINUTE, startGarden } from './harness.js';
import { altered } from './playing.js';

const ENDLESS = { params: { mode: 'endless' } };

function drawingExtraAt(tick) {
  return altered((game) => ({
    update(state, ctx) {
      game.update(state, ctx);
      if (ctx.tick === tick) ctx.random.next();
    },
  }));
}

test('an hour of endless play, with hundreds of objects, matches', {
  timeout: 600_000,
}, async () => {
  // A check of every tick would double the time that this takes.
  const run = await startGarden({ ...ENDLESS, checkEvery: 10 });
  const objects = [];
  letBotPlay(run, 60 * MINUTE, ({ tick, state }) => {
    if (tick % 1000 === 0) objects.push(countObjects(state));
  });
  const verdict = await verify(garden, run.finish());
  expect(verdict).toMatchObject({ status: 'match', ticks: 360_000, result: run.result() });
  expect(verdict.result.wave).toBeGreaterThanOrEqual(99);
  expect(verdict.result.planted).toBeGreaterThan(300);
  expect(verdict.result.defeated).toBeGreaterThan(50_000);
  expect(objects.toSorted((a, b) => a - b)[objects.length / 2]).toBeGreaterThan(200);
  const faulty = await verify(drawingExtraAt(5000), run.finish());
  expect(faulty).toMatchObject({ status: 'diverged', tick: 5000 });
});

test('one extra random draw is reported at its very tick', async () => {
  const bytes = letBotPlay(await startGarden(ENDLESS), 2 * MINUTE).finish();
  for (const tick of [1, 777, 11_111]) {
    expect(await verify(drawingExtraAt(tick), bytes)).toMatchObject({ status: 'diverged', tick });
  }
});
