// A thread beside the one that records. It hears the supervisor even while a tick runs, and can
// unwind that tick through the inspector.
import { Session } from 'node:inspector/promises';
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';

export type WatchdogData = { pipe: number; beats: Int32Array; scriptName: string };

/** With a `stack`, the game has been unwound from there. With none, it is asked to stop. */
export type WatchdogMessage = { stack?: string };

/** How long a tick may go on after the signal. */
const PATIENCE_MS = 1000;
const WHOLE_STACK = 'Error.stackTraceLimit = 1000; new Error().stack';
// Once unwound, the main thread has nothing to wait for, and might end before it hears why.
const STAY_ALIVE = 'void setTimeout(() => {}, 10_000)';

const { pipe, beats, scriptName } = workerData as WatchdogData;

function send(message: WatchdogMessage): void {
  parentPort?.postMessage(message);
}

/** The main thread may also be busy with finishing the file. */
async function unwindIfInGame(): Promise<string | undefined> {
  const session = new Session();
  session.connectToMainThread();
  const { result } = await session.post('Runtime.evaluate', { expression: WHOLE_STACK });
  const isInGame = String(result.value).includes(scriptName);
  if (isInGame) {
    await session.post('Runtime.evaluate', { expression: STAY_ALIVE });
    await session.post('Runtime.terminateExecution');
  }
  session.disconnect();
  return isInGame ? result.value : undefined;
}

async function stop(): Promise<void> {
  send({});
  for (;;) {
    const beat = Atomics.load(beats, 0);
    await sleep(PATIENCE_MS);
    const stack = beat === Atomics.load(beats, 0) && (await unwindIfInGame());
    if (stack) send({ stack });
  }
}

// Whoever killed the supervisor meant the recording.
const die = (): unknown => process.kill(process.pid, 'SIGKILL');
new Socket({ fd: pipe, writable: false }).once('data', stop).on('end', die).on('error', die);
