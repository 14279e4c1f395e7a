import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { scratch, startRetick, until } from '../support/cli.js';
import { need } from '../support/needs.js';
import { PROBE, WITH_FAULTS } from './support.js';

export async function startRedis(context, port, ...settings) {
  need(context, !spawnSync('redis-server', ['--version']).error, 'redis-server');
  const args = ['--port', port, '--bind', '127.0.0.1', '--save', '', ...settings];
  const server = spawn('redis-server', args, { cwd: scratch() });
  onTestFinished(() => void server.kill('SIGKILL'));
  let log = '';
  server.stdout.on('data', (text) => {
    log += text;
  });
  await until(() => {
    if (server.exitCode !== null) throw new Error(log);
    return log.includes('Ready to accept connections');
  });
  const ask = (...words) =>
    execFileSync('redis-cli', ['-p', port, ...words], { encoding: 'utf8' }).trim();
  return { server, port, ask, url: `redis://127.0.0.1:${port}` };
}

export async function startWorker(url, { game = PROBE, env = WITH_FAULTS, flags = [] } = {}) {
  const worker = startRetick(['worker', game, '--queue', url, '-j', 1, '--json', ...flags], {
    env,
  });
  await until(() => {
    if (worker.child.exitCode !== null) throw new Error(worker.output.stderr);
    return worker.output.stderr.includes('Ready');
  });
  return worker;
}
