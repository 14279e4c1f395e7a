// Looks closely at one tick of a replay, for `retick diagnose`.

import { show, typeName } from '../../format/text.ts';
import { WRITE_HOOK } from '../../portable/hooks.ts';
import type { Checker } from './checks.ts';
import { drawing, nameOf } from './draw-hash.ts';
import { plainCopyOf } from './plain-copy.ts';
import { runtime } from './runtime.ts';
import { withoutRecording } from './tasks.ts';

const SHOWN = {
  text: (): string[] =>
    runtime.realms
      .flatMap(({ realm }) => realm.texts?.() ?? [])
      .map((text) => text.trim())
      .filter(Boolean),
  elements: (): string[] => runtime.realms.flatMap((realm) => realm.startTags()),
};
export type ShownList = keyof typeof SHOWN;

/** What to find the last writer of: a field of the watched value, by its keys, or a part of the DOM. */
export type TraceTarget = { keys: (string | number)[] } | { list: ShownList; index: number };
export type InspectRequest = { tick: number; traceTarget?: TraceTarget };

export type TickInspection = {
  /** `hash` is the running one, which also covers what `args` leaves out of a long array. */
  draws: { name: string; args: unknown[]; stack: string; hash: number }[];
  /** The stack of each use of the generator. */
  randoms: string[];
  text: string[];
  elements: string[];
  watched: unknown;
  /** The stack of the last write that changed the target. */
  writer?: string;
};

const MAX_CALLS = 50_000;
const MAX_ELEMENTS = 4096;

/** Starts to look. The function that it returns gives what was seen. */
export function inspect(
  checker: Checker,
  traceTarget: TraceTarget | undefined,
): () => TickInspection {
  const seen: TickInspection = {
    draws: [],
    randoms: [],
    text: [],
    elements: [],
    watched: undefined,
  };
  Error.stackTraceLimit = 30;
  runtime.onDraw = (name, args) => {
    if (seen.draws.length === MAX_CALLS) return;
    seen.draws.push({
      name,
      args: withoutRecording(() => args.map(plainArgument)),
      stack: String(new Error().stack),
      hash: drawing.digest()[0],
    });
  };
  runtime.onRandom = () => {
    if (seen.randoms.length < MAX_CALLS) seen.randoms.push(String(new Error().stack));
  };
  if (traceTarget) {
    const look = (): unknown =>
      'list' in traceTarget
        ? SHOWN[traceTarget.list]()[traceTarget.index]
        : checker.evaluateWatch((value) =>
            show(plainCopyOf(fieldOf(value, traceTarget.keys)), 10_000),
          );
    let before = look();
    const onWrite = (value: unknown): unknown => {
      if (runtime.watching) return value;
      const now = look();
      if (now !== before) seen.writer = String(new Error().stack);
      before = now;
      return value;
    };
    const globals = [globalThis, ...runtime.realms.map(({ global }) => global)];
    for (const global of globals) Reflect.set(global, WRITE_HOOK, onWrite);
  }
  return () => ({
    ...seen,
    text: SHOWN.text(),
    elements: SHOWN.elements(),
    watched: checker.watched,
  });
}

function fieldOf(root: unknown, keys: (string | number)[]): unknown {
  return keys.reduce((holder: unknown, key) => {
    const list =
      holder instanceof Map || holder instanceof Set
        ? Array.from(holder as Iterable<unknown>)
        : holder;
    return Reflect.get(Object(list), key);
  }, root);
}

function plainArgument(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) {
    return typeof value === 'function' ? undefined : value;
  }
  if (typeName(value) === 'ArrayBuffer') return plainArgument(new Uint8Array(value as ArrayBuffer));
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  return isList
    ? Array.prototype.slice.call(value, 0, MAX_ELEMENTS).map(plainArgument)
    : `(${nameOf(value)})`;
}
