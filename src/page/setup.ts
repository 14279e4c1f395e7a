// What retick's server and the script that it injects say to each other.
import type { Checks } from '../journal/journal.ts';
import type { Change } from '../run/verdict.ts';
import type { InspectRequest, TickInspection } from './inspect-tick.ts';
import type { RecorderOptions } from './runtime/recorder.ts';
import type { Stop } from './runtime/replay-ending.ts';

export type RecordSetup = Omit<RecorderOptions, `on${string}` | 'path'> & { entryPath: string };

export type ReplaySetup = {
  /** In base64. */
  recording: string;
  watch?: string;
  checks?: Checks;
  /** Whether anything needs the pixels. */
  painting: boolean;
  inspect?: InspectRequest;
};

/** From the recording page. `result` is the watched value at the last tick that has been sent. */
export type UplinkMessage = { piece: Uint8Array; result: unknown } | { warning: string };

export type Progress = { tick: number; stop?: Stop; result?: unknown; inspection?: TickInspection };

/** What a replaying page offers to the verifier and the player. */
export interface ReplayControl {
  readonly tick: number;
  readonly stop: Stop | undefined;
  readonly watched: unknown;
  /** Plays forwards to `tick`, but gives up after about `budgetMs`. */
  playTo(tick: number, budgetMs: number): Promise<void>;
  /** Plays on for about `budgetMs`, and gives a `Progress` as an encoded value in base64. */
  report(budgetMs: number): Promise<string>;
  setAudible(audible: boolean): void;
  goOnUnchecked(): void;
}

/** The server's answer to the player: where to load the page, which will then replay. */
export type PageVisit = { path: string; changed: Change[] };
