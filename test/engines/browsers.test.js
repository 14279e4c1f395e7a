import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser, requireBrowser } from '../../src/host/browsers/find.ts';
import { bundleGame } from '../../src/host/bundle.ts';
import { loaderFor } from '../../src/host/evaluate.ts';
import { openVerifier } from '../../src/host/verifier.ts';
import { ROOT, retick, scratch, until } from '../support/cli.js';
import { need, needBrowsers } from '../support/needs.js';
import { recordTicks } from '../support/runs.js';
import { processesUsing } from './leftovers.js';

const machineWith = (platform, env, ...programs) => ({
  platform,
  env,
  home: '/Users/me',
  isProgram: (path) => programs.includes(path),
});

test.each([
  ['firefox', 'linux', { PATH: '/bin:/opt/bin' }, '/opt/bin/firefox-esr'],
  ['chromium', 'linux', { RETICK_CHROMIUM: '/opt/brave' }, '/opt/brave'],
  ['chromium', 'linux', { RETICK_CHROMIUM: 'brave', PATH: '/bin' }, '/bin/brave'],
  ['chromium', 'darwin', {}, '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'],
  ['firefox', 'darwin', {}, '/Users/me/Applications/Firefox.app/Contents/MacOS/firefox'],
  ['webkit', 'darwin', { PATH: '/usr/bin' }, '/usr/bin/safaridriver'],
  ['firefox', 'win32', { PATH: 'C:\\a;D:\\b' }, 'D:\\b\\firefox.exe'],
  ['firefox', 'win32', { ProgramFiles: 'C:\\P' }, 'C:\\P\\Mozilla Firefox\\firefox.exe'],
  [
    'chromium',
    'win32',
    { LOCALAPPDATA: 'C:\\L' },
    'C:\\L\\Google\\Chrome\\Application\\chrome.exe',
  ],
])('%s is found on %s with %j', (engine, platform, env, path) => {
  expect(findBrowser(engine, machineWith(platform, env, path))).toBe(path);
  expect(findBrowser(engine, machineWith(platform, env))).toBeUndefined();
});

test('a setting that names no program is not passed over', () => {
  const machine = machineWith('linux', { RETICK_FIREFOX: '/old', PATH: '/bin' }, '/bin/firefox');
  expect(() => requireBrowser('firefox', machine)).toThrow('RETICK_FIREFOX is "/old"');
});

test('a missing or broken browser gets a message, and the other engines still run', async () => {
  const cwd = scratch({ 'game.js': 'export default { setup: () => ({}), update() {} };' });
  await retick(['record', 'game.js', '--ticks', 3, '-o', 'a.retick'], { cwd });
  const { code, json } = await retick(
    ['verify', 'game.js', 'a.retick', '--engine', 'webkit,firefox,node', '--json'],
    { cwd, env: { PATH: cwd, RETICK_WEBKIT: '', RETICK_FIREFOX: process.execPath } },
  );
  expect([code, ...json.map(({ status }) => status)]).toEqual([2, 'error', 'error', 'match']);
  expect(json[0].message).toMatch(/webkit was not found\..*(install|Install).*RETICK_WEBKIT/);
  expect(json[1].message).toContain('did not start as firefox');
});

test('a verdict from a browser is the one that Node gives', async (context) => {
  needBrowsers(context, 'chromium');
  const source = (fault) => `export default {
    setup: () => ({ x: 2 }),
    update(state, { tick, params }) {
      state.x = state.x ** 0.9 + (params.drift === tick ? ${fault} : 0);
      if (params.crash === tick) throw new Error('out of ' + 2 ** 3);
    },
    result: ({ x }) => ({ x, odd: [-0, NaN, 5n, undefined, '\\ud800', new Map([[1, Int8Array.of(2)]])] }),
  };`;
  const folder = scratch({ 'old/game.js': source(0), 'new/game.js': source(1) });
  const recorded = loaderFor(await bundleGame(join(folder, 'old/game.js')));
  const files = [];
  for (const params of [{}, { drift: 4 }])
    files.push((await recordTicks(recorded, 9, { params })).bytes);
  const pieces = [];
  await recordTicks(recorded, 9, {
    params: { crash: 6 },
    onChunk: (piece) => pieces.push(piece),
  }).catch(() => {});
  files.push(Buffer.concat(pieces), Uint8Array.of(1, 2, 3));

  const verdictsOn = async (engine) => {
    const verifier = await openVerifier(
      { kind: 'module', path: join(folder, 'new/game.js') },
      engine,
    );
    onTestFinished(() => verifier.close());
    const [verdicts, warnings] = [[], []];
    for (const bytes of files)
      verdicts.push(await verifier.verify(bytes, {}, (each) => warnings.push(each)));
    verdicts.push(await verifier.verify(files[0], { expect: { startTime: new Date(0) } }));
    return { verdicts, warnings };
  };
  const { verdicts, warnings } = await verdictsOn('chromium');
  expect(verdicts.map(({ status }) => status)).toEqual([
    'match',
    'diverged',
    'crashed',
    'error',
    'rejected',
  ]);
  expect([verdicts[2].at.line, warnings.length]).toEqual([5, 3]);
  expect({ verdicts, warnings }).toStrictEqual(await verdictsOn('node'));
});

test.for(['chromium', 'firefox', 'webkit'])(
  '%s takes real input, and ends when its owner is killed',
  async (engine, context) => {
    needBrowsers(context, engine);
    need(context, process.platform === 'linux', '/proc');
    const TMPDIR = scratch();
    const launch = pathToFileURL(join(ROOT, 'dist/host/browsers/launch.js'));
    const program = `
      const browser = await (await import(${JSON.stringify(launch)})).launchBrowser('${engine}');
      await browser.open('data:text/html,<body style="height:300px">');
      await browser.evaluate(\`(seen = [], onkeydown = onclick = (e) => seen.push(e.isTrusted && (e.code ?? e.x)))\`);
      await browser.mouse('click', 30, 40);
      for (const key of ['a', 'Enter']) await browser.key('press', key);
      console.log(JSON.stringify(await browser.evaluate('seen')));
      await browser.evaluate('(() => { for (;;); })()');`;
    const owner = spawn(process.execPath, ['--input-type=module', '-e', program], {
      env: { ...process.env, TMPDIR },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    onTestFinished(() => void owner.kill('SIGKILL'));
    expect(JSON.parse((await once(owner.stdout, 'data'))[0])).toEqual([30, 'KeyA', 'Enter']);
    expect(processesUsing(TMPDIR).length).toBeGreaterThan(3);
    owner.kill('SIGKILL');
    await until(() => processesUsing(TMPDIR).length === 0);
    expect(readdirSync(TMPDIR)).toEqual([]);
  },
);
