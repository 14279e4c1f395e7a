import { joinPath, show } from '../format/text.ts';

/** The values directly inside an object, each with its path, for messages that say where. */
export function* childrenOf(object: object, path: string): Generator<[string, unknown], void> {
  let index = 0;
  if (object instanceof Map) {
    for (const [key, value] of object) {
      const keyed = typeof key !== 'object' || key === null;
      if (!keyed) yield [`${path}.keys()[${index}]`, key];
      yield [keyed ? `${path}.get(${show(key, 60)})` : `${path}.values()[${index}]`, value];
      index++;
    }
  } else if (object instanceof Set) {
    for (const value of object) yield [`${path}.values()[${index++}]`, value];
  }
  for (const [key, value] of Object.entries(object)) yield [joinPath(path, key), value];
}
