import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch, startRetick, until } from '../support/cli.js';
import { need, needBrowsers } from '../support/needs.js';
import { recordTicks } from '../support/runs.js';
import { processesUsing } from './leftovers.js';
import { statusesOf } from './support.js';

const SOURCE = `export default {
  setup: () => ({ ticks: 0 }),
  update(state, { params }) {
    if (++state.ticks === 5 && params.hang && globalThis.document) for (;;);
  },
};`;
const sound = { setup: () => ({ ticks: 0 }), update: (state) => void state.ticks++ };

/** Verifies three files, of which the second hangs a browser, and waits until the browser is up. */
async function hangIn(context, engines, tickTimeout) {
  const browser = engines.at(-1);
  needBrowsers(context, browser);
  need(context, process.platform === 'linux', '/proc');
  const cwd = scratch({
    'game.js': SOURCE,
    'a.retick': (await recordTicks(sound, 9)).bytes,
    'b.retick': (await recordTicks(sound, 9, { params: { hang: true } })).bytes,
    'c.retick': (await recordTicks(sound, 9)).bytes,
  });
  const TMPDIR = scratch();
  const flags = ['--json', '-j', 1, '--engine', engines, '--tick-timeout', tickTimeout];
  const verify = startRetick(['verify', 'game.js', '.', ...flags], { cwd, env: { TMPDIR } });
  await until(() => verify.output.stdout.includes(`"${browser}"`));
  expect(processesUsing(TMPDIR).length).toBeGreaterThan(5);
  return { ...verify, TMPDIR };
}

async function expectNothingLeft(TMPDIR) {
  await until(() => processesUsing(TMPDIR).length === 0);
  expect(readdirSync(TMPDIR)).toEqual([]);
}

test('each engine has its verdicts, and a hang ends one file and its browser, but not the next', async (context) => {
  const { ended, TMPDIR } = await hangIn(context, ['node', 'chromium'], 3);
  expect((await ended).json.map(({ engine, status }) => `${engine} ${status}`)).toEqual([
    ...Array(3).fill('node match'),
    'chromium match',
    'chromium rejected',
    'chromium match',
  ]);
  await expectNothingLeft(TMPDIR);
});

test.for(['chromium', 'firefox', 'webkit'])(
  '%s verifies, and does not outlive a command that is killed outright',
  async (engine, context) => {
    const { child, ended, TMPDIR } = await hangIn(context, [engine], 1000);
    child.kill('SIGKILL');
    expect(statusesOf(await ended)).toEqual(['a.retick match']);
    await expectNothingLeft(TMPDIR);
  },
);
