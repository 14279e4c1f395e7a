import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { retick, scratch, until } from '../support/cli.js';
import { startRedis, startWorker } from './redis.js';
import {
  closedPort,
  descendantsOf,
  PROBE,
  probeFolder,
  startVerify,
  statusesOf,
  survivorsOf,
} from './support.js';

const isHanging = (worker) => worker.output.stderr.includes('hanging');

test('of two workers one is killed in mid-job, and each of 200 files gets exactly one verdict', async (context) => {
  const { url } = await startRedis(context, await closedPort());
  const names = Array.from({ length: 200 }, (_, i) => `${String(i).padStart(3, '0')}.retick`);
  // The first worker hangs on its eleventh file, so it surely holds a job when it is killed.
  const { cwd, results } = await probeFolder(
    Object.fromEntries(names.map((name, i) => [name, i === 10 ? { fault: 'hang' } : {}])),
  );
  const doomed = await startWorker(url, { flags: ['--tick-timeout', 1000] });
  const verify = startVerify(cwd, '.', '--queue', url);
  await until(() => isHanging(doomed));
  const survivor = await startWorker(url, { env: {} });
  const orphans = descendantsOf(doomed.child.pid);
  doomed.child.kill('SIGKILL');

  const run = await verify.ended;
  expect(run.json.map(({ file, status, result }) => [file, status, result])).toEqual(
    names.map((name) => [name, 'match', results[name]]),
  );
  expect(run.code).toBe(0);
  expect(run.stderr).not.toContain('another build');
  survivor.child.kill('SIGTERM');
  const [first, second] = await Promise.all([doomed.ended, survivor.ended]);
  expect([first.json.length, second.json.length, second.code]).toEqual([10, 190, 0]);
  expect(survivorsOf(orphans)).toEqual([]);
});

test('a worker runs its own copy of the game, with the demands of the sender, who is told', async (context) => {
  const { url } = await startRedis(context, await closedPort());
  const { cwd } = await probeFolder({ 'a.retick': {}, 'b.retick': {} });
  const game = join(scratch(), 'elsewhere.js');
  writeFileSync(game, readFileSync(PROBE, 'utf8').replace('int(100)', 'int(7)'));
  const verify = startVerify(cwd, '.', '--queue', url, '--expect', '{"seed":1}');
  await until(() => verify.output.stderr.includes('Waiting for a worker'));
  await startWorker(url, { game });
  const run = await verify.ended;
  expect(statusesOf(run)).toEqual(['a.retick diverged', 'b.retick rejected']);
  expect(run.stderr.match(/Warning: a worker runs another build/g)).toHaveLength(1);
});

test('a batch outlasts a worker that is stopped and a Redis that restarts empty', async (context) => {
  const port = await closedPort();
  const { url, server } = await startRedis(context, port);
  const { cwd } = await probeFolder({ 'a.retick': { fault: 'hang' } });
  const stopped = await startWorker(url, { flags: ['--tick-timeout', 1000] });
  const verify = startVerify(cwd, '.', '--queue', url);
  await until(() => isHanging(stopped));
  stopped.child.kill('SIGINT');
  expect(await stopped.ended).toMatchObject({ code: 0, stdout: '' });
  server.kill('SIGKILL');
  await once(server, 'exit');
  await startRedis(context, port);
  await startWorker(url, { env: {} });
  expect(statusesOf(await verify.ended)).toEqual(['a.retick match']);
});

test.for(['verify', 'worker'])(
  '%s names an unreachable Redis, but not its password',
  async (command) => {
    const { cwd } = await probeFolder({ 'a.retick': {} });
    const port = await closedPort();
    const files = command === 'verify' ? ['.'] : [];
    const run = await retick(
      [command, PROBE, ...files, '--queue', `redis://:hush@127.0.0.1:${port}`],
      { cwd },
    );
    expect(run).toMatchObject({ code: 2, stdout: '' });
    expect(run.stderr).toBe(
      `retick: Cannot reach Redis at 127.0.0.1:${port}: connect ECONNREFUSED 127.0.0.1:${port}.\n`,
    );
  },
);

test('a missing password is named', async (context) => {
  const { url } = await startRedis(context, await closedPort(), '--requirepass', 'hush');
  const run = await retick(['worker', PROBE, '--queue', url]);
  expect(run).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^retick: Cannot reach.*NOAUTH/),
  });
});
