// A thread beside the one that runs the game. Through the inspector, it can look at that thread's
// stack and unwind it even in the middle of an endless loop, in JavaScript or in WebAssembly.
import { Session } from 'node:inspector/promises';
import { parentPort, workerData } from 'node:worker_threads';

export type HangWatchdogData = { beats: Int32Array; limitMs: number; scriptName: string };

/** The stack at which the game was stopped, and whether that was for memory and not for time. */
export type Stopped = { stack: string; grew: boolean };

const POLL_MS = 100;
// An endless loop that allocates would crash the process before its time is up.
const MAX_GROWTH_BYTES = 2 ** 30;
const WHOLE_STACK = 'Error.stackTraceLimit = 1000; new Error().stack';
// Once unwound, the main thread has nothing to wait for, and might end before it hears why.
const STAY_ALIVE = 'void setTimeout(() => {}, 10_000)';

const { beats, limitMs, scriptName } = workerData as HangWatchdogData;
// Time is counted in polls, so that a machine that slept is not taken for a game that hung.
let last = { beat: -1, polls: 0, bytes: 0 };

/** The main thread may also be busy elsewhere, such as with instrumenting a large library. */
async function stopIfInGame(): Promise<string | undefined> {
  const session = new Session();
  session.connectToMainThread();
  const { result } = await session.post('Runtime.evaluate', { expression: WHOLE_STACK });
  const isInGame = result.value.includes(scriptName);
  if (isInGame) {
    await session.post('Runtime.evaluate', { expression: STAY_ALIVE });
    await session.post('Runtime.terminateExecution');
  }
  session.disconnect();
  return isInGame ? result.value : undefined;
}

let isWatching = true;
// This thread never ends by itself: Node aborts if it does so just after a disconnect.
setInterval(async () => {
  const [beat, bytes] = [Atomics.load(beats, 0), process.memoryUsage.rss()];
  if (beat !== last.beat) last = { beat, polls: 0, bytes };
  const grew = bytes - last.bytes > MAX_GROWTH_BYTES;
  if (!isWatching || (last.polls++ * POLL_MS < limitMs && !grew)) return;
  isWatching = false;
  const stack = await stopIfInGame();
  if (stack) parentPort?.postMessage({ stack, grew } satisfies Stopped);
  else isWatching = true;
}, POLL_MS);
