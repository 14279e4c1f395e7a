// The paths of a game's `ignore` and `constant`, such as `units[*].sprite`.

import { ownValue, privateReaderOf } from './code.ts';
import { withoutProxies } from './hidden-links.ts';
import { classesOf, type Family, Kind } from './kinds.ts';

/** Its keys, with `undefined` for a star. */
export type PathPattern = (string | undefined)[];
type Match = { holder: object; key: unknown; value: unknown };

const STEP = /(?:^|\.)([^.[\]\s]+)|\[\s*(?:(\d+|\*)|"([^"]*)"|'([^']*)')\s*\]/gy;

/** Undefined for a text that is no path. */
export function parsePattern(text: string): PathPattern | undefined {
  const steps = [...text.trim().matchAll(STEP)];
  if (steps.length === 0 || steps.map(([step]) => step).join('') !== text.trim()) return undefined;
  return steps.map(([, name, index, double, single]) =>
    (name ?? index) === '*' ? undefined : (name ?? index ?? double ?? single),
  );
}

export function isPattern(value: unknown): boolean {
  return typeof value === 'string' && parsePattern(value) !== undefined;
}

/** Whether a path, as a diff gives it, lies at or in a place that fits a pattern's text. */
export function isUnder(path: string, patternText: string): boolean {
  const keys = parsePattern(path.replace(/\.values\(\)|\.get(?=\()/g, '')) ?? [];
  const pattern = parsePattern(patternText.replace(/^state\./, '')) ?? [];
  return pattern.every((key, index) => key === undefined || key === keys[index]);
}

/** The places in the state that fit. It runs no getter, and a path may begin with `state`. */
export function matchesOf(state: unknown, pattern: PathPattern): Match[] {
  const isPrefixed = pattern[0] === 'state' && !Object.hasOwn(Object(state), 'state');
  let matches: Match[] = [{ holder: {}, key: '', value: state }];
  for (const key of pattern.slice(isPrefixed ? 1 : 0)) {
    const holders = matches;
    matches = [];
    for (const { value } of holders) {
      if (typeof value === 'object' && value !== null)
        addMatches(withoutProxies(value), key, matches);
    }
  }
  return matches;
}

function addMatches(holder: object, wanted: string | undefined, matches: Match[]): void {
  if (holder instanceof Map || holder instanceof Set) {
    for (const [key, value] of holder.entries()) {
      const fits = wanted === undefined || (Object(key) !== key && String(key) === wanted);
      if (fits) matches.push({ holder, key, value });
    }
  }
  for (const key of wanted === undefined ? Object.keys(holder) : [wanted]) {
    const found = Object.getOwnPropertyDescriptor(holder, key);
    if (found) matches.push({ holder, key, value: found.value });
  }
  if (wanted === undefined || Object.hasOwn(holder, wanted)) return;
  // A path names a symbol key by its description, and a #private field as it is written.
  for (const key of Object.getOwnPropertySymbols(holder)) {
    if (key.description === wanted) matches.push({ holder, key, value: ownValue(holder, key) });
  }
  for (const each of classesOf(Object.getPrototypeOf(holder))) {
    const fields = privateReaderOf(each)?.(holder) ?? {};
    if (Object.hasOwn(fields, wanted)) matches.push({ holder, key: wanted, value: fields[wanted] });
  }
}

/** For each object that has any, the keys that fit one of the patterns. */
export function keysByHolder(
  state: unknown,
  patterns: readonly PathPattern[],
): Map<object, Set<unknown>> {
  const byHolder = new Map<object, Set<unknown>>();
  for (const { holder, key } of patterns.flatMap((pattern) => matchesOf(state, pattern))) {
    byHolder.set(holder, (byHolder.get(holder) ?? new Set()).add(key));
  }
  return byHolder;
}

/** A list or a collection in which the items under these keys count for nothing. */
export function withoutItems(object: object, { kind }: Family, keys: ReadonlySet<unknown>): object {
  if (kind === Kind.set)
    return new Set([...(object as Set<unknown>)].filter((item) => !keys.has(item)));
  if (kind === Kind.map) {
    return new Map([...(object as Map<unknown, unknown>)].filter(([key]) => !keys.has(key)));
  }
  if (kind !== Kind.array && kind !== Kind.view) return object;
  const copy = (object as unknown[]).slice();
  const blank = typeof copy[0] === 'bigint' ? 0n : 0;
  for (let index = 0; index < copy.length; index++)
    if (keys.has(String(index))) copy[index] = blank;
  return copy;
}
