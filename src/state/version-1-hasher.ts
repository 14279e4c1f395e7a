// Format version 1 hashed less, and refused what it knew that it could not see. Its recordings hold
// those hashes, and may end in such a refusal.

import type { Digest } from '../format/entries.ts';
import { RetickError } from '../format/errors.ts';
import { printable, typeName } from '../format/text.ts';
import { isNative, sourceOf } from './code.ts';
import { Hasher } from './hasher.ts';
import { BY_REFERENCE, builtInFamilyOf, classesOf, type Family, Kind, VIEWS } from './kinds.ts';
import type { VisitedObject } from './visits.ts';

// Searching an array for named properties costs many times what hashing it does.
const ARRAY_CHECK_TICKS = 60;

export class Version1Hasher extends Hasher {
  hashAt(tick: number, state: unknown): Digest {
    for (const visited of tick % ARRAY_CHECK_TICKS === 0 ? this.met : []) {
      if (visited.family?.kind === Kind.array) visited.declassify();
    }
    return this.hash(state);
  }

  protected override newFamily(object: object): Family {
    const family = builtInFamilyOf(object, this.types);
    if (family.custom || BY_REFERENCE in object) return family;
    const classes = classesOf(family.prototype);
    const isOpaque =
      family.kind === Kind.object &&
      (classes.some((each) => each.name !== 'Object' && isNative(each)) ||
        (typeName(object) !== 'Object' && Object.keys(object).length === 0));
    const isRefused = isOpaque || classes.map(sourceOf).some(usesPrivateMembers);
    return isRefused ? { ...family, kind: Kind.refused } : family;
  }

  protected override classify(visited: VisitedObject): Family {
    const family = super.classify(visited);
    if (family.kind !== Kind.refused && !hasRefusedKey(visited.object, family)) return family;
    const path = this.pathOf(visited);
    const message = `${printable(path, 400)} is something that format version 1 could not hash.`;
    throw new RetickError('state', message, { path });
  }
}

function usesPrivateMembers(source: string): boolean {
  const namesIn = (pattern: RegExp): string[] =>
    Array.from(source.matchAll(pattern), ([, name]) => name);
  const statics = namesIn(/\bstatic[\s*]*(?:(?:async|get|set)[\s*]*)?(#[\w$]+)/g);
  return namesIn(/\.(#[\w$]+)/g).some((name) => !statics.includes(name));
}

/** An enumerable symbol key, or a name on an array or on a subclass of a typed array. */
function hasRefusedKey(object: object, { kind, named, view, prototype }: Family): boolean {
  if (kind === Kind.object) {
    const isVisible = (key: symbol): boolean =>
      Object.prototype.propertyIsEnumerable.call(object, key);
    return Object.getOwnPropertySymbols(object).some(isVisible);
  }
  const hidesNames =
    kind === Kind.view ? prototype !== VIEWS[view].prototype : kind === Kind.array && !named;
  if (!hidesNames || Object.values(object).length === (object as unknown[]).length) return false;
  return Object.keys(object).some((key) => !/^\d+$/.test(key));
}
