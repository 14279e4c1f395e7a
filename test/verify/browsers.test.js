import { expect, test } from 'vitest';
import { scratch, startRetick, until } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { recordTicks } from '../support/runs.js';
import { descendantsOf, statusesOf, survivorsOf } from './support.js';

const SOURCE = `export default {
  setup: () => ({ ticks: 0 }),
  update(state, { params }) {
    if (++state.ticks === 5 && params.hang) for (;;);
  },
};`;
const sound = { setup: () => ({ ticks: 0 }), update: (state) => state.ticks++ };

/** Verifies a good file and then one that hangs, and waits until the browser is up. */
async function hangInChromium(context, ...flags) {
  needBrowsers(context, 'chromium');
  const cwd = scratch({
    'game.js': SOURCE,
    'a.retick': (await recordTicks(sound, 9)).bytes,
    'b.retick': (await recordTicks(sound, 9, { params: { hang: true } })).bytes,
    'c.retick': (await recordTicks(sound, 9)).bytes,
  });
  const args = ['verify', 'game.js', '.', '--json', '-j', 1, '--engine', 'chromium', ...flags];
  const verify = startRetick(args, { cwd });
  await until(() => verify.output.stdout.includes('a.retick'));
  const family = descendantsOf(verify.child.pid);
  expect(family.length).toBeGreaterThan(3);
  return { ...verify, family };
}

const allGone = (family) => until(() => survivorsOf(family).length === 0);

test('a hang in a browser ends that file and that browser, and the next file gets a new one', async (context) => {
  const { ended, family } = await hangInChromium(context, '--tick-timeout', 3);
  expect(statusesOf(await ended)).toEqual([
    'a.retick match',
    'b.retick rejected',
    'c.retick match',
  ]);
  await allGone(family);
});

test('no browser outlives a command that is killed outright', async (context) => {
  const { child, ended, family } = await hangInChromium(context, '--tick-timeout', 1000);
  child.kill('SIGKILL');
  expect(statusesOf(await ended)).toEqual(['a.retick match']);
  await allGone(family);
});
