import { type SourceLocation, sameLocation } from '../format/source-location.ts';
import { printable } from '../format/text.ts';
import type { Difference, Finding, VerdictFields } from '../run/verdict.ts';
import type { DivergenceHistory } from './history.ts';

export type FoundDifference = Difference & {
  /** Such as `tank 17`. */
  entity?: string;
  /** Set for a container that holds the same in both runs, in another order. */
  onlyOrder?: true;
};

/** docs/diagnose.md lists the kinds. */
export type Cause = Finding & {
  /** The tick whose logic read it, or in which it was seen. */
  tick?: number;
  /** The tick in or before which it came to differ. */
  writtenTick?: number;
  snapshotTick?: number;
  entity?: string;
  /** The value of `expression` in each run. */
  expected?: unknown;
  actual?: unknown;
  /** The calls that led to `readAt` and to `writtenAt`, innermost first. */
  readCallers?: SourceLocation[];
  writeCallers?: SourceLocation[];
  /** Other lines that read it in that tick. */
  alsoReadAt?: SourceLocation[];
  /** The library's own lines, where `readAt` or `writtenAt` is the game's call into it. */
  libraryReadAt?: SourceLocation;
  libraryWrittenAt?: SourceLocation;
  /** The other ways in which the same fault showed. */
  alsoKinds?: string[];
  /** Other edits that have to be undone with the one at `changedAt`. */
  alsoChangedAt?: SourceLocation[];
};

export type Diagnosis = Omit<VerdictFields, 'differences' | 'findings'> & {
  /** The two runs that `differences` compares, and after which tick. */
  compared?: { tick: number; expected: string; actual: string; fields: number };
  differences?: FoundDifference[];
  /** Each chain runs from its cause to its symptom. */
  findings?: Cause[];
  /** Whether one of the runs agrees with the recording where the plain replay does not. */
  reproduced?: boolean;
  /** The conditions that were tried. */
  tried?: string[];
  /** From `check`: the conditions that were not, each with the reason. */
  notTried?: string[];
  /** What could not be done, and what to do next. */
  notes?: string[];
};

/** The text of a source file, if it can be had. */
export type SourceReader = (file: string) => string | undefined;

/** A diagnosis, and what else a report can show of it. */
export type DiagnosisResult = {
  diagnosis: Diagnosis;
  /** Plays both runs on past the fault. */
  history?(): Promise<DivergenceHistory>;
  /** For files that are not on disk. */
  embeddedSource?: SourceReader;
};

export function distinct(causes: Cause[]): Cause[] {
  const same = (first: Cause, second: Cause): boolean =>
    first.kind === second.kind &&
    sameLocation(first.writtenAt, second.writtenAt) &&
    sameLocation(first.readAt, second.readAt) &&
    Boolean(first.writtenAt ?? first.readAt ?? first.message === second.message);
  return causes.filter((cause, index) => causes.findIndex((each) => same(cause, each)) === index);
}

export function fieldName({ path, entity }: FoundDifference): string {
  return printable(path) + (entity ? ` (${entity})` : '');
}

/** The line that wrote the earliest of the differences. */
export function firstWriter(differences: readonly FoundDifference[]): SourceLocation | undefined {
  return differences.find(({ writtenAt }) => writtenAt)?.writtenAt;
}
