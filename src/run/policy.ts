import type { Entry } from '../format/entries.ts';
import { type Change, RetickError } from '../format/errors.ts';
import type { Header } from '../format/header.ts';
import type { RecordingReader } from '../format/recording-reader.ts';
import { printable, show } from '../format/text.ts';
import { isPlainObject } from '../format/values.ts';
import { describeEntry, sourceOf } from '../journal/journal.ts';
import type { Build, GameIdentity } from './game.ts';
import { sameInAnyKeyOrder } from './sort-keys.ts';

/** What a verifier demands of a recording, beyond that it replays. */
export type VerifyPolicy = {
  /** What the header must say. */
  expect?: {
    /** The seed that the recording must have. */
    seed?: number;
    /** The params that it must have. The order of their keys is free. */
    params?: unknown;
    /** The start time that it must have, in milliseconds since 1970 or as a Date. */
    startTime?: number | Date;
  };
  /**
   * The outside answers that may occur, each as `kind` or `kind:name`. Any, unless given.
   * With this or `expect`, a file that starts from a snapshot needs `snapshot` here.
   */
  allow?: readonly string[];
  /** Rejects a longer recording. */
  maxTicks?: number;
  /** Rejects a recording of another build or version. */
  strict?: boolean;
};

const EXPECTABLE = ['seed', 'params', 'startTime'] as const;
const LIKE_A_POLICY_OPTION = /^(expect|allow|max.?tick|strict)/i;

export function reject(rule: string, message: string, changes?: Change[]): RetickError {
  return new RetickError('rejected', message, { rule, ...(changes && { changes }) });
}

/** A misspelt or malformed option would otherwise let everything through. */
export function checkPolicy({
  expect = {},
  allow,
  maxTicks,
  strict,
  ...others
}: VerifyPolicy): void {
  const refuse = (argument: string, rule: string, given: unknown): never => {
    throw new RetickError('usage', `${rule}, not ${show(given)}.`, { argument });
  };
  const misspelt = Object.keys(others).find((key) => LIKE_A_POLICY_OPTION.test(key));
  if (misspelt)
    refuse(misspelt, 'The options are spelt expect, allow, maxTicks and strict', misspelt);
  if (!isPlainObject(expect))
    refuse('expect', 'expect must be an object such as { seed: 7 }', expect);
  for (const key of Object.keys(expect)) {
    if (!EXPECTABLE.some((each) => each === key)) {
      refuse('expect', `expect takes ${EXPECTABLE.join(', ')}`, key);
    }
    // As after a look-up that found nothing. It would accept any file.
    if (Reflect.get(expect, key) === undefined) {
      refuse('expect', `expect.${key} must be a value`, undefined);
    }
  }
  for (const field of ['seed', 'startTime'] as const) {
    const wanted = expected(expect, field);
    if (wanted === undefined || Number.isInteger(wanted)) continue;
    refuse('expect', `expect.${field} must be a whole number`, wanted);
  }
  const isList = Array.isArray(allow) && allow.every((each) => typeof each === 'string');
  if (allow !== undefined && !isList) {
    refuse('allow', "allow must be a list such as ['storage:best']", allow);
  }
  if (maxTicks !== undefined && !(typeof maxTicks === 'number' && maxTicks >= 0)) {
    refuse('maxTicks', 'maxTicks must be a number from 0 up', maxTicks);
  }
  if (strict !== undefined && typeof strict !== 'boolean') {
    refuse('strict', 'strict must be true or false', strict);
  }
}

function expected(expect: VerifyPolicy['expect'], field: (typeof EXPECTABLE)[number]): unknown {
  const given = expect?.[field];
  return field === 'startTime' && given instanceof Date ? given.getTime() : given;
}

const KIND_NAMES: Record<Header['kind'], string> = {
  module: 'a module game',
  page: 'a web page',
};

export function checkKind({ kind: recorded }: Header, present: Header['kind']): void {
  if (recorded === present) return;
  const message = `This is a recording of ${KIND_NAMES[recorded]}, not of ${KIND_NAMES[present]}.`;
  throw new RetickError('wrong-game', message, { recorded, present });
}

/** All that can be refused before any game code runs. */
export function enforcePolicy(
  { header, lastTick, start }: RecordingReader,
  policy: VerifyPolicy,
): void {
  checkPolicy(policy);
  const { expect, allow, maxTicks } = policy;
  if (start && (expect || allow) && !allow?.includes('snapshot')) {
    const problem = `It starts from a snapshot at tick ${start.tick}, which could hold any state`;
    throw reject(allow ? 'allow' : 'expect', `${problem}. To accept that, allow "snapshot".`);
  }
  for (const field of EXPECTABLE) {
    const wanted = expected(expect, field);
    if (wanted === undefined || sameInAnyKeyOrder(wanted, header[field])) continue;
    throw reject(
      'expect',
      `Its ${field} is ${show(header[field])}, but ${show(wanted)} was expected.`,
    );
  }
  if (maxTicks !== undefined && lastTick > maxTicks) {
    throw reject('maxTicks', `It has ${lastTick} ticks, and at most ${maxTicks} are allowed.`);
  }
}

/** The key that an outside answer has in `verdict.journal`, unless `allow` forbids it. */
export function allowedAnswerKey(entry: Entry, allow: readonly string[] | undefined): string {
  const source = sourceOf(entry.kind);
  const key = `${source}:${entry.name}`;
  if (!allow || allow.includes(source) || allow.includes(key)) return key;
  const remedy = `To accept it, allow ${show(key, 100)}.`;
  throw reject(
    'allow',
    `It holds an outside answer that is not allowed: ${describeEntry(entry)}. ${remedy}`,
  );
}

type Present = GameIdentity & Build;

/** Refuses another game's recording, and lists how this build differs from the recorded one. */
export function compareBuilds(header: Header, present: Present, strict = false): Change[] {
  if (header.name !== present.name) {
    const names = `${show(header.name, 80)}, but the game is ${show(present.name, 80)}`;
    throw new RetickError('wrong-game', `This is a recording of ${names}.`, {
      recorded: header.name,
      present: present.name,
    });
  }
  if (header.ticksPerSecond !== present.ticksPerSecond) {
    throw reject(
      'ticksPerSecond',
      `It was recorded at ${header.ticksPerSecond} ticks a second, ` +
        `but the game runs at ${present.ticksPerSecond}.`,
    );
  }
  const changes: Change[] = [];
  const compare = (file: string, recorded?: string, now?: string): void => {
    if (recorded !== now) changes.push({ file, recorded, present: now });
  };
  compare('(version)', header.version, present.version);
  const [before, after] = [header, present].map(({ files }) => new Map(Object.entries(files)));
  // A game that no bundler of ours has seen has no fingerprints to compare. Leaving them out of a
  // file is no way around `strict`, though.
  if (after.size > 0 && (before.size > 0 || strict)) {
    for (const file of new Set([...before.keys(), ...after.keys()])) {
      compare(file, before.get(file), after.get(file));
    }
  }
  if (strict && changes.length > 0) {
    throw reject('strict', `The build differs: ${describeChanges(changes)}.`, changes);
  }
  return changes;
}

export function describeChanges(changes: readonly Change[]): string {
  const shown = changes.slice(0, 5).map(({ file, recorded = 'absent', present = 'absent' }) => {
    return printable(`${file} was ${recorded || 'unset'} and is ${present || 'unset'}`);
  });
  const more = changes.length - shown.length;
  return shown.join('; ') + (more > 0 ? `; and ${more} more` : '');
}

/** A sentence to add to a divergence, if only one of the two builds had a portable `**`. */
export function loweringHint(recorded: boolean, present: boolean): string {
  if (recorded === present) return '';
  const [portable, native] = present ? ['this', 'the recorded'] : ['the recorded', 'this'];
  return (
    ` If the game uses **, that may be why: it is lowered to a portable function in ${portable}` +
    ` build, but not in ${native} one. Build both with retick/vite or the retick command.`
  );
}
