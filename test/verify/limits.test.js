import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { retick, scratch, until } from '../support/cli.js';
import { recordTicks } from '../support/runs.js';
import { probeFolder, startVerify, statusesOf, survivorsOf } from './support.js';

const hangingPid = ({ output }) => until(() => Number(/hanging in (\d+)/.exec(output.stderr)?.[1]));

test('a memory blow-up, process.exit or a crash ends that file alone', async () => {
  const faults = ['none', 'typedArrays', 'objects', 'exit', 'kill', 'none'];
  const { cwd, results } = await probeFolder(
    Object.fromEntries(faults.map((fault, i) => [`${i}.retick`, { fault }])),
  );
  const run = await startVerify(cwd, '.', '--max-memory', 200, '-j', 2).ended;
  const tooLarge = {
    status: 'rejected',
    tick: 5,
    ticks: 4,
    message: expect.stringContaining('200 MB'),
  };
  expect(run.json).toMatchObject([
    { status: 'match', result: results['0.retick'] },
    tooLarge,
    tooLarge,
    { status: 'error', tick: 5, message: expect.stringContaining('process.exit()') },
    { status: 'error', message: expect.stringContaining('SIGKILL') },
    { status: 'match', result: results['5.retick'] },
  ]);
  expect(run.stderr).not.toMatch(/heap|^\s+at /m);
});

test('a hang ends with a verdict, while a recording that is merely long goes on', async () => {
  const { cwd } = await probeFolder(
    { 'hang.retick': { fault: 'spin' }, 'long.retick': { pauseMs: 30 } },
    100,
  );
  const run = await startVerify(cwd, '.', '--tick-timeout', 2, '-j', 2).ended;
  expect(run.json).toMatchObject([
    { status: 'rejected', tick: 5, message: expect.stringMatching(/hung.*2 s/) },
    { status: 'match', ticks: 100 },
  ]);
});

test('a callback that hangs after its file is done costs the next file nothing', async () => {
  const { cwd } = await probeFolder({ 'a.retick': { fault: 'hangLater' }, 'b.retick': {} });
  const run = await startVerify(cwd, '.', '--tick-timeout', 2, '-j', 1).ended;
  expect(run.stderr).toContain('hanging');
  expect(statusesOf(run)).toEqual(['a.retick match', 'b.retick match']);
});

test('--timeout ends the only file, though its ticks keep coming', async () => {
  const { cwd } = await probeFolder({ 'slow.retick': { pauseMs: 30 } }, 1000);
  const run = await startVerify(cwd, 'slow.retick', '--timeout', 0.3).ended;
  expect(run.json).toMatchObject([
    { status: 'rejected', message: expect.stringContaining('0.3 s (--timeout)') },
  ]);
  expect(run.code).toBe(1);
});

test('a load() that never settles is a hang too', async () => {
  const game = { setup: () => ({}), update() {} };
  const cwd = scratch({
    'game.js': 'export default { load: () => new Promise(() => {}), setup: () => 0, update() {} };',
    'a.retick': (await recordTicks(game, 1)).bytes,
  });
  const { json } = await retick(['verify', 'game.js', '.', '--json', '--tick-timeout', 0.3], {
    cwd,
  });
  expect(json).toMatchObject([
    { status: 'rejected', ticks: 0, message: expect.stringContaining('hung') },
  ]);
});

test('a header that inflates to megabytes does not flood the output', async () => {
  const { cwd } = await probeFolder({ 'a.retick': { padding: 'x'.repeat(3_000_000) } });
  const run = await startVerify(cwd, 'a.retick').ended;
  expect(run.json).toMatchObject([{ status: 'match', header: { seed: 1 } }]);
  expect(run.stdout.length).toBeLessThan(2000);
});

test('a file whose process is killed from outside is run again', async () => {
  const { cwd } = await probeFolder({ 'a.retick': { fault: 'hang' } });
  const verify = startVerify(cwd, 'a.retick', '--tick-timeout', 1000);
  const pid = await hangingPid(verify);
  writeFileSync(join(cwd, 'mended'), '');
  process.kill(pid, 'SIGKILL');
  expect(statusesOf(await verify.ended)).toEqual(['a.retick match']);
});

test('an interruption keeps the verdicts so far, fails, and leaves no process', async () => {
  const { cwd } = await probeFolder({ 'a.retick': {}, 'b.retick': { fault: 'hang' } });
  const verify = startVerify(cwd, '.', '-j', 1, '--junit', 'r.xml');
  const pid = await hangingPid(verify);
  verify.child.kill('SIGINT');
  const run = await verify.ended;
  expect(statusesOf(run)).toEqual(['a.retick match']);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('Stopped with 1 of 2') });
  expect(readFileSync(join(cwd, 'r.xml'), 'utf8')).toContain('errors="1"');
  expect(survivorsOf([pid])).toEqual([]);
});

test('a command that is killed outright leaves a failing report, and no hanging process', async () => {
  const { cwd } = await probeFolder({ 'a.retick': { fault: 'hang' } });
  const verify = startVerify(cwd, '.', '--tick-timeout', 1000, '--junit', 'r.xml');
  const pid = await hangingPid(verify);
  expect(survivorsOf([pid])).toEqual([pid]);
  verify.child.kill('SIGKILL');
  await until(() => survivorsOf([pid]).length === 0);
  expect(readFileSync(join(cwd, 'r.xml'), 'utf8')).toContain('errors="1"');
});
