// The methods of Date that depend on the time zone, worked out from the recorder's offsets.
import { dateText, fromWallTime, timeText, toWallTime } from '../../portable/calendar.ts';
import type { Ambient } from '../deterministic-globals.ts';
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
    replaceInGame(prototype, `get${field}`, (ambient, date) => getUtc.call(wallOf(date, ambient)));
    replaceInGame(prototype, `set${field}`, (ambient, date, args) =>
      setFields(date, ambient, (wall) => setUtc.apply(wall, args)),
    );
  }
  replaceInGame(prototype, 'getYear', (ambient, date) => {
    return wallOf(date, ambient).getUTCFullYear() - 1900;
  });
  replaceInGame(prototype, 'setYear', (ambient, date, args) => {
    const year = Math.trunc(args[0]);
    const fullYear = year >= 0 && year <= 99 ? 1900 + year : year;
    return setFields(date, ambient, (wall) => wall.setUTCFullYear(fullYear));
  });
  replaceInGame(prototype, 'getTimezoneOffset', (ambient, date) => {
    const time = getTime.call(date);
    return (time - toWallTime(time, ambient)) / 60_000;
  });
  replaceText('toDateString', (_ambient, _date, wall) => dateText(wall));
  replaceText('toTimeString', zonedTimeText);
  replaceText('toString', (ambient, date, wall) => {
    return `${dateText(wall)} ${zonedTimeText(ambient, date, wall)}`;
  });
}

function wallOf(date: Date, ambient: Ambient): Date {
  return new NativeDate(toWallTime(getTime.call(date), ambient));
}

function setFields(date: Date, ambient: Ambient, set: (wall: Date) => number): number {
  return setTime.call(date, fromWallTime(set(wallOf(date, ambient)), ambient));
}

function replaceText(key: string, text: typeof zonedTimeText): void {
  replaceInGame(prototype, key, (ambient, date) => {
    const wall = wallOf(date, ambient);
    return Number.isNaN(wall.getTime()) ? 'Invalid Date' : text(ambient, date, wall);
  });
}

function zonedTimeText(ambient: Ambient, date: Date, wall: Date): string {
  const offset = wall.getTime() - getTime.call(date);
  const ask = (): string => toTimeString.call(date).replace(/^\S+ \S+/, '');
  return timeText(wall, offset) + recallAnswer(ambient, 'zone name', [offset], ask);
}
