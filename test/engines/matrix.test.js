// Every engine records, and every engine verifies. The pages forbid generated code and wasm.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { launchBrowser } from '../../src/node/browsers/launch.ts';
import { serve } from '../../src/node/http/server.ts';
import { CLI, ROOT, retick, scratch } from '../support/cli.js';
import { need, needBrowsers } from '../support/needs.js';
import * as player from './games/player.js';

// These import retick, which has to come after the player has kept the native functions.
const { bundleGame } = await import('../../src/node/build/bundle.ts');
const { loaderFor } = await import('../../src/node/build/load-bundle.ts');

const ZONES = {
  chromium: 'America/New_York',
  firefox: 'Australia/Lord_Howe',
  webkit: 'Asia/Kolkata',
};
const ENGINES = ['node', ...Object.keys(ZONES)];
const GAMES = {
  math: join(import.meta.dirname, 'games/math.js'),
  ordinary: join(import.meta.dirname, 'games/ordinary.js'),
  garden: join(ROOT, 'examples/garden/game.ts'),
  physics: join(ROOT, 'examples/physics/game.ts'),
};
const NEWER_NODE =
  process.env.RETICK_TEST_NODE ??
  join(ROOT, `node_modules/.cache/node24/node_modules/node-linux-${process.arch}/bin/node`);
const PINNED = JSON.parse(readFileSync(join(import.meta.dirname, '../vectors/math.json'), 'utf8'));

const browsers = {};
let server;

async function pageScript() {
  const parts = [];
  for (const [name, path] of Object.entries(GAMES)) {
    const bundle = await bundleGame(path);
    player.games[name] = loaderFor(bundle);
    const facts = JSON.stringify({ files: bundle.files, lowered: bundle.lowered });
    parts.push(`player.addToPage('${name}', ${bundle.code}, ${facts});`);
  }
  const entryPoints = [join(import.meta.dirname, 'games/player.js')];
  const built = await build({ entryPoints, bundle: true, globalName: 'player', write: false });
  return built.outputFiles[0].text + parts.join('\n');
}

beforeEach(async (context) => {
  needBrowsers(context, ...Object.keys(ZONES));
  if (server) return;
  const script = await pageScript();
  server = await serve({
    handle({ url, response }) {
      response.setHeader('Content-Security-Policy', "default-src 'self'");
      return url.pathname === '/'
        ? { type: 'text/html', body: '<meta charset="utf-8"><script src="page.js"></script>' }
        : { type: 'text/javascript', body: script };
    },
  });
  for (const [engine, TZ] of Object.entries(ZONES)) {
    browsers[engine] = await launchBrowser(engine, { env: { TZ } });
    await browsers[engine].open(server.url);
  }
});

afterAll(async () => {
  for (const browser of Object.values(browsers)) await browser.close();
  await server?.close();
});

/** After a timer, since a driver's own script is exempt from the page's policy. */
function on(engine, method, ...args) {
  if (engine === 'node') return Reflect.get(player, method)(...args);
  const call = `() => player.${method}(...${JSON.stringify(args)})`;
  return browsers[engine].evaluate(`new Promise((go) => setTimeout(go)).then(${call})`);
}

test('the policy of the pages is in force', async () => {
  expect(await on('chromium', 'abilities')).toEqual({ eval: false, wasm: false });
  expect(await on('firefox', 'abilities')).toEqual({ eval: false, wasm: false });
  expect(await on('webkit', 'abilities')).toMatchObject({ eval: false });
});

test('Math gives the pinned bits on every engine, where the native functions differ', async () => {
  const natives = [];
  for (const engine of ENGINES) {
    const { result } = await on(engine, 'recordGame', 'math', 0);
    expect(result.portable, engine).toEqual(PINNED);
    natives.push(result.native);
  }
  const differing = Object.keys(PINNED).filter((name) =>
    natives.some((each) => each[name] !== natives[0][name]),
  );
  expect(differing).toEqual(expect.arrayContaining(['sin', 'cos', 'pow', 'hypot', '**']));
  expect(differing).not.toContain('sqrt');
});

test.each(ENGINES)('an ordinary game recorded on %s matches on the others', async (recorder) => {
  const { bytes, result } = await on(recorder, 'recordGame', 'ordinary', 3000);
  expect(result.body.damage).toBeGreaterThan(0);
  expect(result.deck).not.toEqual(result.deck.toSorted((a, b) => a - b));
  expect(result.oddments.price).toMatch(/567\.89/);
  for (const engine of ENGINES.filter((each) => each !== recorder)) {
    const verdict = await on(engine, 'verifyGame', 'ordinary', bytes);
    expect(verdict, engine).toMatchObject({ status: 'match', ticks: 3000, result });
  }
});

test.each([
  ['spinning bodies', 'math'],
  ['a deck shuffled by its comparator', 'sort'],
])('with the native built-ins, %s would differ between engines', async (_what, native) => {
  const { bytes } = await on('node', 'recordGame', 'ordinary', 3000, { native });
  expect((await on('node', 'verifyGame', 'ordinary', bytes)).status).toBe('match');
  expect((await on('firefox', 'verifyGame', 'ordinary', bytes)).status).toBe('diverged');
});

async function physicsRecording() {
  const clicks = Array.from({ length: 100 }, (_, i) =>
    JSON.stringify({ tick: 99 * (i + 1), type: 'pointerdown', x: 300 + i, y: 400 }),
  );
  const cwd = scratch({ 'clicks.jsonl': clicks.join('\n') });
  const play = ['--ticks', 10_000, '--seed', 5, '--script', 'clicks.jsonl'];
  const { json } = await retick(['record', GAMES.physics, ...play, '-o', 'a.retick', '--json'], {
    cwd,
  });
  expect(json[0]).toMatchObject({ ticks: 10_000, result: { blasts: 100 } });
  expect(json[0].result.caught).toBeGreaterThan(5);
  return join(cwd, 'a.retick');
}

test.for([
  ['garden', () => join(ROOT, 'examples/garden/sample.retick')],
  ['physics', physicsRecording],
])(
  'the %s example matches on four engines and on a newer Node',
  async ([name, recording], context) => {
    const file = await recording();
    const args = ['verify', GAMES[name], file, '--json'];
    const [{ status, ticks, result }] = (await retick(args)).json;
    const same = { status, ticks, result };
    expect(status).toBe('match');
    expect(ticks).toBeGreaterThan(1000);
    const bytes = [...readFileSync(file)];
    const verdicts = Object.keys(ZONES).map((engine) => on(engine, 'verifyGame', name, bytes));
    expect(await Promise.all(verdicts)).toMatchObject([same, same, same]);

    need(context, existsSync(NEWER_NODE), 'Node 24 (set RETICK_TEST_NODE to it)');
    const newer = async (...words) => (await promisify(execFile)(NEWER_NODE, words)).stdout;
    expect(Number.parseInt(await newer('-p', 'process.versions.node'), 10)).toBeGreaterThanOrEqual(
      24,
    );
    expect(JSON.parse(await newer(CLI, ...args))).toMatchObject(same);
  },
);
