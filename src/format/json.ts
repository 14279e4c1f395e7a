import { escapeCharacter, show, UNPRINTABLE } from './text.ts';

const MAX_NODES = 2_000_000;
const MAX_DEPTH = 300;

/**
 * One line of JSON for any value. What JSON lacks becomes a string ("NaN", "-0", "12n") or an
 * array (a Map's pairs, a Set, a typed array). Terminal escapes come out escaped.
 */
export function toJson(value: unknown): string {
  return (JSON.stringify(jsonReady(value)) ?? 'null').replace(UNPRINTABLE, escapeCharacter);
}

export function jsonReady(root: unknown): unknown {
  const ancestors = new Set<object>();
  let nodes = 0;
  const convert = (value: unknown): unknown => {
    if (typeof value === 'number' && Number.isFinite(value) && !Object.is(value, -0)) return value;
    if (['number', 'bigint', 'symbol', 'function'].includes(typeof value)) {
      return show(value, 10_000);
    }
    if (typeof value !== 'object' || value === null) return value;
    if (ancestors.has(value)) return '(circular)';
    if (++nodes > MAX_NODES || ancestors.size > MAX_DEPTH) return '(cut short)';
    if (value instanceof Date) return value.toJSON();
    ancestors.add(value);
    const list = value instanceof ArrayBuffer ? new Uint8Array(value) : value;
    const converted =
      Symbol.iterator in list
        ? Array.from(list as Iterable<unknown>, convert)
        : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, convert(item)]));
    ancestors.delete(value);
    return converted;
  };
  return convert(root);
}
