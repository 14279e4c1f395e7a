import { typeName } from '../format/text.ts';
import { TYPED_ARRAYS } from '../format/values.ts';

/** How to keep objects whose insides retick cannot see, such as #private fields or a wasm world. */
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

/** By a name of the game's choosing, which is hashed. */
export type StateTypes = Readonly<Record<string, StateType>>;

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
  refused: 10,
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
  /** For a refused family, what its members are and what to do instead. */
  refusal: string;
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

const USE_TYPES =
  'give the game a `types` entry that saves and restores it, or keep it out of the state (what `load()` returns is not hashed)';
const REMEDIES = new Map([
  ['Promise', 'use ctx.task(), whose outcome arrives as an input'],
  ['WeakMap', 'use a Map'],
  ['WeakSet', 'use a Set'],
  ['Generator', 'keep its progress in plain fields'],
  ['Error', 'keep a code or a message of your own, since engines word errors differently'],
]);

export function familyOf(value: object, types: StateTypes): Family {
  const prototype: object | null = Object.getPrototypeOf(value);
  const classes = classesOf(prototype);
  const plain = { prototype, named: false, view: -1, custom: undefined, refusal: '' };
  for (const each of classes) {
    const found = Object.entries(types).find(([, type]) => type.class === each);
    if (found) return { ...plain, kind: Kind.custom, custom: { name: found[0], type: found[1] } };
  }

  if (BY_REFERENCE in value) return { ...plain, kind: Kind.opaque };
  const type = typeName(value);
  const refuse = (what: string): Family => {
    const refusal = `${what}. To fix it, ${REMEDIES.get(type) ?? USE_TYPES}`;
    return { ...plain, kind: Kind.refused, refusal };
  };
  const name = classes[0]?.name || type;
  const sources = classes.map((each) => Function.prototype.toString.call(each));
  if (sources.some(hasPrivateMembers)) {
    return refuse(`a ${name} with #private members, which cannot be read from outside`);
  }
  if (Array.isArray(value)) return { ...plain, kind: Kind.array, named: classes.length > 2 };
  if (ArrayBuffer.isView(value)) {
    const view = VIEWS.findIndex((each) => each.name === type);
    if (view >= 0) return { ...plain, kind: Kind.view, view };
  }
  const builtIn = BUILT_IN_KINDS.get(type);
  if (builtIn) return { ...plain, kind: builtIn, named: builtIn !== Kind.opaque };
  const native = classes.some(
    (each, i) => each.name !== 'Object' && /\{\s*\[native code]\s*}$/.test(sources[i]),
  );
  // Generators, iterators and URLs have a tag of their own and nothing visible.
  if (native || (type !== 'Object' && Object.keys(value).length === 0)) {
    return refuse(`a ${type === 'Object' ? name : type}, whose insides cannot be read`);
  }
  return { ...plain, kind: Kind.object, named: true };
}

/** Static ones do not count: they belong to the class, like any other module state. */
function hasPrivateMembers(source: string): boolean {
  const namesIn = (pattern: RegExp): string[] =>
    Array.from(source.matchAll(pattern), ([, name]) => name);
  const statics = namesIn(/\bstatic[\s*]*(?:(?:async|get|set)[\s*]*)?(#[\w$]+)/g);
  return namesIn(/\.(#[\w$]+)/g).some((name) => !statics.includes(name));
}

/** Nearest first. */
function classesOf(start: object | null): { name: string }[] {
  const classes = [];
  for (let prototype = start; prototype; prototype = Object.getPrototypeOf(prototype)) {
    const owner = Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value;
    if (typeof owner === 'function') classes.push(owner);
  }
  return classes;
}
