import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { active } from '../../../sources/deterministic-globals.ts';
import { supervisorPipe } from './supervisor.ts';
import type { WatchdogData, WatchdogMessage } from './watchdog.ts';

const BEAT_MS = 100;
/** How `loaderFor` begins the name of a game's script. */
const GAME_SCRIPT = 'retick-game-';

type Supervision = {
  /** Aborted when the supervisor asks for the recording to end. */
  signal: AbortSignal;
  /** Where the game was, if it had to be unwound. Whatever was running it then never settles. */
  unwound: Promise<Error>;
};

/** The child's side of `supervise`. With no supervisor, neither of the two ever happens. */
export function listenToSupervisor(): Supervision {
  const stopping = new AbortController();
  const unwound = new Promise<Error>((resolve) => {
    if (supervisorPipe === undefined) return;
    const beats = new Int32Array(new SharedArrayBuffer(4));
    const workerData: WatchdogData = { pipe: supervisorPipe, beats, scriptName: GAME_SCRIPT };
    const watchdog = new Worker(new URL('./watchdog.js', import.meta.url), { workerData });
    watchdog.on('message', async ({ stack }: WatchdogMessage) => {
      if (stack === undefined) {
        stopping.abort();
        setInterval(() => beats[0]++, BEAT_MS).unref();
        return;
      }
      // Unwinding skipped the `finally` that gives the native globals back.
      active.runGlobals = undefined;
      // The recorder's own timer is overdue, and hands over the last whole ticks.
      await sleep(1);
      resolve(Object.assign(new Error(), { stack }));
    });
    // Node must still notice a `load` that waits for nothing.
    watchdog.unref();
  });
  return { signal: stopping.signal, unwound };
}
