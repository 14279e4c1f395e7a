import type { Worker } from 'bullmq';
import { type Connection, reasonOf } from './redis.ts';

const QUIET_MS = 60_000;
const BACK_OFF_MS = 1000;
const JOB_ID = /[\da-f]{8}-[\da-f-]{27}/g;

/** Tells of each outage and each kind of error once, and has a worker wait after an error. */
export function watchForTrouble(
  { redis, address }: Connection,
  workers: readonly Worker[],
  signal: AbortSignal,
  onTrouble: (message: string) => void,
): void {
  const warn = withoutRepeats(onTrouble);
  let connected = true;
  redis.on('ready', () => {
    connected = true;
  });
  redis.on('close', () => {
    if (!signal.aborted) warn(`Lost Redis at ${address}. Trying until it is back.`);
    connected = false;
  });
  for (const worker of workers) {
    worker.on('error', (error) => {
      if (!connected || signal.aborted) return;
      warn(`${reasonOf(error)}.`);
      if (!worker.isPaused()) backOff(worker);
    });
  }
}

/** BullMQ asks again at once when Redis refuses it a job. Jobs under way go on meanwhile. */
function backOff(worker: Worker): void {
  void worker.pause(true);
  setTimeout(() => worker.resume(), BACK_OFF_MS).unref();
}

/** A message is passed on again only after it has stayed away for a while. */
function withoutRepeats(say: (message: string) => void): (message: string) => void {
  const recent = new Map<string, NodeJS.Timeout>();
  return (message) => {
    const kind = message.replace(JOB_ID, '');
    if (recent.get(kind)?.refresh()) return;
    recent.set(kind, setTimeout(() => recent.delete(kind), QUIET_MS).unref());
    say(message);
  };
}
