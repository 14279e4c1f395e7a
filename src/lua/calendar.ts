import { DAY_MS } from '../portable/calendar.ts';

/** C's `struct tm`, with the offset from UTC in seconds. */
export type Tm = Record<(typeof TM_FIELDS)[number], number>;
export const TM_FIELDS = [
  'second',
  'minute',
  'hour',
  'day',
  'month',
  'yearsSince1900',
  'weekday',
  'yearDay',
  'isDst',
  'offset',
] as const;

const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const MONTHS =
  'January February March April May June July August September October November December'.split(
    ' ',
  );
const SHORTHANDS: Record<string, string> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  h: '%b',
  r: '%I:%M:%S %p',
  R: '%H:%M',
  T: '%H:%M:%S',
  x: '%m/%d/%y',
  X: '%H:%M:%S',
};

/** While game logic runs, `Date` answers with the recorder's zone. */
function offsetAt(time: number): number {
  return Math.round(new Date(time).getTimezoneOffset() * -60) * 1000;
}

/** `Date.UTC` would read the years 0 to 99 as 1900 to 1999. */
function midnight(year: number, month: number, day: number): number {
  return new Date(0).setUTCFullYear(year, month, day);
}

/** The zone's offsets in standard time and in daylight saving time, in the year of `time`. */
function seasonsAt(time: number): [standard: number, saving: number] {
  const year = new Date(time).getUTCFullYear();
  const [january, july] = [0, 6].map((month) => offsetAt(midnight(year, month, 1)));
  return [Math.min(january, july), Math.max(january, july)];
}

export function gmtime(time: number): Tm {
  const date = new Date(time);
  const year = date.getUTCFullYear();
  if (Number.isNaN(year)) throw new RangeError('the time is out of range');
  return {
    second: date.getUTCSeconds(),
    minute: date.getUTCMinutes(),
    hour: date.getUTCHours(),
    day: date.getUTCDate(),
    month: date.getUTCMonth(),
    yearsSince1900: year - 1900,
    weekday: date.getUTCDay(),
    yearDay: Math.floor((time - midnight(year, 0, 1)) / DAY_MS),
    isDst: 0,
    offset: 0,
  };
}

export function localtime(time: number): Tm {
  const offset = offsetAt(time);
  const wall = gmtime(time + offset);
  const [standard, saving] = seasonsAt(time);
  return { ...wall, isDst: Number(offset === saving && saving > standard), offset: offset / 1000 };
}

/** Fields may lie outside their ranges. A negative `isDst` leaves it to the zone. */
export function mktime({ second, minute, hour, day, month, yearsSince1900, isDst }: Tm): number {
  const wall =
    midnight(yearsSince1900 + 1900, month, day) + ((hour * 60 + minute) * 60 + second) * 1000;
  const offsets = [offsetAt(wall - DAY_MS), offsetAt(wall + DAY_MS)];
  const fitting = offsets.filter((offset) => offsetAt(wall - offset) === offset);
  const usual = wall - (fitting[0] ?? offsets[0]);
  if (isDst < 0 || localtime(usual).isDst === isDst) return usual;
  const [standard, saving] = seasonsAt(usual);
  return standard === saving ? usual : wall - (isDst ? saving : standard);
}

/** In the "C" locale. Lua has refused any conversion that C99 lacks. */
export function strftime(format: string, tm: Tm): string {
  return format.replace(/%[EO]?(.)/g, (_, letter: string) =>
    letter in SHORTHANDS ? strftime(SHORTHANDS[letter], tm) : convert(letter, tm),
  );
}

function convert(letter: string, tm: Tm): string {
  const pad = (value: number, width = 2): string => String(Math.floor(value)).padStart(width, '0');
  const year = tm.yearsSince1900 + 1900;
  const sinceMonday = (tm.weekday + 6) % 7;
  // An ISO week belongs to the year of its Thursday.
  const thursday = gmtime(midnight(year, tm.month, tm.day + 3 - sinceMonday));
  const minutes = Math.abs(tm.offset) / 60;
  const zone = `${tm.offset < 0 ? '-' : '+'}${pad(minutes / 60)}${pad(minutes % 60)}`;
  const conversions: Record<string, string | number> = {
    a: DAYS[tm.weekday].slice(0, 3),
    A: DAYS[tm.weekday],
    b: MONTHS[tm.month].slice(0, 3),
    B: MONTHS[tm.month],
    C: pad(year / 100),
    d: pad(tm.day),
    e: String(tm.day).padStart(2),
    g: pad(((thursday.yearsSince1900 % 100) + 100) % 100),
    G: thursday.yearsSince1900 + 1900,
    H: pad(tm.hour),
    I: pad(tm.hour % 12 || 12),
    j: pad(tm.yearDay + 1, 3),
    m: pad(tm.month + 1),
    M: pad(tm.minute),
    n: '\n',
    p: tm.hour < 12 ? 'AM' : 'PM',
    S: pad(tm.second),
    t: '\t',
    u: sinceMonday + 1,
    U: pad((tm.yearDay + 7 - tm.weekday) / 7),
    V: pad(thursday.yearDay / 7 + 1),
    w: tm.weekday,
    W: pad((tm.yearDay + 7 - sinceMonday) / 7),
    y: pad(((year % 100) + 100) % 100),
    Y: year,
    z: zone,
    // Engines disagree on the names of zones.
    Z: tm.offset === 0 ? 'UTC' : zone,
    '%': '%',
  };
  return String(conversions[letter]);
}
