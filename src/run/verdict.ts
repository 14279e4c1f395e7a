// Every verdict is made here, whatever the kind of game and wherever it was replayed.

import {
  type Change,
  type ErrorCode,
  isRetickError,
  messageOf,
  RetickError,
} from '../format/errors.ts';
import type { Header } from '../format/header.ts';
import type { RecordingReader } from '../format/recording-reader.ts';
import { type Locate, phaseOfTick, type SourceLocation } from '../format/source-location.ts';
import { printable, show } from '../format/text.ts';

/** One field in which two runs differ. */
export type Difference = {
  /** Such as `units[17].target.x`. */
  path: string;
  /** Its value in the run that agrees with the recording. */
  expected: unknown;
  /** Its value in the other run. */
  actual: unknown;
  /** The line that gave it that value. */
  writtenAt?: SourceLocation;
};

/** A cause of a divergence, or a warning about the recording. */
export type Finding = {
  /** Such as `warning` or `draw-changes-state`. docs/diagnose.md lists them. */
  kind: string;
  /** What it is, for people. */
  message: string;
  /** True only if undoing it made the divergence disappear. */
  proven: boolean;
  /** The value at fault, as the game's code would name it. */
  expression?: string;
  /** The line that read that value. */
  readAt?: SourceLocation;
  /** The line that wrote it. */
  writtenAt?: SourceLocation;
  /** Between two builds: the edited line that made them differ. */
  changedAt?: SourceLocation;
};

/** What a verdict of any status may have. Unlike `Verdict`, an interface can extend it. */
export type VerdictFields = {
  /**
   * `match`: these inputs give this result, and no more than that. `diverged`: the replay left the
   * recording. `incomplete`: the file was cut short, and is exact as far as it goes. `crashed`: the
   * game threw, as it did when recorded. `rejected`: it breaks `expect`, `allow` or a limit.
   * `error`: it could not be run.
   */
  status: 'match' | 'diverged' | 'incomplete' | 'crashed' | 'rejected' | 'error';
  /** How many were replayed, counted from the start of the game. */
  ticks: number;
  /** For a file that starts from a snapshot: its tick. The file proves nothing of the play before. */
  startTick?: number;
  /** Computed by this replay, never read from the file. */
  result?: unknown;
  /** Where it first differs, crashes or is cut off. */
  tick?: number;
  /** Why it is no match, for people. */
  message?: string;
  /** For `rejected` and `error`: the code of the `RetickError` behind it, if there is one. */
  code?: ErrorCode;
  /** The line that threw, or that made an unexpected call, where the game's build can tell. */
  at?: SourceLocation;
  /** Where a command replayed it: `node`, `chromium`, `firefox` or `webkit`. */
  engine?: string;
  /** The recording's header, unless the file cannot be read. */
  header?: Header;
  /** How many outside answers it had, by `kind:name`: what a cheater could have forged. */
  journal?: Record<string, number>;
  /** The same for two files with the same seed, params and inputs, however they were written. */
  inputDigest?: string;
  /** How this build differs from the recorded one. A warning, unless `strict` is set. */
  changed?: Change[];
  /** From `retick diagnose`: the fields that differ. */
  differences?: Difference[];
  /** Causes from `retick diagnose`, and a page's warnings. */
  findings?: Finding[];
};

/** What a replay came to. Testing `status` tells whether `tick` and `message` are there. */
export type Verdict =
  | (VerdictFields & { status: 'match' })
  | (VerdictFields & { status: 'diverged'; tick: number; message: string })
  | (VerdictFields & { status: 'incomplete'; tick: number; message: string })
  | (VerdictFields & { status: 'crashed'; tick: number; message: string })
  | (VerdictFields & { status: 'rejected'; message: string })
  | (VerdictFields & { status: 'error'; message: string });

/** Why a replay cannot go on. */
export type Stop = { status: Verdict['status']; tick: number; message: string; thrown?: unknown };

/** What is known of a replay that has stopped. */
export type ReplayReport = { stop: Stop } & Pick<
  VerdictFields,
  'ticks' | 'startTick' | 'result' | 'journal' | 'inputDigest' | 'changed' | 'findings'
>;

/** Whether the replay followed the recording for as far as that goes. */
export function playedToEnd(status: Verdict['status']): boolean {
  return status === 'match' || status === 'incomplete' || status === 'crashed';
}

export function makeVerdict(header: Header, report: ReplayReport, locate?: Locate): Verdict {
  const { stop, startTick, result, journal, inputDigest, changed = [], findings = [] } = report;
  const { status, tick, thrown } = stop;
  const ticks = Math.max(0, report.ticks);
  const version = header.kind === 'page' && versionNote(changed);
  const message = printable(version ? `${version} ${stop.message}` : stop.message, 1000);
  const at = thrown === undefined ? undefined : locate?.(thrown);
  return {
    ...(status === 'match' ? { status, ticks } : { status, ticks, tick, message }),
    ...(startTick !== undefined && { startTick }),
    // With `error` it was `result` that threw, outside any tick.
    ...(at && { at: status === 'error' ? at : { ...at, phase: phaseOfTick(tick) } }),
    ...(result !== undefined && playedToEnd(status) && { result }),
    header,
    ...(journal && { journal, inputDigest }),
    ...(changed.length > 0 && { changed }),
    ...(findings.length > 0 && { findings }),
  };
}

/**
 * A file from a deployed site has no fingerprints, so its version is all that tells
 * of another build.
 */
export function versionNote(changed: readonly Change[] = []): string | undefined {
  const change = changed.find(({ file }) => file === '(version)');
  return (
    change &&
    `It was recorded with version ${show(change.recorded, 60)}, ` +
      `and this build is ${show(change.present, 60)}.`
  );
}

export function warningFinding(message: string): Finding {
  return { kind: 'warning', message: printable(message, 1000), proven: false };
}

/** The verdict for anything that keeps a recording from being replayed. */
export function failedVerdict(error: unknown, header?: Header, at?: SourceLocation): Verdict {
  const own = isRetickError(error) ? error : undefined;
  return {
    status: own?.code === 'limit' || own?.code === 'rejected' ? 'rejected' : 'error',
    ticks: 0,
    message: printable(messageOf(error), 1000),
    ...(own && { code: own.code }),
    ...(header && { header }),
    ...(own?.code === 'rejected' && own.changes && { changed: own.changes }),
    ...(at && { at }),
  };
}

/** The verdict for a replay that its caller has ended early. */
export function stoppedVerdict(tick: number): Verdict {
  return { status: 'incomplete', ticks: tick, tick, message: 'It was stopped here.' };
}

/** The error for a replay in which no tick has ended for this long. */
export function hangError(seconds: number): RetickError {
  const message = `The game hung: no tick ended within the limit of ${seconds} s (--tick-timeout).`;
  return new RetickError('limit', message, { limit: 'tickTimeout' });
}

/** For a replay that has passed every check of the file. */
export function stopAtEnd({ complete, lastTick: tick, schedule }: RecordingReader): Stop {
  if (tick < 0) {
    const message = 'The file was cut short before its first tick.';
    return { status: 'incomplete', tick: 0, message };
  }
  if (complete) return { status: 'match', tick, message: '' };
  const exact = `it is exact up to ${schedule.intervalAt(tick) === 1 ? 'there' : 'its last check'}`;
  const message = `The file was cut short. Its last whole tick is ${tick}, and ${exact}.`;
  return { status: 'incomplete', tick, message };
}

/** `what` begins the sentence, as in "The game threw". */
export function stopForThrow(what: string, tick: number, thrown: unknown, recorded: boolean): Stop {
  const message = `${what}, ${recorded ? 'as' : 'unlike'} when recorded: ${messageOf(thrown)}`;
  return { status: recorded ? 'crashed' : 'diverged', tick, message, thrown };
}
