// What the entries of a page's recording mean. All of it is part of the file format.

import type { Entry } from '../../format/entries.ts';
import { damaged } from '../../format/errors.ts';
import type { Header } from '../../format/header.ts';
import type { RecordingReader } from '../../format/recording-reader.ts';
import type { StoredResult } from '../../format/recording-writer.ts';
import { printable } from '../../format/text.ts';
import { isPlainObject } from '../../format/values.ts';
import { BOOKMARK, CRASH, INPUT, REALM, VIEW } from '../../journal/journal.ts';
import { storedResultOf } from '../../run/stored-result.ts';
import { digestText, digestToHex } from '../../state/digest.ts';

export const CHECK = 'assert';
/** A task's `turn` for a message whose sender is not in the file, and the entry that then holds it. */
export const STORED_TURN = 0;
export const STORED_MESSAGE = { kind: 'message', name: 'data' } as const;
/** The entry that holds the part of the page's URL that the entry file does not give. */
export const ADDRESS = { kind: 'page', name: 'address' } as const;

/** The types of `<script>` that a browser runs. */
export const SCRIPT_TYPE = /^(|module|(text|application)\/(x-)?(java|ecma)script)$/i;
export const IMPORT_HOOK = '__retickImport';
/** Gives what the game is to see in place of `top`, `location` or `import.meta.url`. */
export const PLACE_HOOK = '__retickPlace';
/** Is told of a script that reads `location` where that hook cannot be put. */
export const UNREACHED_HOOK = '__retickUnreached';
/** Gives a dev server's client the globals that it is to use. */
export const DEV_CLIENT_HOOK = '__retickDevClient';

/** The entry that says that a dev server's client was kept out of the recording. */
export const DEV_CLIENT = { kind: 'load', name: 'dev client' } as const;
/** The topic of the warning after which a replay has to paint. */
export const UNSTORED_PIXELS = 'pixels';
/** The topics of the warnings that a script did not load. */
export const OWN_SCRIPT = 'script';
export const OUTSIDE_SCRIPT = 'outside script';
/** The topics of the warnings that the game may run where the recorder is not. */
export const LATE = 'late';
export const WORKER = 'worker';
export const OFFSCREEN = 'offscreen';
export const FRAME = 'frame';
export const SHARED_MEMORY = 'shared memory';
export const NOTHING_CHECKED =
  'Nothing that this page did after loading can be checked: it drew nothing, changed no text or ' +
  'attribute, and used no random number. Name its state with --watch.';
export const MAX_WARNINGS = 100;
const PERSONS_EVENTS = /^(key|mouse|pointer|touch|wheel|click|dblclick|input$|submit)/;

/**
 * One entry from the browser into game code. It is stored as an `input` entry named after its
 * source, and the entries after it, up to the next task, are what it read and what is checked.
 */
export type Task = {
  source: string;
  type: string;
  /** Which callback: they are numbered from 1 for each source and type, as the game makes them. */
  id: number;
  /** Tenths of a millisecond since the start. */
  at: number;
  /** For a message that a replay gets for itself: which one it is. */
  turn?: number;
  /** For a message between windows: the id of the one that sent it. */
  sender?: string;
  /** The id of the frame whose callback it is. */
  frame?: string;
  /** By this a rerun knows the callback again: a timer's delay, or the hash of what is listened to or loaded. */
  about?: number;
};

/** What a page keeps in `header.local`. */
export type PageFacts = {
  width: number;
  height: number;
  /** A digest of the watched expression. The expression itself would be code. */
  watch?: string;
  origin?: string;
  /** Where its site had it. */
  path?: string;
  /** Whether it was cross-origin isolated. */
  isolated?: boolean;
};

/** The names of two `view` entries: an event that no listener heard, and the watched value before a crash. */
export const UNHEARD_EVENT = 'event';
export const WATCHED_BEFORE = 'watched';

/** What a task is `about`, for a URL or a class. */
export function aboutOf(name: string): number {
  return digestText(name)[0] & 0xffff;
}

export function storedWatch(value: unknown): StoredResult {
  return storedResultOf(value, 8192);
}

export type Warning = { topic: string; subject: string; message: string };

export function taskEntry({ source, type, id, at, turn, sender, frame, about }: Task): Entry {
  const value: Omit<Task, 'source'> = { type, id, at };
  if (turn !== undefined) value.turn = turn;
  if (sender !== undefined) value.sender = sender;
  if (frame !== undefined) value.frame = frame;
  if (about !== undefined) value.about = about;
  return { kind: INPUT, name: source, value };
}

/** Begins a worker's tick. Within a task, it says which frame made the reads that follow. */
export function realmEntry(id: string): Entry {
  return { kind: REALM, name: id, value: null };
}

/** The id of the worker whose tick this is, or nothing for the page's. */
export function streamOf([first]: readonly Entry[]): string {
  return first?.kind === REALM ? first.name : '';
}

export function taskOf({ kind, name, value }: Entry): Task | undefined {
  if (kind !== INPUT || Array.isArray(value)) return undefined;
  const { type, id, at, turn, sender, frame, about } = (value ?? {}) as Task;
  const areTexts = [type, sender ?? '', frame ?? ''].every((each) => typeof each === 'string');
  if (!areTexts || ![id, at, turn ?? 0, about ?? 0].every(Number.isInteger)) {
    throw damaged('a task is malformed');
  }
  return { source: name, type, id, at, turn, sender, frame, about };
}

export function describeTask({ frame, ...task }: Task): string {
  if (frame)
    return `${describeTask(task)} of iframe ${printable(frame, 20).slice(1).replaceAll('f', '.')}`;
  const { source, type, id } = task;
  if (source === 'start') return 'the loading of the page';
  if (source === 'event') return `${printable(type, 60)} listener ${id}`;
  return printable(`${type || source} ${source === 'promise' ? 'promise' : 'callback'} ${id}`, 80);
}

export function warningEntry({ message, ...value }: Warning): Entry {
  return { kind: BOOKMARK, name: message, value };
}

export function warningOf({ kind, name, value }: Entry): Warning | undefined {
  if (kind !== BOOKMARK || !isPlainObject(value)) return undefined;
  return { topic: String(value.topic), subject: String(value.subject), message: name };
}

export function watchDigest(expression: string): string {
  return digestToHex(digestText(expression.replace(/\s+/g, '')));
}

export function factsOf({ local }: Header): PageFacts {
  const { width, height, watch, origin, path, isolated } = (local ?? {}) as Partial<PageFacts>;
  const site = /^https?:\/\/[\w.:[\]-]+$/.test(String(origin)) ? origin : undefined;
  return {
    ...windowSize(width, height),
    watch,
    origin: site,
    path: /^\/[^?#\\]*$/.test(String(path)) ? path : undefined,
    isolated: isolated === true,
  };
}

function windowSize(width: unknown, height: unknown): PageFacts {
  const side = (length: unknown, usual: number): number =>
    typeof length === 'number' && length >= 1 && length <= 16_384 ? length : usual;
  return { width: side(width, 800), height: side(height, 600) };
}

/** Each size that the window had, with the first tick that it was shown at. */
export function sizesOf(reader: RecordingReader): (PageFacts & { tick: number })[] {
  const sizes = [{ ...factsOf(reader.header), tick: 0 }];
  for (const { tick, entries } of reader.records()) {
    const value = entries.find(({ kind, name }) => kind === VIEW && name === 'size')?.value;
    if (Array.isArray(value)) sizes.push({ ...windowSize(value[0], value[1]), tick });
  }
  return sizes;
}

export function warningsIn(reader: RecordingReader): Warning[] {
  const warnings: Warning[] = [];
  for (const { entries } of reader.records()) {
    for (const entry of entries) {
      const warning = warningOf(entry);
      if (warning && warnings.length < MAX_WARNINGS) warnings.push(warning);
    }
  }
  return warnings;
}

/** Whether a check of that name, after tick 0, shows that there was play to check. */
export function showsPlay(checkName: string): boolean {
  return checkName !== 'timers' && checkName !== 'watch.all';
}

export function isAddress({ kind, name }: Entry): boolean {
  return kind === ADDRESS.kind && name === ADDRESS.name;
}

export function isRejection({ kind, name }: Entry): boolean {
  return kind === CRASH && name === 'rejection';
}

/** Whether the entry is something that the person did. */
export function isPersonsInput({ kind, name, value }: Entry): boolean {
  const type = (value as Partial<Task> | undefined)?.type;
  return (
    kind === INPUT &&
    (name.startsWith('gamepad') ? name.endsWith('.buttons') : PERSONS_EVENTS.test(String(type)))
  );
}

/** For each tick, the milliseconds from the start to its last task. */
export function timesOf(reader: RecordingReader): number[] {
  let latest = 0;
  return Array.from(reader.records(), ({ entries }) => {
    for (const entry of entries) latest = Math.max(latest, taskOf(entry)?.at ?? 0);
    return latest / 10;
  });
}
