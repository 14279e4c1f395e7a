import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { play, record, verify } from '../../src/index.ts';
import { decodeSnapshot, encodeSnapshot } from '../../src/run/snapshot-file.ts';
import { retick, scratch } from '../support/cli.js';

class Unit {
  x = Math.random();
  friend = undefined;
  walk() {
    this.x += Math.random() + Date.now() / 1e6;
  }
}
const herd = {
  name: 'herd',
  types: { Unit: { class: Unit } },
  sounds: { step: { durationMs: 500 } },
  setup() {
    const units = [new Unit(), new Unit()];
    [units[0].friend, units[1].friend] = [units[1], units[0]];
    const kinds = {
      big: 2n ** 70n,
      at: new Date(),
      seen: new Set(units),
      cells: new Float32Array(4),
    };
    return { units, byName: new Map([['first', units[0]]]), ...kinds };
  },
  update(state, ctx) {
    state.byName.get('first').friend.walk();
    state.cells[ctx.tick % 4] += state.units[1].x;
    if (ctx.tick % 25 === 0) ctx.audio.play('step');
  },
};
const START = { seed: 5, startTime: 1e6, host: { audio: false } };

function stepTo(run, tick) {
  while (run.tick < tick) run.step();
  return run;
}
const runAt = async (game, tick, options) =>
  stepTo(await record(game, { ...START, ...options }), tick);

test('a run goes on from a snapshot as it would have, and its file starts there', async () => {
  const run = await runAt(herd, 30);
  const late = await record(herd, { from: run.snapshot() });
  expect([late.tick, late.hash()]).toEqual([30, run.hash()]);
  expect(late.state.units[0]).toBeInstanceOf(Unit);
  expect(stepTo(late, 90).hash()).toBe(stepTo(run, 90).hash());
  const file = late.finish();
  expect(await verify(herd, file)).toMatchObject({ status: 'match', ticks: 90, startTick: 30 });

  const update = (state, ctx) => herd.update(state, ctx) ?? (ctx.tick === 60 && state.cells[0]++);
  expect((await verify({ ...herd, update: (...args) => void update(...args) }, file)).status).toBe(
    'diverged',
  );
});

test("a replay's snapshot is as good as the run's", async () => {
  const run = await runAt(herd, 60);
  const played = await play(herd, run.finish());
  await played.seek(20);
  const late = await record(herd, { from: played.snapshot() });
  expect(stepTo(late, 60).hash()).toBe(run.hash());
});

test('a damaged snapshot is refused, wherever it is cut or changed', async () => {
  const bytes = (await runAt(herd, 3)).snapshot();
  for (let at = 0; at < bytes.length; at += 7) {
    for (const from of [bytes.slice(0, at), bytes.with(at, bytes[at] ^ 16)]) {
      await expect(record(herd, { from })).rejects.toMatchObject({ name: 'RetickError' });
    }
  }
});

test.for([
  ['Date', 'Object'],
  ['Object', 'Date'],
  ['Map', 'Set'],
  ['Uint8Array', 'Float64Array'],
])('a snapshot that calls a %s a %s is refused', async ([was, builtIn]) => {
  const game = { setup: () => [new Date(0), { x: 1 }, new Map(), new Uint8Array(8)], update() {} };
  const snapshot = decodeSnapshot((await runAt(game, 1)).snapshot());
  snapshot.copy.parts.find(([, layout]) => layout?.builtIn === was)[1].builtIn = builtIn;
  await expect(record(game, { from: encodeSnapshot(snapshot) })).rejects.toThrow(
    'not of its class',
  );
});

test('a snapshot of another game, with a class that is not named, or too large is refused', async () => {
  const from = (await runAt(herd, 3)).snapshot();
  await expect(record({ ...herd, name: 'chess' }, { from })).rejects.toThrow(/"herd".*"chess"/);
  await expect(record({ ...herd, types: {} }, { from })).rejects.toThrow('Unit');
  const huge = Buffer.concat([from], 40 * 2 ** 20);
  await expect(record(herd, { from: huge })).rejects.toThrow(/MiB|limit/);
});

test.for([
  ['a class that is not named', (state) => (state.things = [1, new Unit()]), 'state.things[1]'],
  ['a closure', (state) => (state.later = { run: () => state }), 'state.later.run'],
])('%s cannot travel, and the error gives its path', async ([, put, path]) => {
  const game = { setup: () => ({}), update: (state) => void put(state) };
  const run = await runAt(game, 1, { onWarning() {} });
  expect(() => run.snapshot()).toThrow(path);
});

test('a rolling window keeps the last minutes, and its file stops growing', async () => {
  const run = await runAt(herd, 3000, { keepMinutes: 0.1 });
  const size = run.bytes().length;
  const file = stepTo(run, 9000).finish();
  const verdict = await verify(herd, file);
  expect(verdict).toMatchObject({ status: 'match', ticks: 9000 });
  expect(9000 - verdict.startTick).toBeGreaterThanOrEqual(360);
  expect(9000 - verdict.startTick).toBeLessThanOrEqual(720);
  expect(file.length).toBeLessThan(size * 1.5);
  expect(run.hash()).toBe((await runAt(herd, 9000)).hash());
});

test('trim cuts a file, which then passes a policy only if that allows a snapshot', async () => {
  const game = `export default {
    setup: () => ({ sum: 0 }),
    update(state, ctx) { state.sum += Math.random() + ctx.tick; },
    result: (state) => state.sum,
  };`;
  const cwd = scratch({ 'game.js': game });
  const run = (...args) => retick(args, { cwd });
  await run('record', 'game.js', '--ticks', 600, '-o', 'a.retick');
  expect((await run('trim', 'game.js', 'a.retick', '--from', 400, '-o', 'b.retick')).stderr).toBe(
    '',
  );
  const verdictOf = async (file, ...flags) =>
    (await run('verify', 'game.js', file, '--json', ...flags)).json[0];
  const { result } = await verdictOf('a.retick');
  expect(await verdictOf('b.retick')).toMatchObject({
    status: 'match',
    startTick: 400,
    ticks: 600,
    result,
  });
  expect((await verdictOf('b.retick', '--allow', 'input')).status).toBe('rejected');
  expect((await verdictOf('b.retick', '--allow', 'snapshot')).status).toBe('match');
  expect((await run('query', 'game.js', 'b.retick', 'state.sum', '--at', 600)).stdout).toContain(
    String(result),
  );

  writeFileSync(join(cwd, 'game.js'), game.replace('+ ctx.tick', '+ Math.min(ctx.tick, 500)'));
  expect((await verdictOf('b.retick')).status).toBe('diverged');
});
