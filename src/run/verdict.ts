import { isRetickError, messageOf } from '../format/errors.ts';
import type { Header } from '../format/header.ts';
import { printable } from '../format/text.ts';
import type { SourceLocation } from './game.ts';

export type Change = { file: string; recorded?: string; present?: string };

export type Difference = {
  path: string;
  expected: unknown;
  actual: unknown;
  writtenAt?: SourceLocation;
};

export type Finding = {
  kind: string;
  message: string;
  /** True only if undoing it healed the tick. */
  proven: boolean;
  expression?: string;
  readAt?: SourceLocation;
  writtenAt?: SourceLocation;
};

export type Verdict = {
  /**
   * `match`: these inputs give this result, and no more than that. `diverged`: the replay left the
   * recording. `incomplete`: the file was cut short, and is exact as far as it goes. `crashed`: the
   * game threw, as it did when recorded. `rejected`: it breaks `expect`, `allow` or a limit.
   * `error`: it could not be run.
   */
  status: 'match' | 'diverged' | 'incomplete' | 'crashed' | 'rejected' | 'error';
  /** How many were replayed. */
  ticks: number;
  /** Computed by this replay, never read from the file. */
  result?: unknown;
  /** Where it first differs, crashes or is cut off. */
  tick?: number;
  message?: string;
  /** The line that threw, or that made an unexpected call, where the game's build can tell. */
  at?: SourceLocation;
  engine?: string;
  header?: Header;
  /** How many outside answers it had, by `kind:name`: what a cheater could have forged. */
  journal?: Record<string, number>;
  /** The same for two files with the same seed, params and inputs, however they were written. */
  inputDigest?: string;
  /** How this build differs from the recorded one. A warning, unless `strict` is set. */
  changed?: Change[];
  differences?: Difference[];
  findings?: Finding[];
};

/** The verdict for anything that keeps a recording from being replayed. */
export function failedVerdict(error: unknown, header?: Header): Verdict {
  const rejected = isRetickError(error) && (error.code === 'limit' || error.code === 'rejected');
  const message = printable(messageOf(error), 1000);
  const changed = rejected && (error as { changes?: Change[] }).changes;
  return {
    status: rejected ? 'rejected' : 'error',
    ticks: 0,
    message,
    ...(header && { header }),
    ...(changed && { changed }),
  };
}
