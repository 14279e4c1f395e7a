import { InvalidArgumentError } from 'commander';
import { messageOf } from '../../format/errors.ts';
import type { SourceLocation } from '../../format/source-location.ts';
import { ENGINES, type Engine } from '../../node/browsers/engines.ts';

export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const isWhole = /^\s*(\d[\d_]*|\d{1,3}(,\d{3})+|0x[\da-f]+)\s*$/i.test(text);
    const value = isWhole ? Number(text.replace(/[_,]/g, '')) : -1;
    if (value >= min && value <= max) return value;
    const upTo = max === Number.MAX_SAFE_INTEGER ? 'up' : `to ${max}`;
    throw new InvalidArgumentError(`It must be a whole number from ${min} ${upTo}.`);
  };
}

/** `10%` or `0.1`. */
export function share(text: string): number {
  const [, number, percent] = /^\s*(\d*[.,]?\d+)\s*(%?)\s*$/.exec(text) ?? [];
  const value = Number(number?.replace(',', '.')) / (percent ? 100 : 1);
  if (value > 0 && value <= 1) return value;
  throw new InvalidArgumentError('It must be a share of up to 100%, such as 10% or 0.1.');
}

export function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`It must be JSON, such as '{"level":2}' (${messageOf(error)}).`);
  }
}

const ISO_TIME =
  /^(\d{4}|[+-]\d{6})([-/.])(\d\d?)\2(\d\d?)(?:[t ](\d\d?):(\d\d)(:\d\d(?:\.\d+)?)? ?(z|utc|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** A year-first date. With no offset it is this machine's local time, a bare date too. */
export function isoTime(text: string): number {
  const [, year, , month, day, hour = '0', minute = '00', second = ':00', zone = ''] =
    ISO_TIME.exec(text.trim()) ?? [];
  const two = (digits = ''): string => digits.padStart(2, '0');
  const date = `${year}-${two(month)}-${two(day)}`;
  const offset = /^[zu]/i.test(zone)
    ? 'Z'
    : zone && `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}`;
  const time = Date.parse(`${date}T${two(hour)}:${minute}${second}${offset}`);
  // V8 would turn 30 February into a day in March.
  if (!Number.isNaN(time) && new Date(`${date}T00:00Z`).getUTCDate() === Number(day)) return time;
  throw new InvalidArgumentError(
    'It must be a real date, year first, such as 2026-03-29T00:30:00Z.',
  );
}

export function fileAndLine(text: string): SourceLocation {
  // As retick or an editor prints it, which may add a column.
  const [, file, line] = /^(.+?):(\d+)(?::\d+)?$/.exec(text.trim()) ?? [];
  if (file && Number(line) > 0) return { file, line: Number(line) };
  throw new InvalidArgumentError('It must be a file and a line, such as src/shop.ts:12.');
}

/** Comma-separated words, added to those of an earlier use of the flag. */
export function wordList(text: string, earlier: string[] = []): string[] {
  const words = text.split(',').map((word) => word.trim());
  return [...new Set([...earlier, ...words.filter(Boolean)])];
}

export function engineList(text: string, earlier?: Engine[]): Engine[] {
  const names = wordList(text.toLowerCase(), earlier);
  if (names.length > 0 && names.every((name) => ENGINES.includes(name as Engine))) {
    return names as Engine[];
  }
  throw new InvalidArgumentError(`It must be a list of ${ENGINES.join(', ')}.`);
}

export function oneEngine(text: string): Engine {
  const [engine, ...others] = engineList(text);
  if (others.length === 0) return engine;
  throw new InvalidArgumentError(`It must be one of ${ENGINES.join(', ')}.`);
}

export function aboveZero(unit: string): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (value > 0 && Number.isFinite(value)) return value;
    throw new InvalidArgumentError(`It must be a number of ${unit} above 0.`);
  };
}

export const seconds = aboveZero('seconds');
