import { RetickError } from '../format/errors.ts';
import { formatLocation, type SourceLocation } from '../format/source-location.ts';
import { printable } from '../format/text.ts';
import type { Stop } from '../run/verdict.ts';

// A question to a replay, and what each language must offer to answer it.

export type Query = {
  /**
   * `at`: the value after tick `to`. `changes`: the value after `from`, and after each tick that
   * changes it. `line`: the value each time that `line` runs. `console`: what the game logs.
   */
  kind: 'at' | 'changes' | 'line' | 'console';
  expression: string;
  from: number;
  to: number;
  line?: SourceLocation;
  /** For `changes`: whether to find the line that wrote each. */
  findsWriters?: boolean;
};

/** Where code was running, in the form in which an error tells a `Locate`. */
export type CodeSite = { stack?: string; place?: SourceLocation };

/** `error` is what the expression threw. */
export type QueryAnswer = { tick: number; value?: unknown; error?: string; site?: CodeSite };

export type QueryProgress = {
  tick: number;
  /** Those that are new since the last progress. */
  answers: QueryAnswer[];
  done: boolean;
  /** Why the replay ended, if it did. */
  stop?: Omit<Stop, 'thrown'>;
};

/** One expression, in one run of a game. Evaluating it changes nothing that the game can see. */
export interface Evaluator {
  /** Set once it has run code of the game's, whose effects cannot be ruled out. */
  readonly ranGameCode: boolean;
  /** Its value now, ready for JSON. */
  evaluate(): unknown;
  /**
   * Calls back after each write that may have changed the value. `isCostly` is set where
   * evaluating each time would take too long, and the write did change something that it reads.
   */
  onWrite(listener: (site: () => CodeSite, isCostly: boolean) => void): void;
  /** Calls back just before the line runs, with a way to evaluate among its variables. */
  onLine(
    line: SourceLocation,
    listener: (evaluate: () => unknown) => void,
    onFailure: (error: unknown) => void,
  ): void;
}

export function badExpression(problem: string): RetickError {
  return new RetickError('usage', problem, { argument: 'expression' });
}

export function noCodeAt(line: SourceLocation): RetickError {
  const message = `${formatLocation(line)} has no code that runs. Name a line with a statement.`;
  return new RetickError('usage', message, { argument: '--line' });
}

export function notInGame(file: string): RetickError {
  const message = `${printable(file)} is not a file whose code the game runs.`;
  return new RetickError('usage', message, { argument: '--line' });
}
