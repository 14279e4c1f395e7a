import type { Entry } from '../../format/entries.ts';
import type { Header } from '../../format/header.ts';
import type { FormatRules } from '../../format/versions.ts';
import type { DeterministicGlobals } from '../../sources/deterministic-globals.ts';
import type { EmbeddedSite } from './exported-files.ts';
import type { RealmChecks } from './realm-checks.ts';
import type { Task, Warning } from './schema.ts';
import type { Traffic, WorkerNews } from './streams.ts';
import type { Callback, Load } from './tasks.ts';
import { perThread } from './thread.ts';

/** An answer as it is stored: one plain value, or a tag and its parts. */
export type Wire = readonly unknown[];

/** One read of the outside world: the `index`th of its kind and name in this task and frame. */
export type Question = {
  kind: string;
  name: string;
  index: number;
  frame: string;
  /** Whether it is asked of one object among many, and what is predicted before any answer. */
  isOwned?: boolean;
  first?: Wire;
};

/** What a rerun must be told, beyond what a replay is. */
export interface RerunHooks {
  /** This browser has something for the callback, such as a loaded file. */
  hear(callback: Callback, real: unknown): void;
  /** Takes the place of calling a listener, while the rerun dispatches an event. */
  collect(callback: Callback, event: Event): boolean;
  /** Whether the recording has no answer from that address. If so, it says so. */
  lacksAnswerFrom(name: string): boolean;
}

/** What every stream of a recording starts from. */
export type Start = Pick<Header, 'seed' | 'startTime' | 'zoneOffsetMinutes' | 'lowered'> & {
  formatVersion?: number;
  /** The origin that the page had when it was recorded. */
  origin: string;
};

/** The recorder or the replayer. Everything that is patched into the page works through it. */
export interface PageSession {
  readonly live: boolean;
  /** Set in a rerun, which the patched APIs otherwise take for a replay. */
  readonly rerun?: RerunHooks;
  readonly recall: DeterministicGlobals['recall'];
  /** `sameFrame` is set for a frame's callbacks after its first. */
  beginTask(task: Task, sameFrame: boolean): void;
  endTask(): void;
  /** Stores the answer unless it is `predicted`, or hands back the stored one. */
  answer(question: Question, predicted: Wire | undefined, ask: () => Wire): Wire | undefined;
  /** Says that something cannot be made exact. */
  warn(warning: Warning): void;
  /** A file that the game had when recorded cannot be had now. */
  lack(name: string): void;
  /** An error that the game did not catch. */
  threw(how: 'error' | 'rejection', message: string, error: unknown): void;
  /** A task cannot go as it did when recorded. */
  diverge(message: string): void;
  /** The task under way sends or receives a message that a replay will derive. */
  noteTraffic(traffic: Traffic): void;
  /** Tells the page's recorder or replayer of a worker. */
  noteWorker(news: WorkerNews): void;
}

/** What the runtime needs of the window or the worker that it runs in. */
export interface Realm {
  /** Empty for the page. `f1` is its first frame, and `f1w2` that frame's second worker. */
  readonly id: string;
  readonly isWorker?: boolean;
  /** The URL of retick's own script, unless that is part of the game's. */
  readonly ownScript: string | undefined;
  /** Where a worker can load retick from, if it can. */
  readonly workerScript: string | undefined;
  /** What relative URLs start from: for the game, and for the browser. */
  baseUrl(): string;
  nativeBaseUrl(): string;
  /** Patches the realm's APIs. Its loading lasts until `onLoaded` is called. */
  start(onLoaded: () => void): void;
  /** Whether it is a frame that has been taken out of its page. */
  isGone?(): boolean;
  /** The pieces of text that are on show, and a way to hear that they may have changed. */
  texts?(): string[];
  observeText?(onChange: () => void): void;
  /** The start tags of the elements that are on show, and a way to hear of a change. */
  observeAttributes?(onChange: () => void): () => string[];
  /** The function that it returns gives entries for what the person has scrolled, resized or typed. */
  observeView?(): () => Entry[];
  /** Shows the viewer of a replay what those entries hold, and moves CSS animations on. */
  show?(entries: readonly Entry[]): void;
  /** Journals an input event whole, if `listening` is part of the document. */
  journalEvent?(real: Event | undefined, type: string, listening: object): void;
  /** Makes such an event again, and dispatches it. Gives the reason if its target cannot take it. */
  dispatchAgain?(event: RecordedEvent): Event | string;
  /** The URL of an image element, and undefined for any other object. */
  imageSource?(object: object): string | undefined;
  /** What a replay must have before it may tell the game that this has loaded. */
  loadOf?(target: object): Load | undefined;
  /** For values that only this kind of realm has, such as elements. Undefined for any other. */
  toWire?(value: unknown): Wire | undefined;
  fromWire?(wire: Wire): unknown;
}

/** An input event as a file has it. One of format version 1 has only `field`, and `target` or none. */
export type RecordedEvent = {
  type: string;
  whole?: Wire;
  target?: object;
  /** What the game read of it. */
  field(key: string): unknown;
};

/** The realm of this copy of the script. */
export const here = { realm: undefined as unknown as Realm };

/** A thread is recorded or replayed once, so it has one runtime. `prepare` sets the first three. */
export const runtime = perThread('runtime', () => ({
  session: undefined as unknown as PageSession,
  start: undefined as unknown as Start,
  rules: undefined as unknown as FormatRules,
  /** The page or worker and its frames, by their ids' order. */
  realms: [] as RealmChecks[],
  /** Whether retick's own server sends the page, so that every URL of its origin is a file. */
  served: false,
  /** Set in an exported page, which holds what the server would send. */
  embedded: undefined as EmbeddedSite | undefined,
  /** Whether the watched expression is being evaluated. */
  watching: false,
  /** False while a replay has no use for pixels. */
  painting: true,
  /** True in the player, whose seeks leave out some paint. */
  followsPaint: false,
  audible: true,
  /** Called for each use of the generator and each draw call, while a tick is being diagnosed. */
  onRandom: undefined as (() => void) | undefined,
  onDraw: undefined as ((name: string, args: readonly unknown[]) => void) | undefined,
}));

export function warn(topic: string, subject: string, message: string): void {
  runtime.session.warn({ topic, subject, message });
}
