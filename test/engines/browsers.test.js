import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser, requireBrowser } from '../../src/node/browsers/find.ts';
import { bundleGame } from '../../src/node/build/bundle.ts';
import { loaderFor } from '../../src/node/build/load-bundle.ts';
import { openGame } from '../../src/node/games/open-game.ts';
import { verifyWith } from '../../src/run/verify.ts';
import { scratch } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { recordTicks } from '../support/runs.js';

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
  for (const params of [{}, { drift: 4 }]) {
    files.push((await recordTicks(recorded, 9, { params })).bytes);
  }
  const pieces = [];
  await recordTicks(recorded, 9, {
    params: { crash: 6 },
    onChunk: (piece) => pieces.push(piece),
  }).catch(() => {});
  files.push(Buffer.concat(pieces), Uint8Array.of(1, 2, 3));

  const verdictsOn = async (engine) => {
    const replayer = await (await openGame(join(folder, 'new/game.js'))).startReplayer(engine);
    onTestFinished(() => replayer.close());
    const [verdicts, warnings] = [[], []];
    for (const bytes of files) {
      verdicts.push(
        await verifyWith(replayer, bytes, {}, { onChanged: (each) => warnings.push(each) }),
      );
    }
    verdicts.push(await verifyWith(replayer, files[0], { expect: { startTime: new Date(0) } }));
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
