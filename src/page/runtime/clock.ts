import { ClockReads } from '../../sources/clock.ts';
import { realDate, realNow } from './natives.ts';
import { runtime } from './runtime.ts';
import { joined, perThread } from './thread.ts';

const clock = perThread('clock', () => {
  const [now, origin] = [realNow, realNow()];
  return {
    elapsed: () => now() - origin,
    lead: 0,
    reads: new ClockReads(),
    tenths: 0,
    waitedMs: 0,
  };
});
/** The start, by this realm's own `performance.now()`. */
const origin = joined ? realNow() - clock.elapsed() : realNow();

/** The real date at which the page's clock stood at zero. */
export function clockStart(): number {
  return realDate() - clock.elapsed() - clock.lead;
}

/** A worker's clock counts from its page's start. */
export function followClock(start: number): void {
  clock.lead += clockStart() - start;
}

/** A time from the browser's clock as a task's stamp. Only frames need less than a millisecond. */
export function stampOf(realTime = realNow(), stepTenths = 10): number {
  return Math.max(0, Math.floor(((realTime - origin + clock.lead) * 10) / stepTenths) * stepTenths);
}

/** The clock never goes back, though a frame's stamp may be older than the task before it. */
export function setClock(stamp: number): void {
  clock.tenths = Math.max(clock.tenths + Math.ceil(clock.waitedMs * 10), stamp);
  clock.waitedMs = 0;
  clock.reads.count = 0;
}

/** Milliseconds since the start. This does not count as a read. */
export function taskTime(): number {
  return clock.tenths / 10 + clock.waitedMs;
}

/** Code takes a time of zero for none, so no realm's clock starts there. */
export const FIRST_STAMP = 1;
let realmStart = 0;

/** A frame's or a worker's `performance.now()` counts from its own start. */
export function startRealmClock(): void {
  realmStart = taskTime() - FIRST_STAMP / 10;
}

export function realmTime(time = taskTime()): number {
  return time - realmStart;
}

export function readClock(): number {
  clock.waitedMs = clock.reads.next();
  const time = taskTime();
  // A game that spins on the clock must really wait, or its time would run ahead of the player's.
  if (clock.waitedMs > 0 && runtime.session.live) while (clock.elapsed() + clock.lead < time);
  return time;
}
