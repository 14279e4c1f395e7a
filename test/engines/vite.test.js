import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build, createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { readHeader, verify } from '../../src/index.ts';
import { launchPuppeteer } from '../../src/node/browsers/puppeteer.ts';
import { bundleGame } from '../../src/node/build/bundle.ts';
import { loaderFor } from '../../src/node/build/load-bundle.ts';
import { serve } from '../../src/node/http/server.ts';
import plugin, { retick as namedPlugin } from '../../src/node/vite/plugin.ts';
import { gameSource, SEEN } from '../state/styles.js';
import { ROOT, retick, scratch, until } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { recordTicks } from '../support/runs.js';

const runNode = (cwd, ...args) => promisify(execFile)(process.execPath, args, { cwd });

/** A project whose host imports part of the game first, and whose packages use `**`. */
function project(files) {
  const folder = scratch({
    'package.json': '{ "type": "module" }',
    'node_modules/modern/package.json': '{ "type": "module", "exports": "./index.js" }',
    'node_modules/modern/index.js': `const { cbrt } = Math;
      export const ease = (x) => cbrt(x) + x ** -5;`,
    'node_modules/classic/package.json': '{}',
    'node_modules/classic/index.js': 'module.exports = require("./inner.js");',
    'node_modules/classic/inner.js': 'exports.fall = function (x) { x **= -5; return x; };',
    'src/tables.ts': `export const SINES = Array.from({ length: 500 }, (_, i) => Math.hypot(i, 0.1));
      export const FOLDED = [10 ** -5, Math.pow(1.1, 2.7), Math.cbrt(5), Math.hypot(0.1, 0.3)];`,
    'src/level.json': '\ufeff[1,\r\n2]',
    'src/rules.ts': `import classic from 'classic';
      import { ease } from 'modern';
      import { defineGame } from 'retick';
      import level from './level.json?raw';
      import { FOLDED, SINES } from './tables.ts';
      import.meta.hot?.accept();
      const title = import.meta.env.VITE_TITLE ?? import.meta.env.BASE_URL;
      export default defineGame({
        setup: () => ({ SINES, FOLDED, level, title, powers: [] as unknown[] }),
        update(state, { tick }) {
          const big = BigInt(tick);
          state.powers = [tick ** -5, Math.pow(tick, -5), ease(tick), classic.fall(tick), big ** big];
        },
      });`,
    'src/main.ts': `import './tables.ts';
      import { writeFileSync } from 'node:fs';
      import { record } from 'retick';
      import game from './rules.ts';
      const run = await record(game);
      while (run.tick < 50) run.step();
      writeFileSync('played.retick', run.finish());`,
    ...files,
  });
  symlinkSync(ROOT, join(folder, 'node_modules/retick'));
  return folder;
}

/** With the game as the command builds it. */
async function verdictIn(root, strict = true) {
  const loader = loaderFor(await bundleGame(join(root, 'src/rules.ts')));
  return verify(loader, readFileSync(join(root, 'played.retick')), { strict });
}

/** Builds a script for Node, with the minifier and the packages of a build for browsers. */
async function buildAndPlay(root, plugins) {
  const rollupOptions = {
    input: 'src/main.ts',
    external: ['node:fs'],
    output: { entryFileNames: 'main.js' },
  };
  await build({ root, plugins, logLevel: 'silent', build: { rollupOptions, sourcemap: true } });
  await runNode(root, 'dist/main.js');
}

test('a minified build agrees with the command, constants of module code included', async () => {
  const root = project();
  await buildAndPlay(root, [plugin()]);
  const { status, ticks, header } = await verdictIn(root);
  expect([status, ticks, header.lowered]).toEqual(['match', 50, true]);
  expect(Object.keys(header.files)).toEqual([
    'level.json',
    'node_modules/classic',
    'node_modules/modern',
    'rules.ts',
    'tables.ts',
  ]);
  expect(namedPlugin).toBe(plugin);
});

test('classes, enums and #private fields count the same in a minified build', async () => {
  const styles = Object.values(SEEN);
  const root = project({
    'src/rules.ts': `import { defineGame } from 'retick';
    ${gameSource(styles).replace('export default', 'const game =')}
    export default defineGame(game);`,
  });
  await buildAndPlay(root, [plugin()]);
  const loader = loaderFor(await bundleGame(join(root, 'src/rules.ts')));
  const bytes = readFileSync(join(root, 'played.retick'));
  const verdict = await verify(loader, bytes);
  expect([verdict.status, verdict.ticks, verdict.findings]).toEqual(['match', 50, undefined]);
  const local = { part: styles.indexOf(SEEN['#private fields']), tick: 20 };
  expect((await verify(loader, bytes, { local })).status).toBe('diverged');
});

test('without the plug-in it does not, and the verdict says why', async () => {
  const root = project();
  await buildAndPlay(root, []);
  const { status, message, header } = await verdictIn(root, false);
  expect([status, header.lowered]).toEqual(['diverged', false]);
  expect(message).toMatch(/\*\*.*retick\/vite/);
});

test('a game recorded under vitest agrees with the command', async () => {
  const root = project({
    'vite.config.js': "import retick from 'retick/vite'; export default { plugins: [retick()] };",
    'play.test.js': "test('plays', () => import('./src/main.ts'));",
  });
  await runNode(
    root,
    join(ROOT, 'node_modules/vitest/vitest.mjs'),
    'run',
    '--globals',
    '--testTimeout=0',
  );
  const { status, header } = await verdictIn(root);
  expect([status, header.lowered, 'rules.ts' in header.files]).toEqual(['match', true, true]);
});

async function devServer(root, options) {
  const server = await createServer({
    root,
    plugins: [plugin(options)],
    logLevel: 'silent',
    server: { middlewareMode: true, ws: false, watch: null },
    optimizeDeps: { noDiscovery: true },
  });
  onTestFinished(() => server.close());
  return server;
}

const BODY = '{ setup: () => ({}), update() {} }';

test.each([
  ['frozen', { 'a.js': `export default Object.freeze(${BODY});` }],
  ['a module', { 'a.js': 'export const setup = () => ({});\nexport function update() {}' }],
  ['a plain object', { 'a.js': `export default ${BODY} // no semicolon` }],
  ['a name', { 'a.js': `#!/usr/bin/env node\nconst a = ${BODY}; export { a as default };` }],
  [
    'a re-export',
    { 'game.js': "export { b as default } from './b.js';", 'b.js': `export const b = ${BODY};` },
  ],
  [
    'a named file',
    {
      'a.js': "import { b } from './b.js'; export default (b);",
      'b.js': `export const b = ${BODY};`,
    },
    { games: ['a.js'] },
  ],
])('a game that is %s gets the fingerprints of the command', async (_form, files, options) => {
  const root = scratch(files);
  const path = join(root, Object.keys(files)[0]);
  const loaded = await (await devServer(root, options)).ssrLoadModule(path);
  const header = readHeader((await recordTicks(() => loaded, 1)).bytes);
  expect([header.files, header.lowered]).toEqual([(await bundleGame(path)).files, true]);
});

test("the dev server's fingerprints follow an edit to any of the game's files", async () => {
  const root = scratch({ 'game.js': `import './part.js'; export default ${BODY};`, 'part.js': '' });
  const server = await devServer(root);
  const served = async () => (await server.transformRequest('/game.js')).code;
  const before = await served();
  writeFileSync(join(root, 'part.js'), 'export const speed = 2;');
  const edited = (await bundleGame(join(root, 'game.js'))).files['part.js'];
  expect(before).not.toContain(edited);
  server.watcher.emit('change', join(root, 'part.js'));
  await until(async () => (await served()).includes(edited));
});

test('a production build of the physics example records in a browser and verifies', async (context) => {
  needBrowsers(context, 'chromium');
  const outDir = scratch();
  await build({ root: join(ROOT, 'examples/physics'), logLevel: 'silent', build: { outDir } });
  const server = await serve({ root: outDir, handle: () => undefined });
  onTestFinished(() => server.close());
  const browser = await launchPuppeteer('chromium');
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${server.url}index.html`);
  const tickNow = () => page.$eval('canvas', ({ dataset }) => Number(dataset.tick));
  const reach = (tick) => until(async () => (await tickNow()) > tick);
  await reach(60);
  await page.mouse.click(400, 150);
  await reach((await tickNow()) + 60);
  await page.$eval('button', (button) => button.click());
  await until(() => page.$eval('a', ({ hidden }) => !hidden));
  const bytes = await page.$eval('a', async ({ href }) => [
    ...new Uint8Array(await (await fetch(href)).arrayBuffer()),
  ]);
  const file = join(outDir, 'played.retick');
  writeFileSync(file, Uint8Array.from(bytes));
  const [verdict] = (
    await retick(['verify', 'examples/physics/game.ts', file, '--strict', '--json'])
  ).json;
  expect(verdict).toMatchObject({
    status: 'match',
    result: { blasts: 1 },
    header: { lowered: true },
  });
  expect(verdict.header.files).toHaveProperty(['node_modules/matter-js']);
});
