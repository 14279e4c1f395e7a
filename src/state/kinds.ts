import { typeName } from '../format/text.ts';
import { TYPED_ARRAYS } from '../format/values.ts';
import {
  type Constructor,
  hasPrivateFields,
  holdsData,
  isNative,
  ownValue,
  type PrivateReader,
  privateReaderOf,
} from './code.ts';

/** How to keep objects whose insides retick cannot see, such as a wasm world. */
// biome-ignore lint/suspicious/noExplicitAny: one game's types each have their own parameters
export type StateType<Value = any, Saved = any> = {
  /** Its instances, and those of its subclasses, are kept in this way. */
  class: abstract new (
    ...args: never[]
  ) => Value;
  /** All that is needed to rebuild the value. It may hold anything that state may. */
  save(value: Value): Saved;
  /** Makes a new value of what `save` gave. */
  restore(saved: Saved): Value;
  /** What is hashed and compared, if `save` gives more than the value's meaning. */
  describe?(value: Value): unknown;
  /** What diffs and the player show, if `describe` is shaped for speed. It must say as much. */
  explain?(value: Value): unknown;
  /** Frees a value that a seek or the end of a replay has discarded. */
  dispose?(value: Value): void;
};

/** Names a class whose fields retick can read, so that a portable snapshot may hold its instances. */
export type NamedClass = Pick<StateType, 'class'> & {
  [Member in Exclude<keyof StateType, 'class'>]?: undefined;
};

/** By a name of the game's choosing. That of a type with `save` is hashed. */
export type StateTypes = Readonly<Record<string, StateType | NamedClass>>;

/** The types that say how they are saved. */
export function savedTypes(types: StateTypes = {}): [name: string, type: StateType][] {
  return Object.entries(types).filter(
    (entry): entry is [string, StateType] => entry[1].save !== undefined,
  );
}

/** The numbers are hashed, and so are part of the file format. */
export const Kind = {
  object: 0,
  array: 1,
  map: 2,
  set: 3,
  date: 4,
  regExp: 5,
  buffer: 6,
  view: 7,
  custom: 8,
  /** Kept by reference and not looked into. */
  opaque: 9,
  /** Only in format version 1. */
  refused: 10,
  error: 11,
  /** Only in snapshots: the hash reads what is behind it. */
  proxy: 12,
} as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

/** Marks objects of retick's own that a game may keep in its state, such as `ctx`. */
export const BY_REFERENCE: unique symbol = Symbol();

export const VIEWS = [...TYPED_ARRAYS, DataView] as const;

/** What all objects with one prototype have in common. */
export type Family = {
  kind: Kind;
  prototype: object | null;
  /** Whether its named properties are state too. An ordinary array has none. */
  named: boolean;
  /** Index into VIEWS. */
  view: number;
  custom: { name: string; type: StateType } | undefined;
  /** Whether the prototype is one of the game's, and so says which class an object is of. */
  isClass: boolean;
  /** That class's number in a hasher's last walk, which saves a look-up for each object. */
  numbered?: { walk: number; number: number };
  /** Each gives the #private fields that one of its classes declares. */
  privateReaders: PrivateReader[];
  /** Whether the prototype is an object with data of its own, as from `Object.create(defaults)`. */
  inheritsData?: boolean;
  /** What its members hold that cannot be read, if anything. */
  unseen?: 'private' | 'opaque' | 'inherited';
};

const BUILT_IN_KINDS = new Map<string, Kind>([
  ['Map', Kind.map],
  ['Set', Kind.set],
  ['Date', Kind.date],
  ['RegExp', Kind.regExp],
  ['ArrayBuffer', Kind.buffer],
  ['WeakRef', Kind.opaque],
  ['FinalizationRegistry', Kind.opaque],
]);

export function familyOf(value: object, types: StateTypes): Family {
  const family = builtInFamilyOf(value, types);
  const { kind, prototype } = family;
  if (kind === Kind.custom || kind === Kind.opaque) return family;
  const classes = classesOf(prototype);
  const own = classes.filter((each) => !isPlatformClass(each));
  family.isClass = prototype !== null && !isPlatformPrototype(prototype);
  family.inheritsData =
    prototype !== null && !Object.hasOwn(prototype, 'constructor') && holdsData(prototype);
  family.privateReaders = own.flatMap((each) => privateReaderOf(each) ?? []).reverse();
  if (own.some((each) => !privateReaderOf(each) && hasPrivateFields(each))) {
    family.unseen = 'private';
  }
  if (kind !== Kind.object) return family;
  if (classes.some(({ name }) => name === 'Error'))
    return { ...family, kind: Kind.error, isClass: true };
  const isIterator = /(Generator|Iterator)$/.test(typeName(value));
  const extendsPlatform = classes.length - own.length > 1;
  if (isIterator || (extendsPlatform && own.length === 0)) {
    return { ...opaqueFamily(prototype), unseen: 'opaque' };
  }
  return extendsPlatform ? { ...family, unseen: 'inherited' } : family;
}

export function opaqueFamily(prototype: object | null, kind: Kind = Kind.opaque): Family {
  const plain = { named: false, view: -1, custom: undefined, isClass: false, privateReaders: [] };
  return { kind, prototype, ...plain, unseen: undefined, inheritsData: false, numbered: undefined };
}

/** What all format versions agree on. Anything else is an ordinary object. */
export function builtInFamilyOf(value: object, types: StateTypes): Family {
  const prototype: object | null = Object.getPrototypeOf(value);
  const classes = classesOf(prototype);
  const plain = opaqueFamily(prototype);
  for (const each of classes) {
    const found = savedTypes(types).find(([, type]) => type.class === each);
    if (found) return { ...plain, kind: Kind.custom, custom: { name: found[0], type: found[1] } };
  }
  if (BY_REFERENCE in value) return plain;
  if (Array.isArray(value)) return { ...plain, kind: Kind.array, named: classes.length > 2 };
  const type = typeName(value);
  const view = ArrayBuffer.isView(value) ? VIEWS.findIndex((each) => each.name === type) : -1;
  if (view >= 0) return { ...plain, kind: Kind.view, view };
  const kind = BUILT_IN_KINDS.get(type) ?? Kind.object;
  return { ...plain, kind, named: kind !== Kind.opaque };
}

/** Node writes some of the platform's classes in JavaScript, such as URL. */
function isPlatformClass(each: Constructor): boolean {
  if (isNative(each)) return true;
  const tag = ownValue(each.prototype, Symbol.toStringTag);
  return typeof tag === 'string' && Reflect.get(globalThis, tag) === each;
}

function isPlatformPrototype(prototype: object): boolean {
  const owner = ownValue(prototype, 'constructor');
  return typeof owner === 'function' && owner.prototype === prototype && isPlatformClass(owner);
}

/** Nearest first. */
export function classesOf(start: object | null): Constructor[] {
  const classes = [];
  for (let prototype = start; prototype; prototype = Object.getPrototypeOf(prototype)) {
    const owner = ownValue(prototype, 'constructor');
    if (typeof owner === 'function') classes.push(owner);
  }
  return classes;
}
