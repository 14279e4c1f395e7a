// Every engine records, and every engine verifies. The pages forbid generated code and wasm.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { launchBrowser } from '../../src/host/browsers/launch.ts';
import { serve } from '../../src/host/server.ts';
import { needBrowsers } from '../support/needs.js';
import * as player from './games/player.js';

// These import retick, which has to come after the player has kept the native functions.
const { bundleGame } = await import('../../src/host/bundle.ts');
const { loaderFor } = await import('../../src/host/evaluate.ts');

const ZONES = {
  chromium: 'America/New_York',
  firefox: 'Australia/Lord_Howe',
  webkit: 'Asia/Kolkata',
};
const ENGINES = ['node', ...Object.keys(ZONES)];
const GAMES = join(import.meta.dirname, 'games');
const PINNED = JSON.parse(readFileSync(join(import.meta.dirname, '../vectors/math.json'), 'utf8'));

const browsers = {};
let server;

async function pageScript() {
  const parts = [];
  for (const name of ['math', 'ordinary']) {
    const bundle = await bundleGame(join(GAMES, `${name}.js`));
    player.games[name] = loaderFor(bundle);
    const facts = JSON.stringify({ files: bundle.files, lowered: bundle.lowered });
    parts.push(`player.games.${name} = player.bundledLoader(${bundle.code}, {}, ${facts});`);
  }
  const entryPoints = [join(GAMES, 'player.js')];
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
