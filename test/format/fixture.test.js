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
