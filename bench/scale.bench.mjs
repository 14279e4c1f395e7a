// How `verify` grows with jobs, ticks, entities and files. SCALE=0.2 makes a short run.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { record, verify } from '../dist/index.js';

const SCALE = Number(process.env.SCALE ?? 1);
const CLI = join(import.meta.dirname, '../dist/cli/main.js');
const SOURCE = `export default {
  name: 'swarm',
  setup: ({ params, random }) => ({
    units: Array.from({ length: params.entities }, (_, id) => ({ id, x: random.float(), y: 0.5, hp: 9 })),
  }),
  update({ units }, { random, inputs }) {
    for (const unit of units) {
      unit.x += random.float() - 0.5;
      unit.y += inputs.length;
    }
  },
  result: ({ units }) => units[0].x,
};`;

const folder = mkdtempSync(join(tmpdir(), 'retick-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const gamePath = join(folder, 'swarm.mjs');
writeFileSync(gamePath, SOURCE);
const { default: game } = await import(pathToFileURL(gamePath));

async function recording(ticks, entities, seed = 1) {
  const run = await record(game, { seed, params: { entities } });
  while (run.tick < ticks) {
    if (run.tick % 12 === 0) run.input({ type: 'keydown', code: 'Space', key: ' ' });
    run.step();
  }
  return run.finish();
}

async function folderOf(name, files, bytesOf) {
  const path = join(folder, name);
  mkdirSync(path);
  for (let i = 0; i < files; i++) writeFileSync(join(path, `${i}.retick`), await bytesOf(i));
  return path;
}

function node(...args) {
  const child = spawn(process.execPath, args.map(String), { stdio: 'ignore' });
  const ended = once(child, 'exit').then(([code]) => {
    if (code !== 0) throw new Error(`node ${args.join(' ')} ended with ${code}.`);
  });
  return Object.assign(ended, { child });
}

/** The best time of each contender, in seconds, from rounds that take turns. */
async function best(rounds, ...contenders) {
  const times = contenders.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < rounds; round++) {
    for (const [i, run] of contenders.entries()) {
      const start = performance.now();
      await run();
      times[i] = Math.min(times[i], (performance.now() - start) / 1000);
    }
  }
  return times;
}

function report(what, [first, second], unit, ratio, target) {
  const figures = `${first.toFixed(2)} and ${second.toFixed(2)} ${unit}`;
  console.log(`${what}: ${figures}, ${ratio.toFixed(2)}x (${target})`);
}

async function jobs() {
  const bytes = await recording(3600, 500);
  const half = Math.ceil(30 * SCALE);
  const halves = [await folderOf('a', half, () => bytes), await folderOf('b', half, () => bytes)];
  const command = (paths, count) => node(CLI, 'verify', gamePath, ...paths, '--jobs', count);
  const [one, two, apart] = await best(
    4,
    () => command(halves, 1),
    () => command(halves, 2),
    () => Promise.all(halves.map((path) => command([path], 1))),
  );
  const what = `${2 * half} files with one job and two`;
  report(what, [one, two], 's', one / two, 'target 1.7x or more');
  report('  one job, and two commands with half each', [one, apart], 's', one / apart, 'the peer');
}

async function growth(what, ...sizes) {
  const replays = [];
  for (const [ticks, entities] of sizes) {
    const bytes = await recording(Math.ceil(ticks * SCALE), entities);
    replays.push(async () => {
      const { status } = await verify(game, bytes);
      if (status !== 'match') throw new Error(`The verdict is ${status}.`);
    });
  }
  const times = await best(3, ...replays);
  report(what, times, 's', times[1] / times[0], 'target 12x or less');
}

/** The highest sum of the resident memory of the command and its children, in megabytes. */
async function peakMemory(files) {
  const path = await folderOf(`memory-${files}`, files, (seed) => recording(60, 20, seed));
  const running = node(CLI, 'verify', gamePath, path, '--jobs', 2, '--json');
  const { child } = running;
  let peak = 0;
  for (; child.exitCode === null && child.signalCode === null; await delay(100)) {
    const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
    const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
    const family = rows.filter(([pid, parent]) => pid === child.pid || parent === child.pid);
    peak = Math.max(peak, family.reduce((sum, [, , kilobytes]) => sum + kilobytes, 0) / 1024);
  }
  await running;
  return peak;
}

async function memory() {
  const files = Math.ceil(1500 * SCALE);
  const peaks = [await peakMemory(files), await peakMemory(10 * files)];
  report(
    `Peak memory for ${files} files and ten times as many`,
    peaks,
    'MB',
    peaks[1] / peaks[0],
    'target: flat',
  );
}

await jobs();
await growth('10,000 ticks and ten times as many', [10_000, 100], [100_000, 100]);
await growth('500 entities and ten times as many', [2000, 500], [2000, 5000]);
await memory();
