import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { scratch, startRetick } from '../support/cli.js';
import { recordTicks } from '../support/runs.js';
import probe from './probe.js';

export const PROBE = join(import.meta.dirname, 'probe.js');
export const WITH_FAULTS = { FAULTS: '1' };

/** A folder of recordings of the probe game, from each file's params, and each one's result. */
export async function probeFolder(paramsByFile, ticks = 20) {
  const files = {};
  const results = {};
  let seed = 0;
  for (const [file, params] of Object.entries(paramsByFile)) {
    const { run, bytes } = await recordTicks(probe, ticks, { seed: ++seed, params });
    files[file] = bytes;
    results[file] = run.result();
  }
  return { cwd: scratch(files), files, results };
}

export function startVerify(cwd, ...args) {
  return startRetick(['verify', PROBE, '--json', ...args], { cwd, env: WITH_FAULTS });
}

export function statusesOf({ json }) {
  return json.map(({ file, status }) => `${file} ${status}`);
}

/** A loopback port that was free a moment ago. */
export async function closedPort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function processes() {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' });
  const rows = table.split('\n').map((line) => line.trim().split(/\s+/));
  const alive = rows.filter(([, , state]) => state && !state.startsWith('Z'));
  return alive.map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

/** The ids of all processes below this one, nearest first. */
export function descendantsOf(root) {
  const all = processes();
  const family = [root];
  for (const member of family) {
    family.push(...all.filter(({ parent }) => parent === member).map(({ pid }) => pid));
  }
  return family.slice(1);
}

export function survivorsOf(pids) {
  return processes().flatMap(({ pid }) => (pids.includes(pid) ? pid : []));
}
