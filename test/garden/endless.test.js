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

test('ten minutes of endless play match, and one extra random draw is reported at its tick', async () => {
  const run = await startGarden(ENDLESS);
  const objects = [];
  letBotPlay(run, 10 * MINUTE, ({ tick, state }) => {
    if (tick % 1000 === 0) objects.push(countObjects(state));
  });
  const verdict = await verify(garden, run.finish());
  expect(verdict).toMatchObject({ status: 'match', ticks: 60_000, result: run.result() });
  expect(verdict.result.wave).toBeGreaterThanOrEqual(17);
  expect(verdict.result.planted).toBeGreaterThan(150);
  expect(verdict.result.defeated).toBeGreaterThan(8000);
  expect(objects.toSorted((a, b) => a - b)[objects.length / 2]).toBeGreaterThan(200);
  for (const tick of [1, 777, 11_111]) {
    const faulty = await verify(drawingExtraAt(tick), run.finish());
    expect(faulty).toMatchObject({ status: 'diverged', tick });
  }
});
