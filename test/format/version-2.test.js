// If one of these fails, so do users' files: fix the code, never the fixture.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RecordingReader } from '../../dist/format/recording-reader.js';
import { record, verify } from '../../dist/index.js';
import { loaderFor } from '../../dist/node/build/load-bundle.js';
import { bundleOf, bytesOf, verdictOf } from '../cli/in-process.js';
import { viteProject } from '../loop/support.js';
import { ROOT, retick, scratch } from '../support/cli.js';
import { chunksOf } from '../support/files.js';
import { needBrowsers } from '../support/needs.js';

const FIXTURES = join(ROOT, 'test/fixtures/v2');
const MODULE = join(FIXTURES, 'module');

/** A copy of the fixtures, with one rule changed in each of the named files. */
function changed(edits, cwd = scratch()) {
  cpSync(FIXTURES, cwd, { recursive: true });
  for (const [name, [from, to]] of Object.entries(edits)) {
    const text = readFileSync(join(cwd, name), 'utf8');
    expect(text).toContain(from);
    writeFileSync(join(cwd, name), text.replace(from, to));
  }
  return cwd;
}

async function outcomes(cwd, ...args) {
  const env = { TZ: 'America/Lima', RETICK_CACHE: join(cwd, 'cache') };
  const { json } = await retick([...args, '--json'], { cwd, env });
  return json.toSorted((a, b) => (a.file < b.file ? -1 : 1));
}

test('the fixtures have every kind of chunk, of coverage and of check', () => {
  const names = readdirSync(FIXTURES, { recursive: true }).filter((name) => /\.retick$/.test(name));
  const files = names.map((name) => bytesOf(FIXTURES, name));
  const kinds = files.flatMap((bytes) => chunksOf(bytes).map(({ kind }) => kind));
  expect(new Set(kinds)).toEqual(new Set([1, 2, 3, 4, 5, 128, 129, 192]));
  const records = files.flatMap((bytes) => [...new RecordingReader(bytes).records()]);
  const namesOf = (wanted) => {
    const entries = records.flatMap(({ entries }) => entries).filter(({ kind }) => kind === wanted);
    return [...new Set(entries.map(({ name }) => name))].sort().join(' ');
  };
  expect(namesOf('coverage')).toBe('code constants options plain privates restart shapes unseen');
  expect(namesOf('assert')).toBe('attributes draws messages random text watch watch.all');
  expect(namesOf('view')).toBe('event field size watched');
  expect(namesOf('realm')).toBe('f1 w1');
});

test.each(
  [
    ['finished', 'match', 200, { orders: 343, sum: 1214, coins: 494 }],
    ['crashed', 'crashed', 130, { orders: 173, sum: 832, coins: 350 }],
    ['cut-short', 'incomplete', 120, { orders: 177, sum: 756 }],
    ['checksum', 'match', 320, { orders: 343, sum: 1967, coins: 815 }, 'checksum.js'],
    ['budget', 'match', 900, { orders: 7812, sum: 5532 }],
    ['rolled-back', 'match', 120, { orders: 177, sum: 756 }],
    ['joined', 'match', 220, { orders: 545, sum: 1346 }],
    ['trimmed', 'match', 200, { orders: 343, sum: 1214 }],
    ['window', 'match', 700, { orders: 4676, sum: 4320 }],
  ].map(([name, status, ticks, result, game]) => ({ name, status, ticks, result, game })),
)(
  "a module game's $name file replays, and notices a changed rule",
  async ({ name, status, ticks, result, game }) => {
    expect(await verdictOf(MODULE, `${name}.retick`, game)).toMatchObject({
      status,
      ticks,
      result: { ...result, hour: 3, best: '12' },
      header: { formatVersion: 2 },
    });
    const faulty = join(changed({ 'module/game.js': ['+= 0.1', '+= 0.11'] }), 'module');
    expect((await verdictOf(faulty, `${name}.retick`, game)).status).toBe('diverged');
  },
);

test.each([
  ['a class', 'new Spark(first)', 'new Mote(first)', 0],
  ['a private field', '#coins += coins', '#coins -= coins', 1],
  ['a hidden key', 'count += roll', 'count -= roll', 1],
  ['what a proxy hides', 'hits++', 'hits--', 1],
  ['an enum member', 'mood: Mood.angry', 'mood: Mood.calm', 40],
  ['a function', 'plan: flee', 'plan: hunt', 40],
])('its hash takes in %s', async (_what, from, to, tick) => {
  const faulty = join(changed({ 'module/game.js': [from, to] }), 'module');
  expect(await verdictOf(faulty, 'finished.retick')).toMatchObject({ status: 'diverged', tick });
});

test('a stored snapshot goes on as the game that it was taken of', async () => {
  const game = loaderFor(await bundleOf(MODULE));
  const host = { zone: { name: 'Berlin', offsetAt: () => 7_200_000 } };
  const run = await record(game, { from: bytesOf(MODULE, 'tick-150.snapshot'), host });
  expect(run.tick).toBe(150);
  while (run.tick < 220) {
    if (run.tick % 50 === 9) run.input({ type: 'command', data: run.tick });
    run.step();
  }
  const { result } = await verdictOf(MODULE, 'joined.retick');
  expect(await verify(game, run.finish())).toMatchObject({ status: 'match', result });
});

test("a Lua game's file replays, and notices a changed rule", async () => {
  expect(await verdictOf(join(FIXTURES, 'lua'), 'game.retick', 'main.lua')).toMatchObject({
    status: 'match',
    result: { keys: 4, order: 809961, wave: 244.73978186437563 },
  });
  const faulty = join(changed({ 'lua/main.lua': ['x, 1.5', 'x, 1.6'] }), 'lua');
  const verdict = await verdictOf(faulty, 'game.retick', 'main.lua');
  expect(verdict).toMatchObject({ status: 'diverged', tick: 1 });
});

test("a module game's archived build still replays its files", async () => {
  const cwd = changed({ 'module/game.js': ['+= 0.1', '+= 0.11'] });
  const args = ['verify', 'module/game.js', 'module/finished.retick', '--builds', 'builds'];
  expect(await outcomes(cwd, ...args)).toMatchObject([{ status: 'match', ticks: 200 }]);
});

test("a page's files replay on its archived build, and notice a changed worker", async (context) => {
  needBrowsers(context, 'chromium');
  const cwd = changed({ 'page/worker.js': ['data * 3', 'data * 4'] });
  const args = ['verify', 'page', 'page', '--watch', 'state', '-j', 1];
  const result = { clicks: 1, name: 'ab', port: '47614', fromWorker: 54, fromFrame: 107 };
  expect(await outcomes(cwd, ...args, '--builds', 'builds')).toMatchObject([
    { status: 'crashed', ticks: 30, result: { ...result, keys: 'ab!' } },
    { status: 'match', ticks: 43, result: { ...result, keys: 'abz' } },
  ]);
  const diverged = { status: 'diverged', message: expect.stringContaining('In the worker') };
  expect(await outcomes(cwd, ...args)).toMatchObject([diverged, diverged]);
});

test.for([
  ['deployed', 'verify', 'index.html', 'match', 'diverged', 3],
  ['vite', 'rerun', 'main.ts', 'passed', 'changed', 7],
])(
  'the %s file passes `%s`, and notices a changed rule',
  async ([site, command, file, good, bad, score], context) => {
    needBrowsers(context, 'chromium');
    const run = (edits) =>
      outcomes(changed(edits, viteProject({})), command, site, `${site}/game.retick`);
    expect(await run({})).toMatchObject([{ status: good, result: { score } }]);
    expect(await run({ [`${site}/${file}`]: ['+= 1 +', '+= 2 +'] })).toMatchObject([
      { status: bad },
    ]);
  },
);
