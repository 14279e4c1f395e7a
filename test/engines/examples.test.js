import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, ROOT, retick, scratch } from '../support/cli.js';
import { need, needBrowsers } from '../support/needs.js';

const ENGINES = ['node', 'chromium', 'firefox', 'webkit'];
const NEWER_NODE =
  process.env.RETICK_TEST_NODE ??
  join(ROOT, `node_modules/.cache/node24/node_modules/node-linux-${process.arch}/bin/node`);

async function physicsRecording() {
  const clicks = Array.from({ length: 100 }, (_, i) =>
    JSON.stringify({ tick: 99 * (i + 1), type: 'pointerdown', x: 300 + i, y: 400 }),
  );
  const folder = scratch({ 'clicks.jsonl': clicks.join('\n') });
  const [game, file] = ['examples/physics/game.ts', join(folder, 'physics.retick')];
  const script = ['--script', join(folder, 'clicks.jsonl')];
  const { json } = await retick([
    'record',
    game,
    '--ticks',
    10_000,
    '--seed',
    5,
    ...script,
    '-o',
    file,
    '--json',
  ]);
  expect(json[0].result.blasts).toBe(100);
  expect(json[0].result.caught).toBeGreaterThan(5);
  return { game, file, ticks: 10_000, result: json[0].result };
}

async function gardenRecording() {
  const [game, file] = ['examples/garden/game.ts', 'examples/garden/sample.retick'];
  const [{ ticks, result }] = (await retick(['verify', game, file, '--json'])).json;
  expect(ticks).toBeGreaterThan(1000);
  return { game, file, ticks, result };
}

test.for([
  ['the garden', gardenRecording],
  ['10,000 ticks of the physics example', physicsRecording],
])('%s: a match on four engines and on a newer Node', async ([, recording], context) => {
  needBrowsers(context, ...ENGINES.slice(1));
  const { game, file, ticks, result } = await recording();
  const TMPDIR = scratch();
  const args = ['verify', game, file, '--json'];
  const { code, json } = await retick([...args, '--engine', ENGINES], { env: { TMPDIR } });
  expect(json).toMatchObject(ENGINES.map((engine) => ({ engine, status: 'match', ticks, result })));
  expect([code, readdirSync(TMPDIR)]).toEqual([0, []]);

  need(context, existsSync(NEWER_NODE), 'Node 24 (set RETICK_TEST_NODE to it)');
  const runNewer = (...words) => execFileSync(NEWER_NODE, words, { cwd: ROOT, stdio: 'pipe' });
  expect(Number.parseInt(runNewer('-p', 'process.versions.node'), 10)).toBeGreaterThanOrEqual(24);
  expect(JSON.parse(runNewer(CLI, ...args))).toMatchObject({ status: 'match', ticks, result });
});
