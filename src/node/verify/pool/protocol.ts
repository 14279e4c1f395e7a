import { writeSync } from 'node:fs';
import type { ErrorData } from '../../../format/error-data.ts';
import type { Change } from '../../../format/errors.ts';
import type { VerifyOptions } from '../../../run/playback.ts';
import type { RerunReport } from '../../../run/rerun-outcome.ts';
import type { Verdict } from '../../../run/verdict.ts';
import type { Engine } from '../../browsers/engines.ts';
import type { GameSpec } from '../../driver/driver.ts';

/** What one recording may cost. */
export type Limits = {
  /** Seconds for the whole file. Unlimited unless given, since a recording may be hours long. */
  timeout?: number;
  /** Seconds in which no tick ends. */
  tickTimeout: number;
  /** Megabytes of resident memory, which unlike a heap limit covers typed arrays and wasm. */
  maxMemory: number;
};

export const DEFAULT_LIMITS: Limits = { tickTimeout: 20, maxMemory: 1024 };
export const MAX_JOBS = 1024;

export type ChildSetup = { game: GameSpec; engine: Engine };
export type Job =
  | { type: 'verify'; bytes: Uint8Array; options: VerifyOptions; until?: number }
  | ({ type: 'rerun'; bytes: Uint8Array } & TrialOptions);

/** For a rerun that is one of many: an expression that ends it, and whether the game's logging is dropped. */
export type TrialOptions = { until?: string; isQuiet?: boolean };
export type Answer = Verdict | RerunReport;

export type ToChild = { type: 'open'; setup: ChildSetup } | Job | { type: 'warned' };

export type FromChild =
  | { type: 'opened'; error?: ErrorData }
  | { type: 'changed'; changed: readonly Change[] }
  | { type: 'answer'; answer: Answer; reusable: boolean };

/** Why a process ends in mid-file, and the last tick that it finished. */
export type ProcessEnding = { cause: keyof Limits | 'exit'; tick: number };

export const ENDING_FD = 4;

/** Unlike a message, this reaches the parent from any thread, and even if the process dies next. */
export function noteEnding(ending: ProcessEnding): void {
  try {
    writeSync(ENDING_FD, `${JSON.stringify(ending)}\n`);
  } catch {
    // The parent is gone, and this process is about to follow it.
  }
}

/**
 * The cells that the replaying thread shares with its watchdog. `task` is 0 while it waits for the
 * parent. `heartbeat` goes up as long as its event loop turns.
 */
export const Cell = { task: 0, tick: 1, heartbeat: 2 } as const;

/** Ends a process, and its whole group if it leads one. */
export function killGroup(pid: number): void {
  for (const id of [-pid, pid]) {
    try {
      process.kill(id, 'SIGKILL');
      return;
    } catch {
      // It leads no group, or it has ended already.
    }
  }
}
