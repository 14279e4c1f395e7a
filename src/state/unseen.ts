// Names the parts of a state that a hash cannot take in.
import { printable, typeName } from '../format/text.ts';
import { codeName, mayHoldValues, sourceOf } from './code.ts';
import { proxyParts, weakMapKeys } from './hidden-links.ts';
import { type Family, Kind, type StateTypes } from './kinds.ts';
import { SHORT_LIST } from './properties.ts';
import { StateHasher } from './state-hasher.ts';
import type { VisitedObject } from './visits.ts';
import { pathInside } from './walker.ts';

/** `blocksSnapshots` if a restored copy would lose it, with no hash to notice. */
export type Unseen = { path: string; message: string; blocksSnapshots: boolean };

type Problem = { what: string; remedy: string; blocksSnapshots?: boolean };

const USE_TYPES = 'give its class a `types` entry that saves it, or keep it out of the state';
const USE_FIELDS = 'keep their values in fields, or report them with `checksum` or ctx.assert()';
const REMEDIES = new Map([
  ['Promise', 'use ctx.task(), whose outcome arrives as an input'],
  ['WeakMap', 'use a Map'],
  ['WeakSet', 'use a Set'],
  ['Generator', 'keep its progress in plain fields'],
]);
/** Listing the keys of a longer typed array would stall the game. */
const LONGEST_LISTED = 1 << 20;

/** Remembers what it has named, so that each kind of thing is named once. */
export class UnseenFinder {
  private readonly known = new Set<unknown>();

  /** In the hasher's last walk. */
  find(hasher: StateHasher): Unseen[] {
    const found: Unseen[] = [];
    for (const visited of hasher.met) {
      const problem = this.problemOf(visited, hasher);
      if (problem) found.push(unseenAt(hasher.pathOf(visited), problem));
    }
    // A library's object may hold dozens, and one for each field of the state tells enough.
    const fields = new Set<string | undefined>();
    for (const path of closurePaths(hasher, (source) => this.isNew(source))) {
      const field = path.match(/^state\.?[^.[]*/)?.[0];
      if (fields.has(field)) continue;
      fields.add(field);
      const what = 'is a function that may keep variables of its own';
      found.push(unseenAt(path, { what, remedy: USE_FIELDS }));
    }
    return found;
  }

  private problemOf(visited: VisitedObject, hasher: StateHasher): Problem | undefined {
    const { family, source, object } = visited;
    if (!family) return undefined;
    if (family.unseen && this.isNew(family.prototype)) return problemOfFamily(source, family);
    const isKey = family.kind === Kind.object && weakMapKeys.has(object);
    if (isKey && this.isNew(`WeakMap ${family.isClass && codeName(family.prototype ?? {})}`)) {
      const what = 'is a key of a WeakMap, which may hold some of its state';
      return { what, remedy: 'keep that in fields of the object', blocksSnapshots: true };
    }
    if (object !== source && this.hasNewClosure(proxyParts.get(object)?.handler)) {
      return { what: 'is a Proxy whose traps may keep variables of their own', remedy: USE_FIELDS };
    }
    if (family.kind === Kind.view && this.hasUnlistedKey(source as Uint8Array, family)) {
      const what = 'is a long typed array with named properties';
      return { what, remedy: 'keep those beside the array', blocksSnapshots: true };
    }
    const target = source instanceof WeakRef ? source.deref() : undefined;
    if (target && !hasher.visitedAs(target) && this.isNew(WeakRef)) {
      const what = 'is a WeakRef to an object outside the state';
      return { what, remedy: 'keep that object in the state' };
    }
    return undefined;
  }

  private hasNewClosure(handler: object | undefined): boolean {
    if (!handler || proxyParts.has(handler)) return false;
    return Object.values(Object.getOwnPropertyDescriptors(handler)).some(
      ({ value }) =>
        typeof value === 'function' && this.isNew(sourceOf(value)) && mayHoldValues(value),
    );
  }

  /** It asks the first array of each type and length. */
  private hasUnlistedKey(view: Uint8Array, { isClass, view: type }: Family): boolean {
    const { length } = view;
    if (isClass || !(length > SHORT_LIST && length <= LONGEST_LISTED)) return false;
    return this.isNew(`view ${type} ${Math.clz32(length)}`) && Object.keys(view).length > length;
  }

  private isNew(kind: unknown): boolean {
    return !this.known.has(kind) && Boolean(this.known.add(kind));
  }
}

/** The path of the first wanted function in a state that may keep variables of its own. */
export function findClosure(
  state: unknown,
  types: StateTypes,
  isWanted: (source: string) => boolean,
): string | undefined {
  const hasher = new StateHasher(types);
  try {
    hasher.hash(state, true);
  } catch {
    // A state that cannot be hashed has stopped its run, with a message of its own.
    return undefined;
  }
  const [path] = closurePaths(hasher, isWanted);
  return path;
}

function* closurePaths(
  hasher: StateHasher,
  isWanted: (source: string) => boolean,
): Generator<string> {
  const held = Array.from(hasher.laterCode, ([code, { holderId }]) => [code, holderId] as const);
  for (const [code, holderId] of [...held, ...hasher.getters]) {
    if (typeof code !== 'function' || holderId < 0) continue;
    if (!isWanted(sourceOf(code)) || !mayHoldValues(code)) continue;
    const holder = hasher.met[holderId];
    yield pathInside(holder, hasher.pathOf(holder), code);
  }
}

function unseenAt(path: string, { what, remedy, blocksSnapshots = false }: Problem): Unseen {
  const message = `${printable(path, 300)} ${what}, so no check sees that. To fix it, ${remedy}.`;
  return { path, message, blocksSnapshots };
}

function problemOfFamily(object: object, { unseen, prototype }: Family): Problem {
  const type = typeName(object);
  const name = (unseen !== 'opaque' && codeName(prototype ?? {})) || type;
  const is = `is ${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
  if (unseen === 'private') {
    const remedy = 'run the game through the retick command or retick/vite, which can read them';
    return { what: `${is} with #private fields`, remedy };
  }
  if (unseen === 'inherited') {
    return { what: `${is}, and the ${type} in it cannot be read`, remedy: USE_TYPES };
  }
  return { what: `${is}, whose insides cannot be read`, remedy: REMEDIES.get(type) ?? USE_TYPES };
}
