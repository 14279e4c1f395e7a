import { beforeAll, expect, test } from 'vitest';
import { verify } from '../../dist/index.js';
import { countObjects, garden, letBotPlay, MINUTE, startGarden } from './harness.js';
import { altered } from './playing.js';

const HOUR = 60 * MINUTE;
const SLOW = 600_000;
const objects = [];
let run;

beforeAll(async () => {
  run = await startGarden({ params: { mode: 'endless' } });
  letBotPlay(
    run,
    HOUR,
    ({ tick, state }) => tick % 1000 === 0 && objects.push(countObjects(state)),
  );
}, SLOW);

test('an hour of endless play, with hundreds of objects, matches', { timeout: SLOW }, async () => {
  const verdict = await verify(garden, run.finish());
  expect(verdict).toMatchObject({ status: 'match', ticks: 360_000, result: run.result() });
  expect(verdict.result.wave).toBeGreaterThanOrEqual(99);
  expect(verdict.result.planted).toBeGreaterThan(300);
  expect(verdict.result.defeated).toBeGreaterThan(50_000);
  expect(objects.toSorted((a, b) => a - b)[objects.length / 2]).toBeGreaterThan(200);
});

test.for([1, 777, 12_345])('one extra random draw at tick %i is reported there', async (tick) => {
  const faulty = altered((game) => ({
    update(state, ctx) {
      game.update(state, ctx);
      if (ctx.tick === tick) ctx.random.next();
    },
  }));
  expect(await verify(faulty, run.finish())).toMatchObject({ status: 'diverged', tick });
});
