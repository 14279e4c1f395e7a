import type { FormatRules } from '../format/versions.ts';
import type { FactKind } from '../journal/journal.ts';
import type { Mt19937 } from '../portable/mt19937.ts';

/** What the ordinary globals draw on while game logic runs. */
export interface DeterministicGlobals {
  /** The generator behind `Math.random` and `crypto`. */
  readonly generator: Mt19937;
  /** Set for game code outside the ticks. */
  readonly phase?: 'module' | 'result';
  /** The rules of the recording's format version. */
  readonly rules: FormatRules;
  /** Set for a module game's `setup` and `update`. */
  isTick?: boolean;
  /** Set while a loader waits and other code may run, whose secrets must not come from the seed. */
  shared?: boolean;
  /** Milliseconds since 1970. Each call is a read of the clock. */
  now(): number;
  /** Milliseconds since the start, for `performance.now`. Each call is a read of the clock. */
  elapsed(): number;
  /** The recorder's local time minus UTC at that time, in milliseconds. */
  offsetAt(time: number): number;
  /** The recorder's answer to a question. `ask` runs with native globals, when recording only. */
  recall<Answer>(kind: FactKind, question: string, ask: () => Answer): Answer;
}

/** The flag that every wrapper reads: with no run active, the globals behave natively. */
export const active: { runGlobals: DeterministicGlobals | undefined } = { runGlobals: undefined };

export function within<Result>(
  runGlobals: DeterministicGlobals | undefined,
  run: () => Result,
): Result {
  const outer = active.runGlobals;
  active.runGlobals = runGlobals;
  try {
    return run();
  } finally {
    active.runGlobals = outer;
  }
}

export function natively<Result>(run: () => Result): Result {
  return within(undefined, run);
}
