import { printable } from '../../../format/text.ts';
import type { DataRate } from '../../../node/inspect/data-rate.ts';
import { count } from '../print.ts';

const LABEL_WIDTH = 11;
const MAX_ROWS = 40;
const LINE_WIDTH = 100;

/** A label and its lines, which are already safe to print. With no lines it says "none". */
export function field(label: string, ...lines: string[]): string[] {
  const shown = lines.length > 0 ? lines : ['none'];
  return shown.map((line, i) => `  ${(i === 0 ? label : '').padEnd(LABEL_WIDTH)}${line}`);
}

/** The first few items of a list of `total`, a line for each. */
export function rows<Item>(
  items: readonly Item[],
  total: number,
  describe: (item: Item) => string,
): string[] {
  const lines = items.slice(0, MAX_ROWS).map(describe);
  const more = total - lines.length;
  return more > 0 ? [...lines, `and ${number(more)} more; see --json or --timeline`] : lines;
}

/** Most frequent first, as many on a line as fit. */
export function countLines(counts: Record<string, number>): string[] {
  const lines: string[] = [];
  for (const [name, amount] of Object.entries(counts).sort(([, a], [, b]) => b - a)) {
    const item = `${number(amount)} ${printable(name, 60)}`;
    const last = lines.pop();
    if (last === undefined) lines.push(item);
    else if (LABEL_WIDTH + last.length + item.length + 5 > LINE_WIDTH) lines.push(`${last},`, item);
    else lines.push(`${last}, ${item}`);
  }
  return lines;
}

export function number(amount: number): string {
  return amount.toLocaleString('en-US');
}

/** Such as `1:05.20` or `2:00:00.00`. */
export function playTime(ms: number): string {
  const hundredths = Math.floor(ms / 10);
  const two = (amount: number): string => String(amount).padStart(2, '0');
  const minutes = Math.floor(hundredths / 6000);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`;
  return `${head}:${two(Math.floor(hundredths / 100) % 60)}.${two(hundredths % 100)}`;
}

/** A tick, and its time if ticks have a fixed length, in columns. */
export function moment(tick: number, ticksPerSecond: number | undefined): string {
  const time = ticksPerSecond ? playTime((tick * 1000) / ticksPerSecond).padStart(10) : '';
  return String(tick).padStart(7) + time;
}

/** `2026-07-20T08:00:00+08:00` as `2026-07-20 08:00:00 UTC+08:00`. */
export function wallTime(iso: string): string {
  return iso.replace(/T(.{8})Z?/, ' $1 UTC');
}

export function sizeLine({ bytes, kbPerMinute }: DataRate): string {
  return (
    count(bytes, 'byte') + (kbPerMinute === null ? '' : `, ${number(kbPerMinute)} KB a minute`)
  );
}

export function markerField(
  { markers, markerCount }: { markers: { tick: number; name: string }[]; markerCount: number },
  ticksPerSecond: number | undefined,
): string[] {
  const describe = ({ tick, name }: (typeof markers)[number]): string => {
    const time = ticksPerSecond ? ` (${playTime((tick * 1000) / ticksPerSecond)})` : '';
    return `"${printable(name, 80)}" at tick ${tick}${time}`;
  };
  return field('Markers', ...rows(markers, markerCount, describe));
}
