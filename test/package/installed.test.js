import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchPuppeteer } from '../../dist/node/browsers/puppeteer.js';
import { ROOT, until } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { closedPort } from '../verify/support.js';

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const app = realpathSync(mkdtempSync(join(tmpdir(), 'retick-installed-')));
const installed = join(app, 'node_modules/retick');
const bin = join(installed, manifest.bin.retick);

const run = (program, args, cwd = app) => promisify(execFile)(program, args, { cwd });
const retick = (...args) => run(bin, args).catch((failure) => failure);
const jsonOf = async (...args) => JSON.parse((await retick(...args, '--json')).stdout);

function write(files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(app, name)), { recursive: true });
    writeFileSync(join(app, name), contents);
  }
}

// It needs no network: the declared dependencies, and only those, are linked in from the checkout.
beforeAll(async () => {
  // Packing the checkout itself would rebuild dist/ under the other tests.
  const copy = join(app, 'checkout');
  for (const name of manifest.files.filter((each) => existsSync(join(ROOT, each)))) {
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  write({
    'checkout/package.json': JSON.stringify({ ...manifest, scripts: {} }),
    'package.json': '{ "type": "module" }',
  });
  const tarball = (await run('npm', ['pack', '--silent'], copy)).stdout.trim();
  mkdirSync(installed, { recursive: true });
  await run('tar', ['-xzf', join(copy, tarball), '--strip-components=1'], installed);
  rmSync(copy, { recursive: true });
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(app, 'node_modules', name)), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), join(app, 'node_modules', name));
  }
});
afterAll(() => rmSync(app, { recursive: true, force: true }));

/** The recording matches with the recorded result, and no longer once a rule is changed. */
async function expectExact(game, source, recorded, ...flags) {
  const verify = () => jsonOf('verify', game, recorded.file, ...flags);
  const verdict = await verify();
  expect(verdict).toMatchObject({ status: 'match', ticks: recorded.ticks });
  expect(verdict).not.toHaveProperty('changed');
  expect(verdict.result).toBeGreaterThan(0);
  write({ [game]: source.replace('100', '7') });
  expect((await verify()).status).toBe('diverged');
  return verdict.result;
}

test.for([
  [
    'dice.js',
    `import { defineGame } from 'retick';
    export default defineGame({
      setup: () => ({ sum: 0 }),
      update(state, ctx) { state.sum += Math.sin(ctx.random.int(100)) ** 2; },
      result: (state) => state.sum,
    });`,
  ],
  [
    'dice.lua',
    `function setup() return { sum = 0 } end
    function update(state) state.sum = state.sum + math.random(100) end
    function result(state) return state.sum end`,
  ],
])('the installed package records and verifies %s', async ([game, source]) => {
  write({ [game]: source });
  const recorded = await jsonOf('record', game, '--ticks', '30', '-o', `${game}.retick`);
  expect(await expectExact(game, source, recorded)).toBe(recorded.result);
});

test('the installed package records and verifies a page', async (context) => {
  needBrowsers(context, 'chromium');
  const source = `<!doctype html><p id="sum">0</p><script>
    var total = 0, presses = 0;
    addEventListener('keydown', () => {
      presses++;
      sum.textContent = total += 1 + Math.floor(Math.random() * 100);
    });
  </script>`;
  const game = 'site/index.html';
  write({ [game]: source });
  const flags = ['--watch', 'total'];
  const args = ['record', game, '--no-open', '--port', '0', '--seed', '1', '--json', ...flags];
  const recorder = spawn(bin, args, { cwd: app });
  onTestFinished(() => void recorder.kill('SIGKILL'));
  let output = '';
  recorder.stdout.on('data', (text) => {
    output += text;
  });
  const closed = once(recorder, 'close');
  const browser = await launchPuppeteer('chromium');
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(await until(() => /http:[^"]+/.exec(output)?.[0]));
  for (let press = 0; press < 5; press++) await page.keyboard.press('a');
  await until(() => page.evaluate('presses === 5'));
  const total = await page.evaluate('total');
  recorder.kill('SIGINT');
  await closed;
  await browser.close();
  const recorded = JSON.parse(output.trim().split('\n').at(-1));
  expect(await expectExact(game, source, recorded, ...flags)).toBe(total);
});

test('every entry point is packed, and loads in Node unless it is for a page', async () => {
  const targets = Object.values(manifest.exports).flatMap((each) =>
    typeof each === 'string' ? each : Object.values(each),
  );
  expect(targets.filter((path) => !existsSync(join(installed, path)))).toEqual([]);
  write({
    'load.js': `for (const name of ['retick', 'retick/dmo', 'retick/lua', 'retick/vite']) {
      console.log(Object.keys(await import(name)).length > 0);
    }`,
  });
  expect((await run(process.execPath, ['load.js'])).stdout).toBe('true\n'.repeat(4));
});

test.for(['nodenext', 'preserve'])('its types resolve with module %s, and bite', async (module) => {
  write({
    'typed.ts': `import { defineGame, record, RetickError, type Place, type Verdict, verify } from 'retick';
      import { readDmo } from 'retick/dmo';
      import { luaGame } from 'retick/lua';
      import type { PageRecording } from 'retick/page';
      const game = defineGame({ setup: () => ({ score: 0 }), update(state) { state.score++; } });
      const run = await record(game);
      export const verdict: Verdict = await verify(game, run.finish(), { allow: [] });
      export const page: PageRecording = retick;
      export const loose: [number?, string?, Place?] = [verdict.tick, verdict.message, verdict.at];
      export const made: Verdict[] = [{ status: 'match', ticks: 1 }, { ...verdict, engine: 'node' }];
      export const tick: number = verdict.status === 'diverged' ? verdict.tick : 0;
      // @ts-expect-error
      export const unsure: number = verdict.status === 'match' ? verdict.tick : 0;
      export function portOf(error: unknown): number {
        if (!(error instanceof RetickError)) return 0;
        // @ts-expect-error
        error.port;
        return error.code === 'port' ? error.port : 0;
      }
      // @ts-expect-error
      run.state.scor;
      // @ts-expect-error
      readDmo('not bytes');
      // @ts-expect-error
      luaGame({});`,
    'tsconfig.json': JSON.stringify({
      compilerOptions: { module, target: 'es2022', strict: true, noEmit: true, types: [] },
      files: ['typed.ts'],
    }),
  });
  const checked = await run(join(ROOT, 'node_modules/.bin/tsc'), []).catch((failure) => failure);
  expect(checked.stdout).toBe('');
  expect(checked).not.toBeInstanceOf(Error);
});

const ofFirstRelease = (name) =>
  readFileSync(join(ROOT, 'test/vectors/first-release', name), 'utf8');

test('a program of the first release compiles, and prints what it did then', async () => {
  const compilerOptions = { module: 'nodenext', target: 'es2022', strict: true, types: [] };
  write({
    'first/program.ts': ofFirstRelease('program.ts'),
    'first/tsconfig.json': JSON.stringify({ compilerOptions }),
  });
  await run(join(ROOT, 'node_modules/.bin/tsc'), ['-p', 'first']);
  const { stdout } = await run(process.execPath, ['first/program.js']);
  expect(JSON.parse(stdout)).toEqual(JSON.parse(ofFirstRelease('output.json')));
});

test('each command of the first release has the flags that it had', async () => {
  for (const [command, flags] of Object.entries(JSON.parse(ofFirstRelease('flags.json')))) {
    const { stdout } = await retick(command, '--help');
    expect(flags.filter((flag) => !stdout.includes(`  ${flag}  `))).toEqual([]);
  }
});

test('without the optional packages, --queue says what to install', async () => {
  write({ 'idle.js': 'export default { setup: () => 0, update() {} };' });
  const url = `redis://127.0.0.1:${await closedPort()}`;
  const { code, stderr } = await retick('worker', 'idle.js', '--queue', url);
  expect([code, stderr]).toEqual([2, expect.stringContaining('npm install bullmq ioredis')]);
});
