import { joinPath, show } from '../format/text.ts';
import { type Family, Kind } from './kinds.ts';
import { fieldsOf } from './properties.ts';

/** The values directly inside an object, each with its path, for messages that say where. */
export function* childrenOf(
  object: object,
  family: Family,
  path: string,
): Generator<[string, unknown], void> {
  let index = 0;
  if (family.kind === Kind.map) {
    for (const [key, value] of Map.prototype.entries.call(object)) {
      const keyed = typeof key !== 'object' || key === null;
      if (!keyed) yield [`${path}.keys()[${index}]`, key];
      yield [keyed ? `${path}.get(${show(key, 60)})` : `${path}.values()[${index}]`, value];
      index++;
    }
  } else if (family.kind === Kind.set) {
    for (const value of Set.prototype.values.call(object)) {
      yield [`${path}.values()[${index++}]`, value];
    }
  } else if (family.kind === Kind.array) {
    for (const value of Array.prototype.values.call(object)) yield [joinPath(path, index++), value];
  }
  for (const [key, value] of fieldsOf(object, family, ({ get }) => get)) {
    yield [joinPath(path, keyText(key)), value];
  }
}

/** A key as `joinPath` takes it. */
export function keyText(key: string | symbol): string {
  return typeof key === 'string' ? key : `<[${String(key)}]>`;
}
