// A page with its frames is one stream of ticks, and each worker is another. They run side by side,
// and the file holds their ticks in an order in which every message is sent before it is received.

import type { Digest, Entry } from '../../format/entries.ts';
import type { ErrorData } from '../../format/error-data.ts';
import type { Checks } from '../../journal/journal.ts';
import type { RerunChange } from '../../run/rerun-outcome.ts';
import { combine, EMPTY_DIGEST } from '../../state/digest.ts';
import type { Suspects } from './compare-checks.ts';
import type { ExportedFiles } from './exported-files.ts';
import type { InspectRequest, TickInspection } from './inspect-tick.ts';
import type { Start } from './runtime.ts';
import type { Warning } from './schema.ts';

/** What passes between streams. An end is a Worker, a worker's global scope or a port, by its name. */
export type Traffic =
  | { type: 'pair'; ends: [name: string, sent: number][] }
  | { type: 'send'; end: string; ports: string[] }
  | Receipt;

export type Receipt = {
  type: 'receive';
  end: string;
  /** Which of the messages to that end it is, from 1. */
  turn: number;
  ports: string[];
  /** The place of its task among the tick's entries. */
  index?: number;
  /** The message, for the case that its sender's tick never comes. */
  copy?: { data: unknown };
};

export type RecordedTick = {
  stream: string;
  entries: Entry[];
  running: Digest;
  traffic: Traffic[];
};

export type TickEntries = { tick: number; entries: readonly Entry[] };
export type TickToPlay = TickEntries & { checks: Checks };

/** What a stream needs to rerun its ticks. */
export type StreamScript = { ticks: TickEntries[]; crashTick: number; hasSubjects: boolean };
/** What one of them became, and what the stream noticed meanwhile. */
export type RerunTick = { ticks: RecordedTick[]; news: RerunNews[] };
export type RerunNews =
  | { type: 'change'; change: RerunChange }
  | { type: 'note' | 'error'; message: string }
  | { type: 'crash'; error: ErrorData }
  /** An event's listeners, each of which had a tick, are now more or fewer. */
  | { type: 'regrouped' };
export type PlayedTick = { running: Digest; suspects: Suspects; inspection?: TickInspection };

/** What a replaying stream tells the page's replayer as it happens. */
export type ReplayNote<Thrown = unknown> =
  | { type: 'play' }
  | { type: 'warning'; warning: Warning }
  | { type: 'error'; message: string }
  | { type: 'diverged'; message: string }
  | { type: 'rejection'; tick: number; error: Thrown }
  /** `what` is set for an error that the recording does not have. */
  | { type: 'crash'; tick: number; error: Thrown; what?: string };

/** A worker's first message, which comes before any of the game's. */
export type WorkerSetup = {
  id: string;
  script: { url: string; blob?: Blob; isModule: boolean };
  ownScript: string;
  mode: 'record' | 'replay' | 'rerun';
  served: boolean;
  exported: ExportedFiles | undefined;
  start: Start;
  clockStart: number;
  /** To the page's recorder or replayer. */
  port: MessagePort;
};

export type WorkerNews =
  | { type: 'started'; id: string; name: string; port: MessagePort }
  /** The game has no more use for it. */
  | { type: 'ended'; id: string };

export type FromWorker =
  | WorkerNews
  | { type: 'tick'; tick: RecordedTick }
  | { type: 'warning'; message: string }
  | { type: 'crash'; error: ErrorData }
  | { type: 'note'; note: ReplayNote<ErrorData> }
  | { type: 'played'; played: PlayedTick | RerunTick | undefined };

export type ToWorker =
  | ({ type: 'play'; painting: boolean; inspect?: InspectRequest } & TickToPlay)
  /** The first of these has the script. */
  | { type: 'rerun'; painting: boolean; tick: number; script?: StreamScript }
  /** The recording has ended, or the replay has no more ticks for it. */
  | { type: 'stop' };

/** The file's running hash, which takes in every stream's. */
export class RunningHash {
  private page = EMPTY_DIGEST;
  private workers: Digest | undefined;

  after(stream: string, running: Digest): Digest {
    if (stream) this.workers = combine(this.workers ?? EMPTY_DIGEST, running);
    else this.page = running;
    return this.workers ? combine(this.page, this.workers) : this.page;
  }
}
