import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, retick, scratch } from '../support/cli.js';

const cwd = join(ROOT, 'test/fixtures/v1/module');
const FILES = ['crashed.retick', 'cut-short.retick', 'finished.retick'];

test('module recordings of format version 1 still replay', async () => {
  const args = ['verify', 'game.js', ...FILES, '--strict', '--json'];
  const { json } = await retick(args, { cwd, env: { TZ: 'America/Lima' } });
  expect(json.toSorted((a, b) => (a.file < b.file ? -1 : 1))).toMatchObject([
    { status: 'crashed', tick: 100, result: { sum: 2455, hour: [1, 1], inputs: 88 } },
    { status: 'incomplete', tick: 180, result: { sum: 2745, hour: [3, 3], inputs: 137 } },
    { status: 'match', ticks: 200, result: { sum: 2806, hour: [3, 3], inputs: 137 } },
  ]);
});

test('and would notice a change in what they pin', async () => {
  const source = readFileSync(join(cwd, 'game.js'), 'utf8');
  const changed = scratch({ 'game.js': source.replace('vx: -0', 'vx: 0') });
  const { json } = await retick(['verify', join(changed, 'game.js'), FILES[2], '--json'], { cwd });
  expect(json).toMatchObject([{ status: 'diverged', tick: 0 }]);
});

test('version 1 keeps its own hash and `pow`, and version 2 plays the same game otherwise', async () => {
  const cwd = join(ROOT, 'test/fixtures/v1/rules');
  const inputs = `{"tick":3,"type":"keydown","key":"a","code":"KeyA"}
    {"tick":9,"type":"command","data":[1,2]}`;
  const folder = scratch({ 'moves.jsonl': inputs });
  const start = ['--ticks', 70, '--start-time', '2026-01-01T00:00Z'];
  const fresh = join(folder, 'fresh.retick');
  await retick(
    ['record', 'game.js', ...start, '--script', join(folder, 'moves.jsonl'), '-o', fresh],
    { cwd },
  );
  const verdictOf = async (file) =>
    (await retick(['verify', 'game.js', file, '--json'], { cwd })).json[0];
  const same = { status: 'match', inputDigest: '6d625f099b2aa2bb' };
  expect(await verdictOf('run.retick')).toMatchObject({ ...same, result: [178, 4] });
  expect(await verdictOf(fresh)).toMatchObject({ ...same, result: [178, 'NaN'] });
});
