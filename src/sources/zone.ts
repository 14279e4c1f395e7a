import { damaged } from '../format/errors.ts';
import { DAY_MS } from '../portable/calendar.ts';
import { type DeterministicGlobals, natively } from './deterministic-globals.ts';

/** A time zone to record in. */
export type TimeZone = {
  /** Stored in the header, for people to read. */
  name: string;
  /** Local time minus UTC at that time, in milliseconds. */
  offsetAt(time: number): number;
};

/** One UTC day: its first offset, and when in the day it changes to which other, if it does. */
type DayOffsets = [first: number, changeAt: number, second: number] | [first: number];

export function systemZone(): TimeZone {
  return natively(() => ({
    name: new Intl.DateTimeFormat().resolvedOptions().timeZone ?? '',
    offsetAt(time) {
      // Some engines round getTimezoneOffset() to minutes, but none rounds the fields.
      const date = new Date(time);
      const wall = new Date(0);
      wall.setUTCFullYear(date.getFullYear(), date.getMonth(), date.getDate());
      wall.setUTCHours(date.getHours(), date.getMinutes(), date.getSeconds());
      return wall.getTime() + date.getMilliseconds() - date.getTime() || 0;
    },
  }));
}

/** The recorder's offsets, journaled once for each day that the game asks about. */
export function journaledOffsets(
  recall: DeterministicGlobals['recall'],
  zone: () => TimeZone,
): (time: number) => number {
  const days = new Map<number, DayOffsets>();
  return (time) => {
    const day = Math.floor(time / DAY_MS);
    let offsets = days.get(day);
    if (!offsets) {
      offsets = checked(recall('zone', String(day), () => measureDay(day * DAY_MS, zone())));
      days.set(day, offsets);
    }
    return offsets.length === 3 && time - day * DAY_MS >= offsets[1] ? offsets[2] : offsets[0];
  };
}

function measureDay(start: number, zone: TimeZone): DayOffsets {
  const first = zone.offsetAt(start);
  const second = zone.offsetAt(start + DAY_MS - 1);
  if (first === second) return [first];
  let changeAt = DAY_MS - 1;
  for (let before = 0; changeAt - before > 1; ) {
    const middle = (before + changeAt) >>> 1;
    if (zone.offsetAt(start + middle) === first) before = middle;
    else changeAt = middle;
  }
  return [first, changeAt, second];
}

function checked(offsets: DayOffsets): DayOffsets {
  const fits = (ms: number): boolean => Number.isInteger(ms) && Math.abs(ms) <= DAY_MS;
  if (Array.isArray(offsets) && [1, 3].includes(offsets.length) && offsets.every(fits)) {
    return offsets;
  }
  throw damaged('a time zone offset is malformed');
}
