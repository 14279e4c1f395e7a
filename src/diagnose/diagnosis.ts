import type { SourceLocation } from '../run/game.ts';
import type { Difference, Finding, Verdict } from '../run/verdict.ts';

export type FoundDifference = Difference & {
  /** Such as `tank 17`. */
  entity?: string;
};

/** docs/desyncs.md lists the kinds. */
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
};

export type Diagnosis = Verdict & {
  /** The two runs that `differences` compares, and after which tick. */
  compared?: { tick: number; expected: string; actual: string; fields: number };
  differences?: FoundDifference[];
  /** Each chain runs from its cause to its symptom. */
  findings?: Cause[];
  /** Whether one of the runs agrees with the recording where the plain replay does not. */
  reproduced?: boolean;
  /** The conditions that were tried. */
  tried?: string[];
  /** What could not be done, and what to do next. */
  notes?: string[];
};
