import { typeName } from '../../format/text.ts';
import { setOwn, TYPED_ARRAYS } from '../../format/values.ts';

const MAX_DEPTH = 64;
const MAX_OBJECTS = 50_000;
const COPIED = new Set<string>(['Date', 'ArrayBuffer', ...TYPED_ARRAYS.map(({ name }) => name)]);

/**
 * Any value as plain data, to be hashed, shown or sent. The browser's own objects, which differ
 * between browsers, are left as their type's name, and getters are not called.
 */
export function plainCopyOf(root: unknown): unknown {
  const ancestors = new Set<object>();
  const seen = new Set<object>();
  let budget = MAX_OBJECTS;
  const copy = (value: unknown): unknown => {
    if (typeof value === 'function' || typeof value === 'symbol') return `(${typeof value})`;
    if (typeof value !== 'object' || value === null) return value;
    if (ancestors.has(value)) return '(circular)';
    // Showing a shared object each time could take exponentially long.
    if (seen.has(value)) return '(shown above)';
    if (--budget < 0 || ancestors.size > MAX_DEPTH) return '(cut short)';
    seen.add(value);
    ancestors.add(value);
    const result = contents(value);
    ancestors.delete(value);
    return result;
  };
  const contents = (value: object): unknown => {
    const type = typeName(value);
    if (Array.isArray(value)) return Array.from(value, copy);
    if (type === 'Set') return Array.from(value as Set<unknown>, copy);
    if (type === 'Map') return Array.from(value as Map<unknown, unknown>, (pair) => pair.map(copy));
    if (COPIED.has(type)) {
      return ArrayBuffer.isView(value) ? (value as Uint8Array).slice() : structuredClone(value);
    }
    if (type !== 'Object') return `(${type})`;
    const fields: Record<string, unknown> = {};
    for (const key of Object.keys(value)) {
      const field = Object.getOwnPropertyDescriptor(value, key);
      if (field && 'value' in field) setOwn(fields, key, copy(field.value));
    }
    return fields;
  };
  return copy(root);
}
