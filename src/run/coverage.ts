// The entries in which a recorder says what its hash takes in. They are part of the file format.

import type { Entry } from '../format/entries.ts';
import { damaged } from '../format/errors.ts';
import { COVERAGE } from '../journal/journal.ts';
import { isPattern } from '../state/path-patterns.ts';
import type { Unseen } from '../state/unseen.ts';
import type { Game } from './game.ts';

export type CoverageEntries = {
  /** At tick 0: the game's `ignore` and `constant`, and whether it has a `checksum`. */
  options?: HashOptions;
  /**
   * The numbers that were given out since `setup` are forgotten, as a rolling window
   * may begin just before.
   */
  restart?: true;
  /** More shapes whose objects are searched for hidden keys on every tick. */
  shapes?: string[];
  /** From now on, #private fields are read. */
  privates?: true;
  /** Code that gets a number of its own: its place among the code that has none, and its name. */
  code?: [index: number, name: string][];
  /** Objects that count by which they are, by their numbers in this tick's walk. */
  constants?: number[];
  /** 32 bits of a hash that needs no #private fields and no `checksum`, for a replay without them. */
  plain?: number;
  /** What no hash sees. */
  unseen?: Unseen[];
};

export type HashOptions = { ignore: string[]; constant: string[]; checksum: boolean };

const MAX_LISTED = 4096;

const isText = (value: unknown): boolean => typeof value === 'string';
const isListOf = (value: unknown, isItem: (item: never) => boolean): boolean =>
  Array.isArray(value) &&
  value.length <= MAX_LISTED &&
  value.every((item) => isItem(item as never));

const VALID: Record<keyof CoverageEntries, (value: never) => boolean> = {
  options: (options: HashOptions) =>
    isListOf(options?.ignore, isPattern) && isListOf(options.constant, isPattern),
  shapes: (shapes) => isListOf(shapes, isText),
  restart: (value) => value === true,
  privates: (value) => value === true,
  code: (code) =>
    isListOf(code, (pair: unknown[]) => Number.isInteger(pair?.[0]) && isText(pair[1])),
  constants: (numbers) => isListOf(numbers, Number.isInteger),
  plain: Number.isInteger,
  unseen: (list) => isListOf(list, (each: Unseen) => isText(each?.path) && isText(each.message)),
};

export function toEntries(coverage: CoverageEntries): Entry[] {
  return Object.entries(coverage)
    .filter(([, value]) => !(Array.isArray(value) && value.length === 0) && value !== undefined)
    .map(([name, value]) => ({ kind: COVERAGE, name, value }));
}

/** Undefined for a tick that has none, as nearly all do. */
export function coverageIn(entries: readonly Entry[]): CoverageEntries | undefined {
  let coverage: Record<string, unknown> | undefined;
  for (const { kind, name, value } of entries) {
    if (kind !== COVERAGE) continue;
    const isValid =
      Object.hasOwn(VALID, name) && VALID[name as keyof CoverageEntries](value as never);
    if (!isValid) throw damaged('what it says of its checks is malformed');
    coverage = { ...coverage, [name]: value };
  }
  return coverage;
}

export function hashOptionsOf({ ignore = [], constant = [], checksum }: Game): HashOptions {
  return { ignore: [...ignore], constant: [...constant], checksum: checksum !== undefined };
}
