// Looks closely at one tick of a replay, for `retick diagnose`.
import { show } from '../format/text.ts';
import { type Checker, pageTexts } from './runtime/checks.ts';
import { drawing, nameOf } from './runtime/draw-hash.ts';
import { pictureOf } from './runtime/plain-copy.ts';
import { stage } from './runtime/runtime.ts';
import { WRITE_HOOK } from './runtime/schema.ts';
import { offStage } from './runtime/tasks.ts';

/** What to find the last writer of: a field of the watched value, by its keys, or the DOM text. */
export type Sought = { keys: (string | number)[] } | { text: number };
export type Examine = { tick: number; sought?: Sought };

export type Examination = {
  draws: { name: string; args: unknown[]; stack: string }[];
  /** The stack of each use of the generator. */
  randoms: string[];
  texts: string[];
  watched: unknown;
  writer?: { file: string; line: number };
};

const MAX_CALLS = 50_000;
const MAX_ELEMENTS = 4096;

/** Starts to look. The function that it returns gives what was seen. */
export function examine(checker: Checker, sought: Sought | undefined): () => Examination {
  const seen: Examination = { draws: [], randoms: [], texts: [], watched: undefined };
  Error.stackTraceLimit = 30;
  drawing.onCall = (name, args) => {
    if (seen.draws.length === MAX_CALLS) return;
    seen.draws.push({
      name,
      args: offStage(() => args.map(argumentPicture)),
      stack: String(new Error().stack),
    });
  };
  stage.onRandom = () => {
    if (seen.randoms.length < MAX_CALLS) seen.randoms.push(String(new Error().stack));
  };
  if (sought) {
    const look = (): unknown =>
      'text' in sought
        ? texts()[sought.text]
        : checker.evaluateWatch((value) => show(pictureOf(fieldOf(value, sought.keys)), 10_000));
    let before = look();
    Reflect.set(window, WRITE_HOOK, (value: unknown, file: string, line: number) => {
      if (stage.watching) return value;
      const now = look();
      if (now !== before) seen.writer = { file, line };
      before = now;
      return value;
    });
  }
  return () => ({ ...seen, texts: texts(), watched: checker.watched });
}

function texts(): string[] {
  return pageTexts()
    .map(({ data }) => data.trim())
    .filter(Boolean);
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

function argumentPicture(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) {
    return typeof value === 'function' ? undefined : value;
  }
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  return isList
    ? Array.prototype.slice.call(value, 0, MAX_ELEMENTS).map(argumentPicture)
    : `(${nameOf(value)})`;
}
