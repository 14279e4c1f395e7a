import { execFile } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build, createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../src/host/browsers/launch.ts';
import { bundleGame } from '../../src/host/bundle.ts';
import { serve } from '../../src/host/server.ts';
import plugin, { retick as namedPlugin } from '../../src/host/vite.ts';
import { readHeader } from '../../src/index.ts';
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
    'src/level.json': '[1, 2]',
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

async function verdictIn(cwd, game = 'src/rules.ts', flags = ['--strict']) {
  const { json, stderr } = await retick(['verify', game, 'played.retick', ...flags, '--json'], {
    cwd,
  });
  expect(json, stderr).toHaveLength(1);
  return json[0];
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

test('without the plug-in it does not, and the verdict says why', async () => {
  const root = project();
  await buildAndPlay(root, []);
  const { status, message, header } = await verdictIn(root, 'src/rules.ts', []);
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
  const browser = await launchBrowser('chromium');
  onTestFinished(() => browser.close());
  await browser.open(`${server.url}index.html`);
  const reach = (tick) =>
    until(() => browser.evaluate(`document.querySelector('canvas').dataset.tick > ${tick}`));
  await reach(60);
  await browser.mouse('click', 600, 150);
  await reach(await browser.evaluate("Number(document.querySelector('canvas').dataset.tick) + 60"));
  await browser.evaluate("document.querySelector('button').click()");
  await until(() => browser.evaluate("!document.querySelector('a').hidden"));
  const bytes = await browser.evaluate(
    "fetch(document.querySelector('a').href).then((r) => r.arrayBuffer()).then((b) => [...new Uint8Array(b)])",
  );
  writeFileSync(join(outDir, 'played.retick'), Uint8Array.from(bytes));
  const verdict = await verdictIn(outDir, join(ROOT, 'examples/physics/game.ts'));
  expect(verdict).toMatchObject({
    status: 'match',
    result: { blasts: 1 },
    header: { lowered: true },
  });
  expect(verdict.header.files).toHaveProperty(['node_modules/matter-js']);
});
