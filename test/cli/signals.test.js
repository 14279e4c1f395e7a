import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CLI, scratch, startRetick, until } from '../support/cli.js';
import { need } from '../support/needs.js';
import { verdictOf } from './in-process.js';

const hangingIn = (wait) => `export default {
  setup: () => ({ n: 0 }),
  update(state, ctx) {
    if (ctx.tick === 100) { console.error('hanging'); ${wait} }
    state.n++;
  },
};`;
const LUA = `function setup() return { n = 0 } end
function update(state)
  if state.n == 99 then print('hanging') while true do end end
  state.n = state.n + 1
end`;

async function interrupted(signal, game, source) {
  const cwd = scratch({ [game]: source });
  const args = ['record', game, '--ticks', 200, '-o', 'a.retick'];
  const { child, output, ended } = startRetick(args, { cwd });
  await until(() => output.stderr.includes('hanging'));
  child.kill(signal);
  // Its output stays open for as long as any of its processes lives.
  const { code, stdout, stderr } = await ended;
  return { code, stdout, stderr, verdict: await verdictOf(cwd, 'a.retick', game) };
}

test.for([
  ['SIGTERM', 'game.js', hangingIn('for (;;);'), '\n  at game.js:4'],
  [
    'SIGINT',
    'game.js',
    hangingIn('Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);'),
    '',
  ],
  ['SIGHUP', 'game.lua', LUA, ''],
])('%s ends a tick of %s that never returns', async ([signal, game, source, place], context) => {
  need(context, process.platform !== 'win32', 'signals');
  const { code, stdout, stderr, verdict } = await interrupted(signal, game, source);
  expect([code, stdout]).toEqual([1, 'Recorded a.retick: 99 ticks\n']);
  expect(stderr).toContain(`The game did not return, and was stopped.${place}`);
  expect(verdict).toMatchObject({ status: 'match', ticks: 99 });
});

test('a kill leaves no process behind, even in such a tick', async () => {
  const { verdict } = await interrupted('SIGKILL', 'game.js', hangingIn('for (;;);'));
  expect(verdict).toMatchObject({ status: 'incomplete', ticks: 60 });
});

test('a script may come through a descriptor of the shell', (context) => {
  need(context, process.platform !== 'win32', 'a shell');
  const cwd = scratch({ 'game.js': hangingIn('') });
  const line = `echo '{"tick":7,"type":"blur"}' | "$@" --script /dev/fd/7 7<&0 </dev/null`;
  const args = ['-c', line, 'sh', process.execPath, CLI, 'record', 'game.js'];
  expect(spawnSync('sh', args, { cwd, encoding: 'utf8' }).stdout).toContain(': 7 ticks');
});
