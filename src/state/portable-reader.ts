import { show } from '../format/text.ts';
import type { ObjectLayout, StateCopy } from './copier.ts';
import { type Family, Kind, opaqueFamily, type StateTypes, VIEWS } from './kinds.ts';
import {
  BUILT_INS,
  type PortableCopy,
  type PortableLayout,
  type PortablePart,
  type SharedCode,
  staticMembersOf,
} from './portable-copier.ts';
import { nodesOf } from './restore.ts';
import { shapeOf } from './shapes.ts';
import { Tag, unpackTape } from './tape.ts';

// Makes an ordinary copy of a portable one, which may come from anyone.

/** How many cells of contents each kind has. Lists have as many as they like. */
const CONTENT_CELLS: Partial<Record<Kind, number>> = {
  [Kind.object]: 0,
  [Kind.error]: 0,
  [Kind.date]: 1,
  [Kind.regExp]: 3,
  [Kind.buffer]: 1,
  [Kind.view]: 3,
  [Kind.custom]: 1,
  [Kind.opaque]: 1,
};
const LISTS: Kind[] = [Kind.array, Kind.map, Kind.set];
/** The classes whose methods work only on an object of their own kind. */
const CLASS_OF_KIND: Partial<Record<Kind, { prototype: object }>> = {
  [Kind.map]: Map,
  [Kind.set]: Set,
  [Kind.date]: Date,
  [Kind.regExp]: RegExp,
  [Kind.buffer]: ArrayBuffer,
};

/** Throws, with any error, for one that is malformed. */
export function readPortableCopy(
  { packed, cells, parts }: PortableCopy,
  shared: SharedCode,
): StateCopy {
  insist(Number.isInteger(cells) && cells > 0 && cells <= packed.length, 'its length is wrong');
  const kept = parts.map((part) => keptOf(part, shared));
  const tape = unpackTape(packed, cells);
  const isLayout = (cell: number): boolean => parts[tape.words[2 * cell]][0] === 'layout';
  let heads = 0;
  for (let cell = 0; cell < cells; cell++) {
    const tag = tape.tagAt(cell);
    if (tag === Tag.head) heads++;
    if (tag === Tag.head || tag === Tag.kept)
      insist(isLayout(cell) === (tag === Tag.head), 'a value is out of place');
  }
  const nodes = nodesOf(tape, kept);
  insist(nodes.length === heads, 'its objects overlap');
  for (const { layout, contents, end } of nodes) {
    const { kind } = layout.family;
    insist(
      LISTS.includes(kind) ? end > contents : end - contents === CONTENT_CELLS[kind],
      'an object has the wrong size',
    );
    // A number in its place would be taken for a length.
    if (kind === Kind.view)
      insist(
        tape.tagAt(contents) === Tag.object &&
          nodes[tape.words[2 * contents]].layout.family.kind === Kind.buffer,
        'an array has no buffer',
      );
  }
  // Each use of a buffer makes a copy of it.
  const buffers = nodes
    .filter(({ layout }) => layout.family.kind === Kind.buffer)
    .map(({ contents }) => tape.words[2 * contents]);
  insist(new Set(buffers).size === buffers.length, 'two buffers are one');
  return { packed, cells, kept, size: packed.length };
}

function insist(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new Error(problem);
}

function keptOf(part: PortablePart, { types, setupConstants }: SharedCode): unknown {
  switch (part[0]) {
    case 'value':
      insist(typeof part[1] !== 'object' || part[1] instanceof ArrayBuffer, 'a value is malformed');
      return part[1];
    case 'symbol':
      return Symbol.for(part[1]);
    case 'setup':
      insist(
        Number.isInteger(part[1]) && setupConstants[part[1]],
        'it has a constant that setup() does not give',
      );
      return setupConstants[part[1]];
    case 'static': {
      const [, member] =
        staticMembersOf(typeNamed(part[1], types).class).find(([key]) => key === part[2]) ?? [];
      insist(member, `the game has no ${show(`${part[1]}.${part[2]}`)}`);
      return member;
    }
    default:
      return layoutOf(part[1], types);
  }
}

function typeNamed(name: string, types: StateTypes): StateTypes[string] {
  insist(
    Object.hasOwn(types, name),
    `it holds a ${show(name, 60)}, which the game's \`types\` do not name`,
  );
  return types[name];
}

function isOfItsClass({ kind, view, prototype }: Family): boolean {
  if (kind === Kind.custom || kind === Kind.opaque) return true;
  const instance: object = Object.create(prototype);
  const found = [...Object.values(CLASS_OF_KIND), ...VIEWS].find((each) =>
    Object.prototype.isPrototypeOf.call(each.prototype, instance),
  );
  return found === (kind === Kind.view ? VIEWS[view] : CLASS_OF_KIND[kind]);
}

function layoutOf(
  { kind, type: name, builtIn, view, keys, properties }: PortableLayout,
  types: StateTypes,
): ObjectLayout {
  const type = name === undefined ? undefined : typeNamed(name, types);
  const prototype =
    (type?.class ?? BUILT_INS.find((each) => each.name === builtIn))?.prototype ?? null;
  const family: Family = { ...opaqueFamily(prototype, kind), view };
  insist(
    (kind === Kind.custom) === (type?.save !== undefined),
    'a type is not kept as the game keeps it',
  );
  insist(isOfItsClass(family), 'an object is not of its class');
  if (name !== undefined && type?.save) family.custom = { name, type };
  // Only an ordinary object gets such a key as its own.
  const isKey = (key: unknown): boolean =>
    typeof key === 'string' && (key !== '__proto__' || kind === Kind.object);
  insist(!keys || (keys.every(isKey) && !properties), 'a key is malformed');
  insist(
    !(keys || properties) || (kind !== Kind.opaque && kind !== Kind.custom),
    'a constant has fields',
  );
  return {
    family,
    shape: keys && shapeOf(keys),
    properties: properties?.map(([writable, enumerable]) => ({
      key: '',
      descriptor: { value: undefined, writable, enumerable },
    })),
  };
}
