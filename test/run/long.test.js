import { expect, test } from 'vitest';
// The built package runs several times as fast as source that the test runner has rewritten.
import { play, record, verify } from '../../dist/index.js';

test('an hour of pointer movement opens, jumps near the end and plays out', async () => {
  const TICKS = 3600 * 60;
  const game = (faultAt) => ({
    setup: () => ({ sum: 0 }),
    update(state, ctx) {
      state.sum += ctx.inputs[0].x + Number(ctx.tick === faultAt);
    },
  });
  const run = await record(game(), { seed: 1 });
  while (run.tick < TICKS) {
    run.input({ type: 'pointermove', x: run.tick % 800, y: run.tick % 601, button: 0 });
    run.step();
  }
  const bytes = run.finish();
  const replay = await play(game(), bytes);
  await replay.seek(TICKS - 100);
  while (!replay.done) replay.step();
  expect(replay.verdict).toMatchObject({ status: 'match', ticks: TICKS });
  expect(replay.state.sum).toBe((TICKS / 2) * 799);
  expect(await verify(game(70_000), bytes)).toMatchObject({ status: 'diverged', tick: 70_000 });
});
