// A wall time is what a zone's clocks show, as the UTC time that has the same fields.

export type Zone = { offsetAt(time: number): number };

export const DAY_MS = 86_400_000;
const ISO =
  /^(\d{4}-(?:0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01]))(T(?:[01]\d|2[0-3])(?::[0-5]\d){1,2}(?:(?<=:..:..)\.\d{3})?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)?)?$/;

export function toWallTime(time: number, zone: Zone): number {
  return Number.isNaN(time) ? time : time + zone.offsetAt(time);
}

/** Where clocks repeat or skip a time, the offset before the change counts, as in the language. */
export function fromWallTime(wall: number, zone: Zone): number {
  if (Number.isNaN(wall)) return wall;
  const before = zone.offsetAt(wall - DAY_MS);
  if (zone.offsetAt(wall - before) === before) return wall - before;
  const after = zone.offsetAt(wall + DAY_MS);
  return wall - (zone.offsetAt(wall - after) === after ? after : before);
}

/** Reads the one format that the language defines. For any other text, engines differ. */
export function isoTime(
  text: string,
  zone: Zone,
  parse: (text: string) => number,
): number | undefined {
  const [, date, day, time, offset] = ISO.exec(text) ?? [];
  // Some engines take 30 February for 1 March, and some refuse it.
  if (!date || new Date(parse(date)).getUTCDate() !== Number(day)) return undefined;
  return time && !offset ? fromWallTime(parse(`${text}Z`), zone) : parse(text);
}

/** As `toDateString` has it: "Tue Mar 05 2024". */
export function dateText(wall: Date): string {
  const [weekday, day, month] = wall.toUTCString().split(/,? /);
  const year = wall.getUTCFullYear();
  return `${weekday} ${month} ${day} ${year < 0 ? '-' : ''}${padded(Math.abs(year), 4)}`;
}

/** As `toTimeString` has it, but for the zone's name: "09:30:00 GMT+0530". */
export function timeText(wall: Date, offsetMs: number): string {
  const minutes = Math.floor(Math.abs(offsetMs) / 60_000);
  const offset = padded(100 * Math.floor(minutes / 60) + (minutes % 60), 4);
  return `${wall.toUTCString().slice(-12)}${offsetMs < 0 ? '-' : '+'}${offset}`;
}

function padded(value: number, digits: number): string {
  return String(value).padStart(digits, '0');
}
