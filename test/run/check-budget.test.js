import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { concatBytes } from '../../src/format/bytes.ts';
import { compact } from '../../src/format/compact.ts';
import { RecordingReader } from '../../src/format/recording-reader.ts';
import { play, record, verify } from '../../src/index.ts';
import { retick, scratch } from '../support/cli.js';
import { recordTicks } from '../support/runs.js';

class Load {}

/** On a made-up clock, a check takes 0.1 ms, but 7 ms from tick 100 to 400. A tick lasts 20 ms. */
function gameOf(faultAt) {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  let tick = 0;
  const describe = () => {
    now += tick >= 100 && tick < 400 ? 7 : 0.1;
  };
  return {
    ticksPerSecond: 50,
    types: { Load: { class: Load, describe, save: () => 0, restore: () => new Load() } },
    setup: () => ({ sum: 0, load: new Load() }),
    update(state, ctx) {
      ({ tick } = ctx);
      state.sum += ctx.random.int(9) + (tick === faultAt ? 1 : 0);
    },
    result: ({ sum }) => sum,
  };
}

async function recorded(options) {
  const [said, pieces, intervals] = [[], [], []];
  const { run, bytes } = await recordTicks(gameOf(), 600, {
    checkBudget: 0.1,
    onWarning: (message) => said.push(message),
    onChunk: (piece) => pieces.push(piece),
    before: (run, tick) => void intervals.push([tick, run.checkEvery]),
    ...options,
  });
  return { result: run.result(), bytes, said, pieces: concatBytes(pieces), intervals };
}

test('the interval follows what checks cost, and the file and the user are told', async () => {
  const { bytes, said, intervals } = await recorded();
  const { schedule } = new RecordingReader(bytes);
  expect([50, 300, 599].map((tick) => schedule.intervalAt(tick))).toEqual([1, 5, 1]);
  expect(intervals.filter(([tick, every]) => schedule.intervalAt(tick) !== every)).toEqual([]);
  expect(said).toContain('With a budget of 10% of a tick, the state is now checked every 5 ticks.');
  expect(said.at(-1)).toContain('on every tick again');
});

test.for([{}, { rollback: 8 }, { keepMinutes: 0.12 }])(
  'with %j it matches in each form, and a fault is caught at the next check',
  async (options) => {
    const { bytes, pieces, result } = await recorded(options);
    for (const file of [bytes, pieces, compact(pieces)]) {
      expect(await verify(gameOf(), file)).toMatchObject({ status: 'match', ticks: 600, result });
      expect(await verify(gameOf(302), file)).toMatchObject({ status: 'diverged', tick: 305 });
      expect(await verify(gameOf(552), file)).toMatchObject({ status: 'diverged', tick: 552 });
    }
  },
);

test('a seek lands on checked and unchecked ticks alike', async () => {
  const { bytes } = await recorded();
  const [straight, seeking] = [await play(gameOf(), bytes), await play(gameOf(), bytes)];
  await seeking.seek(600);
  for (const tick of [90, 303, 305, 600]) {
    while (straight.tick < tick) straight.step();
    await seeking.seek(tick);
    expect(seeking.hash()).toBe(straight.hash());
  }
  expect(seeking.verdict.status).toBe('match');
});

test.for([
  [{ checkBudget: 10 }, 'such as 0.1 for 10%'],
  [{ checkBudget: '10%' }, 'such as 0.1 for 10%'],
  [{ checkBudget: 0.1, checkEvery: 2 }, 'cannot go with checkEvery'],
])('%j is refused', async ([options, words]) => {
  await expect(record(gameOf(), options)).rejects.toThrow(words);
});

test('the command takes a budget, inspect shows what it gave, and diagnose finds the line', async () => {
  const source = `export default {
    setup: () => ({ sum: 0 }),
    update(state, ctx) {
      state.sum += ctx.tick;
    },
  };`;
  const cwd = scratch({ 'game.js': source, 'old/game.js': source });
  const run = (...args) => retick(args, { cwd });
  const flags = ['--ticks', 700, '--check-budget', '0.0000001%', '-o', 'a.retick'];
  expect((await run('record', 'game.js', ...flags)).stderr).toContain('a check every 300 ticks');
  expect((await run('inspect', 'a.retick')).stdout).toContain('every 1 to 300 ticks');
  expect((await run('verify', 'game.js', 'a.retick')).stdout).toContain('match');
  writeFileSync(join(cwd, 'game.js'), source.replace('ctx.tick', 'ctx.tick + +(ctx.tick === 350)'));
  const { json } = await run(
    'diagnose',
    'game.js',
    'a.retick',
    '--against',
    'old/game.js',
    '--json',
  );
  expect(json).toMatchObject([{ status: 'diverged', tick: 350 }]);
  expect(JSON.stringify(json[0].findings)).toContain('"line":4');
});
