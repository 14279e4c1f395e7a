import { deserializeError, type ErrorData, serializeError } from '../format/error-data.ts';
import { messageOf } from '../format/errors.ts';
import type { RecordingReader } from '../format/recording-reader.ts';
import type { StoredResult } from '../format/recording-writer.ts';
import { formatLocation, type Locate, type SourceLocation } from '../format/source-location.ts';
import { printable, show } from '../format/text.ts';
import { isPlainObject, sameValue } from '../format/values.ts';
import { CRASH } from '../journal/journal.ts';
import { diffStates } from '../state/diff.ts';
import { sameDigest } from '../state/digest.ts';
import { sendable } from './remote.ts';
import { storedResultOf } from './stored-result.ts';

// What old input came to on today's code, for every kind of game.

/** One thing that came out otherwise than when it was recorded. */
export type RerunChange = {
  /** Such as `result.score`, `watch.hero.x`, `assert:gold` or `input`. */
  path: string;
  /** Where it shows first. */
  tick: number;
  /** What was recorded. It is absent where the file holds only a hash of that. */
  expected?: unknown;
  /** What it is now. */
  actual?: unknown;
  /** The same as a sentence. */
  message: string;
};

/** What today's code does with a recording's play. */
export type RerunOutcome = {
  /**
   * `passed`: it ran to the end, and the result, the watched value and each assert are as recorded.
   * `changed`: it ran to the end, but see `changes`. `crashed`: it threw. `error`: it could not run.
   */
  status: 'passed' | 'changed' | 'crashed' | 'error';
  /** How many ran. */
  ticks: number;
  /** What the game's `result` gave at the end, or a page's watched value. */
  result?: unknown;
  /** Empty if it passed. */
  changes: RerunChange[];
  /** What could not be compared, and the outside answers that the file lacks. */
  notes: string[];
  /** True if the recording has a crash that no longer happens. */
  fixed?: boolean;
  /** Where it crashed. */
  tick?: number;
  /** Why it crashed or could not run. */
  message?: string;
  /** The line that threw. */
  at?: SourceLocation;
  /** The same play as a new recording, which verifies on today's code. */
  bytes?: Uint8Array;
};

/** `problem` is set if the expression threw on every tick. */
export type UntilOutcome = { isReached: boolean; problem?: string };

/**
 * An outcome whose error has not been traced to its line yet.
 * `until` is there if it was given a condition.
 */
export type RerunReport = RerunOutcome & { thrown?: ErrorData; until?: UntilOutcome };

const MAX_CHANGES = 20;
const MAX_NOTES = 20;

/** Gathers what a rerun notices, and makes the outcome of it. */
export class RerunLog {
  /** The tick in which the recording first crashes. Nothing is compared from there on. */
  readonly crashTick: number;
  private readonly changes = new Map<string, RerunChange>();
  private readonly notes = new Set<string>();
  private crash: { tick: number; thrown: unknown } | undefined;

  constructor(crashTick = Number.POSITIVE_INFINITY) {
    this.crashTick = crashTick;
  }

  get hasChanges(): boolean {
    return this.changes.size > 0;
  }

  get hasCrashed(): boolean {
    return this.crash !== undefined;
  }

  /** Keeps the first for each path. */
  change(change: RerunChange): void {
    const { changes } = this;
    if (change.tick >= this.crashTick || changes.size >= MAX_CHANGES) return;
    if (!changes.has(change.path)) changes.set(change.path, change);
  }

  note(message: string): void {
    if (this.notes.size < MAX_NOTES) this.notes.add(printable(message, 1000));
  }

  readonly noteLacking = (what: string, instead: string): void =>
    this.note(lackingNote(what, instead));

  noteDraws(recorded: number | undefined, now: number): void {
    if (!this.hasChanges || recorded === undefined || recorded === now) return;
    this.note(
      `The game drew ${now} random numbers, and ${recorded} when recorded. ` +
        'One draw more or less changes all that follow, which may be the cause.',
    );
  }

  threw(tick: number, thrown: unknown): void {
    this.crash ??= { tick, thrown };
  }

  /** A field that the recorded value lacks is a new one, and no change. */
  compare(path: string, tick: number, expected: unknown, actual: unknown): void {
    const known = withoutNewFields(actual, expected);
    if (sameValue(expected, known)) return;
    const { differences } = diffStates({ value: expected }, { value: known }, {}, MAX_CHANGES);
    for (const each of differences) {
      const field = each.path.replace(/^value/, () => path);
      const message = `${printable(field)} was ${show(each.expected)}, and is ${show(each.actual)}.`;
      this.change({ path: field, tick, expected: each.expected, actual: each.actual, message });
    }
  }

  compareStored(path: string, tick: number, stored: StoredResult, result: unknown): void {
    const actual = sendable(result);
    if ('value' in stored) this.compare(path, tick, stored.value, actual);
    else if (!sameDigest(stored.digest, storedResultOf(actual).digest)) {
      const message = `${path} was another, too large to be stored, and is ${show(actual)}.`;
      this.change({ path, tick, actual, message });
    }
  }

  report(ticks: number, result: unknown, bytes: Uint8Array | undefined): RerunReport {
    const { crash } = this;
    const common = { ticks, changes: [...this.changes.values()], notes: [...this.notes], bytes };
    if (crash) {
      const message = printable(messageOf(crash.thrown), 1000);
      const thrown = serializeError(crash.thrown);
      return { status: 'crashed', ...common, tick: crash.tick, message, thrown };
    }
    return {
      status: this.hasChanges ? 'changed' : 'passed',
      ...common,
      ...(result !== undefined && { result: sendable(result) }),
      ...(Number.isFinite(this.crashTick) && { fixed: true }),
    };
  }
}

export function lackingNote(what: string, instead: string): string {
  return `The recording has no answer for ${what}, so the game got ${instead}.`;
}

function withoutNewFields(actual: unknown, expected: unknown): unknown {
  if (Array.isArray(actual) && Array.isArray(expected)) {
    return actual.map((item, index) => withoutNewFields(item, expected[index]));
  }
  if (!isPlainObject(actual) || !isPlainObject(expected)) return actual;
  const shared = Object.keys(expected).filter((key) => Object.hasOwn(actual, key));
  return Object.fromEntries(
    shared.map((key) => [key, withoutNewFields(actual[key], expected[key])]),
  );
}

export function firstCrashTick(recording: RecordingReader): number | undefined {
  for (const { tick, entries } of recording.records()) {
    if (entries.some(({ kind }) => kind === CRASH)) return tick;
  }
  return undefined;
}

export function located({ thrown, ...outcome }: RerunReport, locate?: Locate): RerunReport {
  const at = thrown && locate?.(deserializeError(thrown));
  return at ? { ...outcome, at } : outcome;
}

export function failedOutcome(message: string, at?: SourceLocation): RerunOutcome {
  return {
    status: 'error',
    ticks: 0,
    changes: [],
    notes: [],
    message: printable(message, 1000),
    ...(at && { at }),
  };
}

/** An outcome's particulars for people, one on each line. */
export function describeOutcome({ message, at, changes, fixed, notes }: RerunOutcome): string[] {
  return [
    ...(message ? [message] : []),
    ...(at ? [`at ${formatLocation(at)}`] : []),
    ...(fixed ? ['The recorded crash no longer happens.'] : []),
    ...changes.map((change) => `At tick ${change.tick}: ${change.message}`),
    ...notes.map((note) => `Note: ${note}`),
  ];
}
