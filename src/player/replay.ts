import type { Entry } from '../format/entries.ts';
import type { Change } from '../format/errors.ts';
import type { RecordingReader } from '../format/recording-reader.ts';
import type { Query, QueryProgress } from '../query/query.ts';
import type { Verdict } from '../run/verdict.ts';
import type { RowNode } from './state-rows.ts';

export type Size = { width: number; height: number };

export type Seek = {
  /** Once it is aborted, the seek resolves soon, at some tick that it has reached. */
  signal: AbortSignal;
  /** From 0 to 1. */
  onProgress(fraction: number): void;
};

/**
 * An open recording, as the player's controls drive it. The controls make one call to `playTo`,
 * `seek`, `goOnUnchecked` or `lookAhead` at a time, and wait for it to settle.
 */
export interface PlayerReplay {
  /** The player reads the length, the markers and each tick's entries from it. */
  readonly recording: RecordingReader;
  /** In CSS pixels. The player gives the screen this size, and scales it to fit. */
  readonly size: Size;
  /** True for a game that draws nothing, so that only the panel shows it. */
  readonly blank?: boolean;
  /** The last tick that ran, from 0. */
  readonly tick: number;
  /** What the state panel shows for this tick. It is only read. */
  readonly state: unknown;
  readonly changed: readonly Change[];
  /** Set while it cannot go on: at the end, at a divergence or at a crash. Seeking back clears it. */
  readonly verdict: Verdict | undefined;
  /** Milliseconds from the start to this tick. It never falls. */
  timeOf(tick: number): number;
  /** Whether the entry is something that the person did. */
  isInput(entry: Entry): boolean;
  /** What the person did in this tick, where its entries do not show that as they are. */
  inputsAt?(tick: number): Entry[];
  /** Plays forwards to `tick`, but gives up after about `budgetMs` of real time. */
  playTo(tick: number, budgetMs: number): void | Promise<void>;
  /** Goes to any tick in silence, or as near to it as the recording replays. */
  seek(tick: number, seek: Seek): Promise<void>;
  /** True only while it plays at normal speed and is not muted. It starts as false. */
  setAudible(audible: boolean): void;
  /** At a divergence: stops comparing the state, so that `verdict` clears and play can go on. */
  goOnUnchecked(): Promise<void>;
  /** Answers from a copy that nobody sees, so it may be called at any time. Leaving the loop ends the copy. */
  ask(query: Query): AsyncIterable<QueryProgress>;
  /** The expression for a row of `state`. A page that watches nothing has none. */
  readonly expressionOf: ((row: RowNode) => string) | undefined;

  /** The sound of these ticks, in the pieces that a `Camera` gives. Undefined for a silent game. */
  soundtrack?(from: number, to: number, lengthMs: number): AsyncIterable<Float32Array> | undefined;
  /** For a game that does not draw by itself. `alpha` is the way to the next tick, from 0 to 1. */
  draw?(alpha: number): void;
  /** Uses about `budgetMs` of idle time to make later seeks quick. False if nothing is left to do. */
  lookAhead?(budgetMs: number, isPlaying: boolean): Promise<boolean>;
  /** True if the picture needs paint that a seek left out. A seek to this tick makes up for it. */
  readonly isUnpainted?: boolean;
  /** True if a seek to any tick that has been reached is quick. */
  readonly hasSnapshots?: boolean;
  /** The last tick that is known to replay, if that can lie ahead of `tick`. */
  readonly checkedTick?: number;
  /** A divergence that is known of, wherever `tick` is. */
  readonly divergedTick?: number;
  /** What the game threw, if that is why it cannot go on. */
  readonly thrown?: unknown;
  /** What it threw in this very tick, if it lives on after that. */
  readonly thrownHere?: unknown;
  /** True if it shows old input on today's code, of which no verdict says anything. */
  readonly isRerun?: boolean;
  /** What the state panel shows in place of an object whose insides are hidden. */
  describe?(value: object): unknown;
  dispose(): void;
}

/**
 * Opens a recording at tick 0, or throws an error whose message is for the viewer. `screen` is an
 * empty element in the document, for the game's canvas or iframe.
 */
export type OpenReplay = (bytes: Uint8Array, screen: HTMLElement) => Promise<PlayerReplay>;
