import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { html, reach, workshop } from '../page/support.js';
import { retick, scratch } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { SAFE, scriptOf } from './support.js';

test('each file replays on the build that made it, and builds share what has not changed', async () => {
  const rules = (step) => `export const STEP = ${step};`;
  const cwd = scratch({
    'lib/rules.js': rules(1),
    'game/level.bin': 'x'.repeat(100_000),
    'game/game.js': `import { STEP } from '../lib/rules.js';
      export default { level: './level.bin', setup: () => ({ x: 0 }), update(state) { state.x += STEP; }, result: (state) => state.x };`,
  });
  const run = (command, ...args) => retick([command, 'game/game.js', ...args], { cwd });
  const added = [];
  for (const step of [1, 2, 3, 4]) {
    writeFileSync(join(cwd, 'lib/rules.js'), rules(step));
    await run('record', '--ticks', 10, '-o', `files/${step}.retick`);
    if (step < 3)
      added.push((await run('archive', '--builds', 'kept', '--json')).json[0].addedBytes);
  }
  expect([added[0] > 100_000, added[1] < 20_000]).toEqual([true, true]);
  const { json } = await run('verify', 'files', '--builds', 'kept', '--json');
  expect(json.toSorted((a, b) => a.file.localeCompare(b.file))).toMatchObject([
    { status: 'match', result: 10 },
    { status: 'match', result: 20 },
    { status: 'error', message: expect.stringContaining('is not in kept') },
    { status: 'match', result: 40 },
  ]);
  expect((await run('verify', 'files/1.retick')).code).toBe(1);
  expect((await run('query', 'files/2.retick', 'state.x', '--builds', 'kept')).stdout).toBe(
    'tick 10: 20\n',
  );
  expect((await run('export', 'files/1.retick', '--builds', 'kept', '--json')).json).toMatchObject([
    { assets: ['level.bin'] },
  ]);
});

const pages = workshop();

test("a page's old build is found by the files that the recording used", async (context) => {
  needBrowsers(context, 'chromium');
  pages.write({
    'index.html': html('<script src="js/game.js"></script>'),
    'js/game.js': 'var state = 0; onkeydown = () => { state += 5; };',
  });
  const { file } = await pages.record(async (page) => {
    await page.keyboard.press('a');
    await reach(page, 'state > 0');
  });
  const cwd = scratch();
  await retick(['archive', pages.target.path], { cwd });
  pages.change('js/game.js', '5', '6');
  expect((await pages.verify('chromium', readFileSync(file))).status).toBe('diverged');
  const { json } = await retick(
    ['verify', pages.target.path, file, '--watch', 'state', '--builds', '.retick/builds', '--json'],
    { cwd },
  );
  expect(json).toMatchObject([{ status: 'match', result: 5 }]);
});

test('verify groups a folder of crashes by line and message', async () => {
  const plays = {
    long: { 10: 'q', 20: 'w', 90: 'e' },
    short: { 10: 'q', 20: 'w', 30: 'e' },
    fine: {},
  };
  const cwd = scratch({
    'game.js': SAFE,
    'other.jsonl': '{"tick":4,"type":"keydown","code":"KeyZ","key":"z"}',
  });
  for (const [name, keys] of Object.entries(plays))
    writeFileSync(join(cwd, `${name}.jsonl`), scriptOf(100, keys));
  const record = (name) =>
    retick(['record', 'game.js', '--script', `${name}.jsonl`, '-o', `files/${name}.retick`], {
      cwd,
    });
  await Promise.all([...Object.keys(plays), 'other'].map(record));
  expect((await retick(['verify', 'game.js', 'files'], { cwd })).stderr).toMatch(
    /2 kinds of crash:\n +2 files at game\.js:12: The door fell off.*\n +shortest: files\/short\.retick, 30 ticks\n +1 file at game\.js:10: No click yet\n/,
  );
});
