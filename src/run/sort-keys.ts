import { isPlainObject, sameValue } from '../format/values.ts';

/** Params that went through a database come back with their keys in another order. */
export function sortKeys(value: unknown, mapLeaf = (leaf: unknown) => leaf): unknown {
  if (Array.isArray(value)) return value.map((item) => sortKeys(item, mapLeaf));
  if (!isPlainObject(value)) return mapLeaf(value);
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, sortKeys(value[key], mapLeaf)]));
}

export function sameInAnyKeyOrder(left: unknown, right: unknown): boolean {
  return sameValue(sortKeys(left), sortKeys(right));
}
