// A thread beside the one that replays, so that it still runs when the game never returns.
import { parentPort, workerData } from 'node:worker_threads';
import { largestDescendantMb } from './memory.ts';
import { Cell, killGroup, type Limits, noteEnding } from './protocol.ts';

export type WatchdogData = {
  cells: Int32Array;
  limits: Limits;
  parentPid: number;
  inBrowser: boolean;
};

const POLL_MS = 25;
// A longer gap means that the machine slept or the process was stopped, which is not the game's doing.
const LONGEST_GAP_MS = 500;
// A browser needs time to open its first page, and memory of its own.
const BROWSER_START_MS = 15_000;
const BROWSER_MB = 512;
const BROWSER_POLLS = 20;

const { cells, limits, parentPid, inBrowser } = workerData as WatchdogData;
const seen = { task: 0, tick: -1, at: performance.now(), taskMs: 0, tickMs: 0, polls: 0 };

function brokenLimit(): keyof Limits | undefined {
  const task = Atomics.load(cells, Cell.task);
  const tick = Atomics.load(cells, Cell.tick);
  const now = performance.now();
  const passed = Math.min(now - seen.at, LONGEST_GAP_MS);
  seen.taskMs = task === seen.task ? seen.taskMs + passed : 0;
  seen.tickMs = task === seen.task && tick === seen.tick ? seen.tickMs + passed : 0;
  Object.assign(seen, { task, tick, at: now, polls: seen.polls + 1 });

  if (process.memoryUsage.rss() > limits.maxMemory * 2 ** 20) return 'maxMemory';
  if (task === 0) return undefined;
  if (limits.timeout !== undefined && seen.taskMs > limits.timeout * 1000) return 'timeout';
  const allowance = inBrowser && task === 1 && tick < 0 ? BROWSER_START_MS : 0;
  if (seen.tickMs > limits.tickTimeout * 1000 + allowance) return 'tickTimeout';
  const due = inBrowser && seen.polls % BROWSER_POLLS === 0;
  return due && largestDescendantMb() > limits.maxMemory + BROWSER_MB ? 'maxMemory' : undefined;
}

const timer = setInterval(() => {
  const cause = brokenLimit();
  if (!cause && process.ppid === parentPid) return;
  clearInterval(timer);
  if (cause) noteEnding({ cause, tick: seen.tick });
  // With the game in a browser the main thread is free, and can close it properly.
  if (inBrowser) parentPort?.postMessage('stop');
  else killGroup(process.pid);
}, POLL_MS);
