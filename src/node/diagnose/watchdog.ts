// A thread beside the one that runs the game. It stops a game that hangs or keeps growing.

import { parentPort, workerData } from 'node:worker_threads';
import { unwindIfInGame } from '../scripts/supervision/unwind.ts';

export type HangWatchdogData = { beats: Int32Array; limitMs: number; scriptName: string };

/** The stack at which the game was stopped, and whether that was for memory and not for time. */
export type Stopped = { stack: string; grew: boolean };

const POLL_MS = 100;
// An endless loop that allocates would crash the process before its time is up.
const MAX_GROWTH_BYTES = 2 ** 30;

const { beats, limitMs, scriptName } = workerData as HangWatchdogData;
// Time is counted in polls, so that a machine that slept is not taken for a game that hung.
let last = { beat: -1, polls: 0, bytes: 0 };

let isWatching = true;
// This thread never ends by itself: Node aborts if it does so just after a disconnect.
setInterval(async () => {
  const [beat, bytes] = [Atomics.load(beats, 0), process.memoryUsage.rss()];
  if (beat !== last.beat) last = { beat, polls: 0, bytes };
  const grew = bytes - last.bytes > MAX_GROWTH_BYTES;
  if (!isWatching || (last.polls++ * POLL_MS < limitMs && !grew)) return;
  isWatching = false;
  const stack = await unwindIfInGame(scriptName);
  if (stack) parentPort?.postMessage({ stack, grew } satisfies Stopped);
  else isWatching = true;
}, POLL_MS);
