// What retick's server and the script that it injects say to each other.

import type { Checks } from '../journal/journal.ts';
import type { Query, QueryProgress } from '../query/query.ts';
import type { ReplayVisit } from '../run/remote.ts';
import type { RerunReport } from '../run/rerun-outcome.ts';
import type { Stop } from '../run/verdict.ts';
import { OWN_PATH } from '../upload/protocol.ts';
import type { PaintPlan, TickRange } from './paint/surface.ts';
import type { EmbeddedSite, ExportedFiles } from './runtime/exported-files.ts';
import type { InspectRequest } from './runtime/inspect-tick.ts';
import type { RecorderOptions } from './runtime/recorder.ts';

export type RecordSetup = Omit<RecorderOptions, `on${string}` | 'path'> & {
  entryPath: string;
  /** Set under a dev server, whose pages get an overlay. */
  devServer?: { base: string };
};

/** For a page that records itself, as with the script tag. */
export type StandaloneSetup = Pick<RecorderOptions, 'name' | 'version' | 'watch' | 'seed'>;

/** Frames and workers get none. */
export type InjectedSetup = RecordSetup | ReplaySetup | { standalone: StandaloneSetup } | null;

/** What the player's page is told. */
export type PagePlayerSetup = {
  name: string;
  bytes: Uint8Array;
  id?: string;
  canKeep?: boolean;
  site?: ExportedSite;
};

/** All that a server sent for one replay. */
export type ExportedSite = ExportedFiles &
  Pick<ReplayVisit, 'known'> & { setup: Omit<ReplaySetup, 'recording'> };

/** Where an exported page's script finds its setup: on its frame's element. */
export const FRAME_SETUP = 'retickSetup';

export type ReplaySetup = {
  /** In base64. */
  recording: string;
  watch?: string;
  checks?: Checks;
  /** Whether anything needs the pixels. */
  painting: boolean;
  /** Whether the game reads back pixels that the file lacks. */
  readsPixels?: boolean;
  embedded?: EmbeddedSite;
  /** For a rerun: an expression that ends it, once it is true. */
  until?: string;
  inspect?: InspectRequest;
  query?: Query;
  /** Whether its input is rerun on today's code, in place of a replay. */
  rerun?: boolean;
};

/** What the player wants of a frame. `unseen` is for a copy that only answers. */
export type FrameRequest = Pick<ReplaySetup, 'rerun' | 'query' | 'checks'> & {
  bytes: Uint8Array;
  unseen?: boolean;
};

/** Takes a `FrameRequest` from the player, and answers with a `ReplayVisit` as JSON. */
export const OPEN_PATH = `${OWN_PATH}open`;
export const REPLAY_GLOBAL = '__retickReplay';

/** From `stillsFrom` on, the page keeps a still of each tick whose picture is whole. */
export type SeekPlan = PaintPlan & { stillsFrom: number };
/** The most that one page spends on stills. */
export const STILLS_BYTES = 64e6;

/** What a replaying page offers to the player, as `REPLAY_GLOBAL`. */
export interface ReplayControl {
  /** The tick that it shows, which `stop`, `watched` and `thrown` are also of. */
  readonly tick: number;
  /** The last tick that ran, and the earliest one that it has a still of and so can go back to. */
  readonly latestTick: number;
  readonly earliestTick: number;
  readonly stop: Stop | undefined;
  /** The expression that gives `watched`. */
  readonly watch: string | undefined;
  readonly watched: unknown;
  /** What the game threw in this tick, as it did when recorded. */
  readonly thrown: unknown;
  /** Set once a rerun has stopped. */
  readonly outcome: RerunReport | undefined;
  /** The ticks that a seek left unpainted, though the picture has need of them. */
  readonly missingPaint: readonly TickRange[];
  /** How many WebGL contexts the page has. */
  readonly webglContexts: number;
  /**
   * Goes to `tick`, but gives up after about `budgetMs`. Without a plan it paints every tick, and
   * also gives up once the picture turns out to lack something.
   */
  playTo(tick: number, budgetMs: number, plan?: SeekPlan): Promise<void>;
  /** Plays on for about `budgetMs`, if it was set up with a query. */
  answer(budgetMs: number): Promise<QueryProgress>;
  setAudible(audible: boolean): void;
  goOnUnchecked(): void;
}
