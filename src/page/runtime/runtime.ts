import type { Entry } from '../../format/entries.ts';
import type { FormatRules } from '../../format/versions.ts';
import type { DeterministicGlobals } from '../../sources/deterministic-globals.ts';
import type { Task, Warning } from './schema.ts';

/** An answer as it is stored: one plain value, or a tag and its parts. */
export type Wire = readonly unknown[];

/** One read of the outside world: the `index`th of its kind and name in this task. */
export type Question = { kind: string; name: string; index: number };

/** The recorder or the replayer. Everything that is patched into the page works through it. */
export interface PageSession {
  readonly live: boolean;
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
}

/** What the runtime needs of the window or the worker that it runs in. */
export interface Realm {
  /** The URL of retick's own script, unless that is part of the game's. */
  readonly ownScript: string | undefined;
  /** What relative URLs start from. */
  baseUrl(): string;
  size(): { width: number; height: number };
  /** Patches the realm's APIs. Tick 0 lasts until `onLoaded` is called. */
  start(onLoaded: () => void): void;
  /** The text that is on show, and a way to hear that it may have changed. */
  text(): string;
  observeText(onChange: () => void): void;
  /** The classes and attributes that are on show, if it has any, and a way to hear of a change. */
  observeAttributes?(onChange: () => void): () => string;
  /** The function that it returns gives entries for what the person has scrolled, resized or typed. */
  observeView?(): () => Entry[];
  /** The URL of an image element, and undefined for any other object. */
  imageSource(object: object): string | undefined;
  /** For values that only this kind of realm has, such as elements. Undefined for any other. */
  toWire(value: unknown): Wire | undefined;
  fromWire(wire: Wire): unknown;
}

/** A realm is recorded or replayed once, so it has one runtime. `prepare` sets the first three. */
export const runtime = {
  session: undefined as unknown as PageSession,
  realm: undefined as unknown as Realm,
  rules: undefined as unknown as FormatRules,
  /** Whether retick's own server sends the page, so that every URL of its origin is a file. */
  served: false,
  /** Whether the watched expression is being evaluated. */
  watching: false,
  /** False while a replay has no use for pixels. */
  painting: true,
  audible: true,
  /** Called for each use of the generator, while a tick is being diagnosed. */
  onRandom: undefined as (() => void) | undefined,
};

export function warn(topic: string, subject: string, message: string): void {
  runtime.session.warn({ topic, subject, message });
}
