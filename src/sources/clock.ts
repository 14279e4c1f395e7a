import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';
import { DAY_MS } from '../portable/calendar.ts';

// Time stands still within a tick, until so many reads show that the game is waiting for it.
// The rule is part of the file format.
const FREE_READS = 2000;
const READS_PER_MS = 100;

/** A moment on the recorder's calendar. */
export type LocalTime = {
  /** Such as 2026. */
  year: number;
  /** 1 to 12. */
  month: number;
  /** 1 to 31. */
  day: number;
  /** 0 to 23. */
  hour: number;
  /** 0 to 59. */
  minute: number;
  /** 0 to 59. */
  second: number;
  /** 0 to 999. */
  millisecond: number;
  /** 0 is Sunday. */
  weekday: number;
  /** Calendar days since 1 January 1970. It goes up by one at each local midnight. */
  dayNumber: number;
  /** Local time minus UTC. */
  offsetMinutes: number;
};

/** The time as the game knows it. It is the same on every replay. */
export interface Clock {
  /** Whole milliseconds since 1970: the start time plus the ticks so far. */
  now(): number;
  /** The recorder's calendar at `time`, or now. */
  local(time?: number): LocalTime;
}

/** Counts the reads of the clock in one tick or task. */
export class ClockReads {
  count = 0;

  /** The milliseconds to add to this read. */
  next(): number {
    return ++this.count > FREE_READS ? (this.count - FREE_READS) / READS_PER_MS : 0;
  }
}

export function localTime(time: number, offsetAt: (time: number) => number): LocalTime {
  if (!(typeof time === 'number' && Math.abs(time) <= 8.6e15)) {
    const rule = 'ctx.clock.local() takes milliseconds since 1970';
    throw new RetickError('usage', `${rule}, not ${show(time)}.`, { argument: 'time' });
  }
  const offset = offsetAt(time);
  const shifted = Math.floor(time) + offset;
  const date = new Date(shifted);
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    millisecond: date.getUTCMilliseconds(),
    weekday: date.getUTCDay(),
    dayNumber: Math.floor(shifted / DAY_MS),
    offsetMinutes: offset / 60_000,
  };
}
