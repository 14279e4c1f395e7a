import { ByteReader, ByteWriter } from './bytes.ts';
import { ChunkKind, readChunks, versionOf } from './container.ts';
import { damaged, RetickError } from './errors.ts';
import { checkLimit } from './limits.ts';
import { readPacked, unpack, writePacked } from './packing.ts';
import { decodeValue, encodeValue, isPlainObject } from './values.ts';

/** What a recording says about itself. Like the rest of the file, anyone can forge it. */
export type Header = {
  /** The version of the file format. */
  formatVersion: number;
  /** `page` for an unmodified web page. A Lua game is a `module`. */
  kind: 'module' | 'page';
  /** The game's `name`. */
  name: string;
  /** The game's `version`, or an empty string. */
  version: string;
  /** What every random number follows from: 0 to 2^32 - 1. */
  seed: number;
  /** Milliseconds since 1970, UTC. */
  startTime: number;
  /** The name of the recorder's time zone, for people to read. */
  zone: string;
  /** The recorder's local time minus UTC at the start. */
  zoneOffsetMinutes: number;
  /** It means nothing for a page, whose ticks have no fixed length. */
  ticksPerSecond: number;
  /** The state is checked every so many ticks; 0 checks the last tick only. */
  checkEvery: number;
  /** What `ctx.params` was. */
  params: unknown;
  /** What the recorder's `ctx.local` was. For a page, the size of its window. */
  local: unknown;
  /** A fingerprint for each of the game's files, by path. */
  files: Record<string, string>;
  /** Whether `**` was replaced by the portable power function. */
  lowered: boolean;
};

export type HeaderFields = Omit<Header, 'formatVersion'>;

const isText = (value: unknown): boolean => typeof value === 'string';
const isAnything = (): boolean => true;
const isWhole = (value: unknown, min: number, max: number): boolean =>
  Number.isInteger(value) && (value as number) >= min && (value as number) <= max;

/** In file order, with what each must be. */
const FIELDS: Record<keyof HeaderFields, [string, (value: unknown) => boolean]> = {
  kind: ['"module" or "page"', (value) => value === 'module' || value === 'page'],
  name: ['a string', isText],
  version: ['a string', isText],
  seed: ['a whole number from 0 to 4294967295', (value) => isWhole(value, 0, 0xffffffff)],
  startTime: ['a time in whole milliseconds', (value) => isWhole(value, -8e15, 8e15)],
  zone: ['a string', isText],
  zoneOffsetMinutes: ['at most a day', (n) => typeof n === 'number' && Math.abs(n) <= 1440],
  ticksPerSecond: ['a number above 0', (value) => typeof value === 'number' && value > 0],
  checkEvery: ['a whole number from 0 up', (value) => isWhole(value, 0, 0xffffffff)],
  params: ['plain data', isAnything],
  local: ['plain data', isAnything],
  files: ['strings by path', (all) => isPlainObject(all) && Object.values(all).every(isText)],
  lowered: ['true or false', (value) => typeof value === 'boolean'],
};
const NAMES = Object.keys(FIELDS) as (keyof HeaderFields)[];

/** Checks the fields that are present. */
export function checkHeaderFields(fields: Partial<HeaderFields>): void {
  const wrong = wrongField(fields);
  if (wrong) throw new RetickError('usage', `${ruleOf(wrong)}.`, { argument: wrong });
}

function wrongField(fields: Partial<HeaderFields>): keyof HeaderFields | undefined {
  const wrong = NAMES.find((name) => name in fields && !FIELDS[name][1](fields[name]));
  if (!wrong) checkLimit('ticksPerSecond', fields.ticksPerSecond ?? 0);
  return wrong;
}

function ruleOf(field: keyof HeaderFields): string {
  return `${field} must be ${FIELDS[field][0]}`;
}

export function encodeHeader(fields: HeaderFields): Uint8Array {
  checkHeaderFields(fields);
  const out = new ByteWriter();
  writePacked(out, encodeValue(NAMES.map((name) => fields[name])), true);
  return out.view();
}

/** Reads the header alone, however long the recording is. Throws if it is not a recording. */
export function readHeader(bytes: Uint8Array): Header {
  const first = readChunks(bytes).next().value;
  if (!first) throw damaged('it ends inside its header');
  if (first.kind !== ChunkKind.header) throw damaged('it does not begin with a header');
  const values = decodeValue(unpack(readPacked(new ByteReader(first.payload))));
  if (!Array.isArray(values) || values.length < NAMES.length) {
    throw damaged('its header lacks fields');
  }
  const fields = Object.fromEntries(NAMES.map((name, i) => [name, values[i]])) as HeaderFields;
  const wrong = wrongField(fields);
  if (wrong) throw damaged(`in its header, ${ruleOf(wrong)}`);
  return { formatVersion: versionOf(bytes), ...fields };
}

/** A page's ticks have no fixed length, so it may have as many as the fastest game. */
export function checkTickLimit(
  header: Pick<Header, 'kind' | 'ticksPerSecond'>,
  tick: number,
): void {
  checkLimit('seconds', tick / (header.kind === 'page' ? 1000 : header.ticksPerSecond));
}
