// The methods of Date that depend on the time zone, worked out from the recorder's offsets.
import { dateText, fromWallTime, timeText, toWallTime } from '../../portable/calendar.ts';
import type { DeterministicGlobals } from '../deterministic-globals.ts';
import { recallAnswer } from './questions.ts';
import { type Method, replaceInGame } from './replace.ts';

const FIELDS = ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'];

const NativeDate = Date;
const { prototype } = Date;
const { getTime, setTime, toTimeString } = prototype;

export function installLocalTime(): void {
  for (const field of FIELDS) {
    const getUtc: Method = Reflect.get(prototype, `getUTC${field}`);
    const setUtc: Method = Reflect.get(prototype, `setUTC${field}`);
    replaceInGame(prototype, `get${field}`, (runGlobals, date) =>
      getUtc.call(wallOf(date, runGlobals)),
    );
    replaceInGame(prototype, `set${field}`, (runGlobals, date, args) =>
      setFields(date, runGlobals, (wall) => setUtc.apply(wall, args)),
    );
  }
  replaceInGame(prototype, 'getYear', (runGlobals, date) => {
    return wallOf(date, runGlobals).getUTCFullYear() - 1900;
  });
  replaceInGame(prototype, 'setYear', (runGlobals, date, args) => {
    const year = Math.trunc(args[0]);
    const fullYear = year >= 0 && year <= 99 ? 1900 + year : year;
    return setFields(date, runGlobals, (wall) => wall.setUTCFullYear(fullYear));
  });
  replaceInGame(prototype, 'getTimezoneOffset', (runGlobals, date) => {
    const time = getTime.call(date);
    return (time - toWallTime(time, runGlobals)) / 60_000;
  });
  replaceText('toDateString', (_runGlobals, _date, wall) => dateText(wall));
  replaceText('toTimeString', zonedTimeText);
  replaceText('toString', (runGlobals, date, wall) => {
    return `${dateText(wall)} ${zonedTimeText(runGlobals, date, wall)}`;
  });
}

function wallOf(date: Date, runGlobals: DeterministicGlobals): Date {
  return new NativeDate(toWallTime(getTime.call(date), runGlobals));
}

function setFields(
  date: Date,
  runGlobals: DeterministicGlobals,
  set: (wall: Date) => number,
): number {
  return setTime.call(date, fromWallTime(set(wallOf(date, runGlobals)), runGlobals));
}

function replaceText(key: string, text: typeof zonedTimeText): void {
  replaceInGame(prototype, key, (runGlobals, date) => {
    const wall = wallOf(date, runGlobals);
    return Number.isNaN(wall.getTime()) ? 'Invalid Date' : text(runGlobals, date, wall);
  });
}

function zonedTimeText(runGlobals: DeterministicGlobals, date: Date, wall: Date): string {
  const offset = wall.getTime() - getTime.call(date);
  const ask = (): string => toTimeString.call(date).replace(/^\S+ \S+/, '');
  return timeText(wall, offset) + recallAnswer(runGlobals, 'zone name', [offset], ask);
}
