// What retick's server and the script that it injects say to each other.

import type { Checks } from '../journal/journal.ts';
import type { Stop } from '../run/verdict.ts';
import { OWN_PATH } from '../upload/protocol.ts';
import type { InspectRequest } from './runtime/inspect-tick.ts';
import type { RecorderOptions } from './runtime/recorder.ts';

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

/** Takes a recording from the player, and answers with a `ReplayVisit` as JSON. */
export const OPEN_PATH = `${OWN_PATH}open`;
export const REPLAY_GLOBAL = '__retickReplay';

/** What a replaying page offers to the player, as `REPLAY_GLOBAL`. */
export interface ReplayControl {
  readonly tick: number;
  readonly stop: Stop | undefined;
  readonly watched: unknown;
  /** Plays forwards to `tick`, but gives up after about `budgetMs`. */
  playTo(tick: number, budgetMs: number): Promise<void>;

  setAudible(audible: boolean): void;
  goOnUnchecked(): void;
}
