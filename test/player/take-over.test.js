import { expect, test } from 'vitest';
import { play, verify } from '../../src/index.ts';
import { LookAheadSeeker } from '../../src/player/module/look-ahead-seeker.ts';
import { takeOver } from '../../src/player/module/take-over.ts';
import { Playback } from '../../src/run/playback.ts';
import { memorySaves } from '../../src/sources/saves.ts';
import { recordTicks } from '../support/runs.js';

const TICKS = 400;

/** It has what a restore gets wrong: a callback over its state, and a task under way. */
const walker =
  ({ wrongAt, extraCallAt } = {}) =>
  () => ({
    setup(ctx) {
      const state = { x: 0, held: false, coins: ctx.storage.get('coins'), hours: [], news: [] };
      state.pay = () => state.coins++;
      return state;
    },
    update(state, ctx) {
      for (const input of ctx.inputs) {
        if (input.type === 'task') state.news.push(input.value);
        else state.held = input.type === 'keydown';
      }
      state.x += (state.held ? 1 : 0) + (ctx.tick === wrongAt ? 0.5 : 0);
      if (ctx.tick === extraCallAt) ctx.sync('extra', () => 1);
      if (ctx.tick === 190) ctx.task('news', () => 'fresh');
      if (ctx.tick % 100 === 0) ctx.assert('x', state.x);
      if (ctx.tick !== 300) return;
      state.pay();
      ctx.storage.set('coins', `${ctx.storage.get('coins')}!`);
      state.hours.push(ctx.clock.local(0).year, ctx.storage.get('coins'));
    },
    result: ({ x, coins, news, hours }) => ({ x, coins, news, saved: hours[1] }),
  });

async function explore(game) {
  const host = memorySaves();
  host.storage.set('coins', '7');
  const before = (run, tick) => {
    if (tick === 101) run.input({ type: 'keydown', code: 'ArrowRight', key: 'ArrowRight' });
    if (tick === 250) return new Promise(setImmediate);
  };
  const { bytes } = await recordTicks(walker(), TICKS, { host, before });
  const open = () => Playback.open(game, bytes, {});
  const explorer = new LookAheadSeeker(await open(), open);
  explorer.playTo(0);
  return { explorer, open, bytes };
}

const seek = { signal: new AbortController().signal, onProgress() {} };

test('a take-over has the past of the original, and a future of its own that verifies', async () => {
  const { explorer, open, bytes } = await explore(walker());
  for (const tick of [TICKS, 200]) await explorer.seek(tick);
  const pieces = [];
  const run = await takeOver(explorer, await open(), (piece) => pieces.push(piece), seek);
  expect(run.tick).toBe(200);
  await new Promise(setImmediate);
  while (run.tick < 350) run.step();

  // The key that the first player held is let go, and the task that was under way is run.
  const result = { x: 100, coins: 8, news: ['fresh'], saved: '7!' };
  for (const file of [run.finish(), Buffer.concat(pieces)]) {
    expect(await verify(walker(), file)).toMatchObject({ status: 'match', ticks: 350, result });
  }
  expect((await verify(walker({ wrongAt: 150 }), run.finish())).tick).toBe(150);
  expect((await play(walker(), run.finish())).markers).toEqual([{ name: 'Taken over', tick: 201 }]);
  expect((await verify(walker(), bytes)).result.x).toBe(300);
});

test('at a divergence it takes over from the tick before, for the game as it now is', async () => {
  const game = walker({ wrongAt: 150 });
  const { explorer, open } = await explore(game);
  await explorer.seek(TICKS);
  const run = await takeOver(explorer, await open(), () => {}, seek);
  expect(run.tick).toBe(149);
  run.step();
  expect(await verify(game, run.finish())).toMatchObject({ status: 'match', ticks: 150 });
});

test('at the end it takes over from before the game heard that it was closing', async () => {
  const game = {
    setup: () => ({ moves: 0, closed: false }),
    update(state, ctx) {
      state.closed ||= ctx.inputs.some(({ type }) => type === 'close');
      if (!state.closed) state.moves++;
    },
    result: ({ moves }) => moves,
  };
  const before = (run, tick) => tick === 10 && run.input({ type: 'close' });
  const { bytes } = await recordTicks(game, 10, { before });
  const open = () => Playback.open(game, bytes, {});
  const explorer = new LookAheadSeeker(await open(), open);
  await explorer.seek(10);
  const run = await takeOver(explorer, await open(), () => {}, seek);
  while (run.tick < 20) run.step();
  expect(await verify(game, run.finish())).toMatchObject({ status: 'match', result: 20 });
});

test('looking ahead finds a divergence, and leaves the viewer as it was', async () => {
  const { explorer } = await explore(walker({ wrongAt: 150 }));
  explorer.playTo(10);
  const { state } = explorer.viewer.simulation;
  while (explorer.lookAhead(5)) await new Promise(setImmediate);
  expect([explorer.divergedTick, explorer.tick, explorer.verdict]).toEqual([150, 10, undefined]);
  expect(explorer.viewer.simulation.state).toBe(state);
  expect(explorer.snapshotCache.before(149).tick).toBeGreaterThan(100);
});

test.each([
  ['its state', { wrongAt: 150 }, 300.5],
  ['a call that was not recorded', { extraCallAt: 150 }, 300],
])('going on unchecked past %s reaches the end, and is no match', async (_, fault, x) => {
  const { explorer } = await explore(walker(fault));
  await explorer.seek(TICKS);
  expect(explorer.tick).toBe(150);
  await explorer.dropChecks();
  for (const tick of [TICKS, 120, TICKS]) {
    await explorer.seek(tick);
    expect(explorer.tick).toBe(tick);
  }
  expect(explorer.viewer.simulation.state.x).toBe(x);
  expect(explorer.verdict).toMatchObject({ status: 'diverged', tick: 150 });
});
