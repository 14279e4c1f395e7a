import { ClockReads } from '../../sources/clock.ts';
import { realNow } from './natives.ts';
import { runtime } from './runtime.ts';

const origin = realNow();
const reads = new ClockReads();
let tenths = 0;
let waitedMs = 0;

/** A time from the browser's clock as a task's stamp. Only frames need less than a millisecond. */
export function stampOf(realTime = realNow(), stepTenths = 10): number {
  return Math.max(0, Math.floor(((realTime - origin) * 10) / stepTenths) * stepTenths);
}

/** The clock never goes back, though a frame's stamp may be older than the task before it. */
export function setClock(stamp: number): void {
  tenths = Math.max(tenths + Math.ceil(waitedMs * 10), stamp);
  waitedMs = 0;
  reads.count = 0;
}

/** Milliseconds since the start. This does not count as a read. */
export function taskTime(): number {
  return tenths / 10 + waitedMs;
}

export function readClock(): number {
  waitedMs = reads.next();
  const time = taskTime();
  // A game that spins on the clock must really wait, or its time would run ahead of the player's.
  if (waitedMs > 0 && runtime.session.live) while (realNow() - origin < time);
  return time;
}
