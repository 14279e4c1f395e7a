import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createSecureContext, createServer } from 'node:tls';
import { Queue, Worker } from 'bullmq';
import { expect, onTestFinished, test } from 'vitest';
import { retick, scratch, startRetick, until } from '../support/cli.js';
import { need } from '../support/needs.js';
import { recordTicks } from '../support/runs.js';
import probe from './probe.js';
import { startRedis, startWorker } from './redis.js';
import { slowLink } from './slow-link.js';
import { closedPort, PROBE, probeFolder, startVerify, statusesOf } from './support.js';

const QUEUE = 'retick-probe-node';
const KEY = `bull:${QUEUE}:`;

/** A recording of about this size, which no compression makes smaller. */
async function recordingOf(size) {
  const before = (run) =>
    run.input({ type: 'command', name: 'noise', data: randomBytes(5000).toString('base64') });
  return (await recordTicks(probe, size / 5000, { before })).bytes;
}

async function slowUrl({ port }, bitsPerSecond) {
  const link = await slowLink(port, bitsPerSecond);
  onTestFinished(() => void link.close());
  return `redis://127.0.0.1:${link.address().port}`;
}

const keysOf = ({ ask }) => ask('keys', '*').split('\n');

/** Besides BullMQ's settings and its counter, which do not grow. */
function keysThatNeverExpire(redis) {
  return keysOf(redis).filter((key) => !/:(meta|id)$/.test(key) && redis.ask('ttl', key) === '-1');
}

test('on a slow link a sender hears Redis while it uploads, and if it is killed its jobs expire', async (context) => {
  const redis = await startRedis(context, await closedPort());
  const bytes = await recordingOf(155_000);
  const files = Array.from({ length: 40 }, (_, i) => [`${i}.retick`, bytes]);
  const cwd = scratch(Object.fromEntries(files));
  const verify = startVerify(cwd, '.', '--queue', await slowUrl(redis, 2e6));
  const waiting = () => Number(redis.ask('llen', `${KEY}wait`));
  // It knows this from a whole sweep, which must not wait for the last file.
  await until(() => verify.output.stderr.includes('Waiting for a worker') && waiting() > 0);
  expect(waiting()).toBeLessThan(40);

  // First the link delivers what it holds, so that the kill does not cut a job from its lease.
  verify.child.kill('SIGSTOP');
  await until(() => keysThatNeverExpire(redis).length === 0);
  verify.child.kill('SIGKILL');
  // Their time runs out while another sender keeps the list of waiting jobs alive.
  const isJob = (key) => /[\da-f-]{36}/.test(key);
  await until(() => !redis.ask('client', 'list').includes('cmd=eval'));
  for (const key of keysOf(redis).filter(isJob)) redis.ask('expire', key, 0);
  const worker = await startWorker(redis.url);
  await until(() => waiting() === 0 && keysThatNeverExpire(redis).length === 0);
  expect(worker.output).toEqual({ stdout: '', stderr: expect.not.stringContaining('Warning') });
});

test('a worker keeps its lock on a file that takes longer to fetch than a lock lasts', async (context) => {
  const redis = await startRedis(context, await closedPort());
  const cwd = scratch({ 'a.retick': await recordingOf(750_000) });
  const verify = startVerify(cwd, '.', '--queue', redis.url);
  const worker = await startWorker(await slowUrl(redis, 1e6));
  expect(statusesOf(await verify.ended)).toEqual(['a.retick match']);
  expect(worker.output.stderr).not.toContain('Warning');

  const events = redis.ask('xrange', `${KEY}events`, '-', '+');
  expect(events.match(/^(completed|stalled)$/gm)).toEqual(['completed', 'completed']);
  expect(events).not.toContain('inputDigest');
  expect(keysThatNeverExpire(redis)).toEqual([]);
  expect(redis.ask('keys', '*payloads')).toBe('');
});

test('rediss:// reaches a server that picks its certificate by the name', async (context) => {
  const redis = await startRedis(context, await closedPort());
  const { cwd } = await probeFolder({ 'a.retick': {} });
  const request = 'req -x509 -nodes -newkey ed25519 -subj /CN=localhost -keyout key -out cert';
  need(context, spawnSync('openssl', request.split(' '), { cwd }).status === 0, 'openssl');
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name)));
  const SNICallback = (name, reply) =>
    reply(null, name === 'localhost' ? createSecureContext({ key, cert }) : undefined);
  const front = createServer({ SNICallback }, (socket) =>
    pipeline(socket, connect(redis.port, '127.0.0.1'), socket, () => {}),
  );
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void front.close());

  const url = `rediss://localhost:${front.address().port}?family=4`;
  const env = { NODE_EXTRA_CA_CERTS: join(cwd, 'cert') };
  const verify = startRetick(['verify', PROBE, '.', '--json', '--queue', url], { cwd, env });
  await startWorker(url, { env });
  expect(statusesOf(await verify.ended)).toEqual(['a.retick match']);
});

test('a cluster works, whichever of its nodes the URL names', async (context) => {
  const nodes = [];
  for (const slots of [
    [0, 8191],
    [8192, 16_383],
  ]) {
    const bus = await closedPort();
    const settings = ['--cluster-enabled', 'yes', '--cluster-port', bus];
    const node = await startRedis(context, await closedPort(), ...settings);
    node.ask('cluster', 'addslotsrange', ...slots);
    nodes[0]?.ask('cluster', 'meet', '127.0.0.1', node.port, bus);
    nodes.push(node);
  }
  const { cwd } = await probeFolder({ 'a.retick': {}, 'b.retick': {} });
  await until(() => nodes.every(({ ask }) => ask('cluster', 'info').includes('cluster_state:ok')));
  const verify = startVerify(cwd, '.', '--queue', nodes[0].url);
  const worker = await startWorker(nodes[1].url);
  expect(statusesOf(await verify.ended)).toEqual(['a.retick match', 'b.retick match']);
  expect(worker.output.stderr).not.toContain('Warning');
});

test('a Redis that refuses jobs stops a new worker, and gets one warning from a running one', async (context) => {
  const redis = await startRedis(context, await closedPort());
  const { cwd } = await probeFolder({ 'a.retick': {} });
  const worker = await startWorker(redis.url);
  const [, idle] = await until(() => /^id=(\d+).*cmd=bzpopmin/m.exec(redis.ask('client', 'list')));
  redis.ask('config', 'set', 'min-replicas-to-write', 1);
  expect(await retick(['worker', PROBE, '--queue', redis.url])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^retick: Redis at \S+ cannot hold the queue: NOREPLICAS.*\n$/),
  });

  const refusals = () => Number(/NOREPLICAS:count=(\d+)/.exec(redis.ask('info', 'errorstats'))[1]);
  // It asks for a job when its wait ends.
  redis.ask('client', 'unblock', idle);
  await until(() => refusals() > 3);
  expect(refusals()).toBeLessThan(50);
  redis.ask('config', 'set', 'min-replicas-to-write', 0);
  expect(statusesOf(await startVerify(cwd, '.', '--queue', redis.url).ended)).toEqual([
    'a.retick match',
  ]);
  expect(worker.output.stderr.match(/^Warning: \w+/gm)).toEqual(['Warning: NOREPLICAS']);
});

test('a worker serves a sender of retick 0.1, and a worker of 0.1 is named as too old', async (context) => {
  const redis = await startRedis(context, await closedPort());
  const { cwd, files, results } = await probeFolder({ 'a.retick': {} });
  const connection = { host: '127.0.0.1', port: redis.port };
  const old = new Worker(QUEUE, async ({ data }) => Buffer.from(data.recording), { connection });
  const { json } = await startVerify(cwd, '.', '--queue', redis.url).ended;
  await old.close();
  expect(json).toMatchObject([
    { status: 'error', message: expect.stringContaining('older retick') },
  ]);

  await startWorker(redis.url);
  const queue = new Queue(QUEUE, { connection });
  const recording = Buffer.from(files['a.retick']).toString('base64');
  const { id } = await queue.add('verify', { recording, options: {} }, { removeOnComplete: 9 });
  const { verdict } = await until(async () => (await queue.getJob(id)).returnvalue);
  await queue.close();
  expect(verdict).toMatchObject({ status: 'match', result: results['a.retick'] });
});
