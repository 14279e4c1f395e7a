// A thread beside the one that records. It hears the supervisor even while a tick runs, and can
// unwind that tick through the inspector.

import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { unwindIfInGame } from './unwind.ts';

export type WatchdogData = { pipe: number; beats: Int32Array; scriptName: string };

/** With a `stack`, the game has been unwound from there. With none, it is asked to stop. */
export type WatchdogMessage = { stack?: string };

/** How long a tick may go on after the signal. */
const GRACE_MS = 1000;

const { pipe, beats, scriptName } = workerData as WatchdogData;

function send(message: WatchdogMessage): void {
  parentPort?.postMessage(message);
}

async function stop(): Promise<void> {
  send({});
  for (;;) {
    const beat = Atomics.load(beats, 0);
    await sleep(GRACE_MS);
    const stack = beat === Atomics.load(beats, 0) && (await unwindIfInGame(scriptName));
    if (stack) send({ stack });
  }
}

// Whoever killed the supervisor meant the recording.
const die = (): unknown => process.kill(process.pid, 'SIGKILL');
new Socket({ fd: pipe, writable: false }).once('data', stop).on('end', die).on('error', die);
