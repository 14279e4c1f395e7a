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
// Beside a browser this process runs no game, but compiles one, which for a whole engine takes this much.
const COMPILER_MB = 1024;
const BROWSER_POLLS = 20;

const { cells, limits, parentPid, inBrowser } = workerData as WatchdogData;
/** Each cell's last value, and how long it has had it. */
const seen = Array.from(cells, (value) => ({ value, ms: 0 }));
const [task, tick, heartbeat] = [seen[Cell.task], seen[Cell.tick], seen[Cell.heartbeat]];
let polledAt = performance.now();
let polls = 0;

function poll(): void {
  const now = performance.now();
  const passed = Math.min(now - polledAt, LONGEST_GAP_MS);
  for (const [index, cell] of seen.entries()) {
    const value = Atomics.load(cells, index);
    cell.ms = value === cell.value ? cell.ms + passed : 0;
    cell.value = value;
  }
  polledAt = now;
  polls++;
}

function brokenLimit(): keyof Limits | undefined {
  const ownMb = limits.maxMemory + (inBrowser ? COMPILER_MB : 0);
  if (process.memoryUsage.rss() > ownMb * 2 ** 20) return 'maxMemory';
  if (task.value === 0) return undefined;
  if (limits.timeout !== undefined && task.ms > limits.timeout * 1000) return 'timeout';
  const allowance = inBrowser && task.value === 1 && tick.value < 0 ? BROWSER_START_MS : 0;
  if (Math.min(task.ms, tick.ms) > limits.tickTimeout * 1000 + allowance) return 'tickTimeout';
  const due = inBrowser && polls % BROWSER_POLLS === 0;
  return due && largestDescendantMb() > limits.maxMemory + BROWSER_MB ? 'maxMemory' : undefined;
}

/** A callback that a game left behind never returns. That is not the next file's fault. */
function isStuckBetweenFiles(): boolean {
  const limitMs = limits.tickTimeout * 1000 + LONGEST_GAP_MS;
  return heartbeat.value > 0 && task.value === 0 && Math.min(task.ms, heartbeat.ms) > limitMs;
}

const timer = setInterval(() => {
  poll();
  const cause = brokenLimit();
  if (!cause && !isStuckBetweenFiles() && process.ppid === parentPid) return;
  clearInterval(timer);
  if (cause) noteEnding({ cause, tick: tick.value });
  // With the game in a browser the main thread is free, and can close it properly.
  if (inBrowser) parentPort?.postMessage('stop');
  else killGroup(process.pid);
}, POLL_MS);
