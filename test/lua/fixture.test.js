import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verify } from '../../src/index.ts';
import { ROOT, retick, scratch } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { editHarmlessly, gameOf } from './harness.js';

// If this recording stops matching, so do users' recordings: fix the code, never the fixture.
const FIXTURE = join(ROOT, 'test/fixtures/v1/lua');
const RECORDING = join(FIXTURE, 'game.retick');
const MATCH = {
  status: 'match',
  ticks: 300,
  header: { formatVersion: 1 },
  result: {
    order: '03c2ee5e5249ec72',
    text: '6f8c4d24a56dba64',
    date: 'Sun Mar 31 03:00:03 2024 +0200 1711846803',
  },
};
const [main, keys] = ['main.lua', 'parts/keys.lua'].map((name) =>
  readFileSync(join(FIXTURE, name), 'utf8'),
);

function verifyWith(mainSource) {
  const game = gameOf(mainSource, { name: 'main', files: { 'parts/keys.lua': keys } });
  return verify(game, readFileSync(RECORDING));
}

test('a Lua recording of format version 1 still matches', async () => {
  expect(await verifyWith(main)).toMatchObject(MATCH);
  const faulty = main.replace('tick % 50 == 0', 'tick == 50 or tick == 101');
  expect(await verifyWith(faulty)).toMatchObject({ status: 'diverged', tick: 100 });
});

test('it matches on all four engines, edited, moved and in another zone', async (context) => {
  const engines = ['node', 'chromium', 'firefox', 'webkit'];
  needBrowsers(context, ...engines.slice(1));
  const cwd = scratch({
    'moved here/main.lua': editHarmlessly(main.replaceAll('ghost', 'ghost_local')),
    'moved here/parts/keys.lua': editHarmlessly(
      keys.replace('  local function closure', '--[[edit]] local function closure'),
    ).replace('function keys.make', 'function keys.unused() end function keys.make'),
  });
  const args = ['verify', 'moved here/main.lua', RECORDING, '--engine', engines, '--json'];
  const { json } = await retick(args, { cwd, env: { TZ: 'Asia/Kolkata' } });
  const verdicts = json
    .filter((line) => line.status)
    .toSorted((a, b) => engines.indexOf(a.engine) - engines.indexOf(b.engine));
  expect(verdicts).toMatchObject(engines.map((engine) => ({ ...MATCH, engine })));
});
