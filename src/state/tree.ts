import { defined } from '../format/assert.ts';
import { typeName } from '../format/text.ts';
import { setOwn } from '../format/values.ts';
import { keyText } from './children.ts';
import { codeName } from './code.ts';
import { withoutProxies } from './hidden-links.ts';
import { type Family, familyOf, Kind, type StateTypes } from './kinds.ts';
import { keysByHolder, parsePattern, withoutItems } from './path-patterns.ts';
import { fieldsOf } from './properties.ts';

/** One object of a state tree. It holds what the hash counts, and nothing else. */
export type TreeNode = {
  /** `Object`, `Array`, `Map`, `Set`, `Date`, a typed array's name and so on. */
  type: string;
  /** The name of its class, or of the function that it is. */
  name?: string;
  /** Its named fields, and their values. */
  keys: string[];
  values: StateTree[];
  /** Elements, members, or a Map's keys and values in turn. */
  items: StateTree[];
  /** The live object, unless the tree came from a file. */
  source?: object;
};

export type StateTree = TreeNode | string | number | bigint | boolean | null | undefined;

type TreeOptions = { types?: StateTypes; ignore?: readonly string[] };

export function isTreeNode(value: StateTree): value is TreeNode {
  return typeof value === 'object' && value !== null;
}

/** A copy of a state to compare later, in which a `types` entry stands as what it describes. */
export function toStateTree(
  state: unknown,
  { types = {}, ignore = [] }: TreeOptions = {},
): StateTree {
  const ignored = keysByHolder(
    state,
    ignore.map((path) => parsePattern(path) ?? []),
  );
  const families = new Map<object | null, Family>();
  const met = new Map<unknown, StateTree>();
  const waiting: [TreeNode, Family][] = [];

  const toTree = (value: unknown): StateTree => {
    if (typeof value === 'function') return { ...emptyNode('Function'), name: codeName(value) };
    if (typeof value === 'symbol') return { ...emptyNode('Symbol'), items: [value.description] };
    if (typeof value !== 'object' || value === null) return value as StateTree;
    if (met.has(value)) return met.get(value);
    const source = withoutProxies(value);
    const prototype = Object.getPrototypeOf(source);
    const family = families.get(prototype) ?? familyOf(source, types);
    families.set(prototype, family);
    if (family.custom) {
      const { type } = family.custom;
      const described = toTree((type.explain ?? type.describe ?? type.save).call(type, value));
      // Writes go to the value itself, not to its description.
      if (isTreeNode(described) && described.type === 'Object') described.source = value;
      met.set(value, described);
      return described;
    }
    const isObject = family.kind === Kind.object || family.kind === Kind.error;
    const node = emptyNode(isObject ? 'Object' : typeName(source));
    node.source = source;
    if (family.isClass) node.name = codeName(prototype);
    met.set(value, node);
    waiting.push([{ ...node }, family]);
    return node;
  };

  const root = toTree(state);
  for (const [{ source, keys, values, items }, family] of waiting) {
    const object = defined(source, 'a waiting node has its object');
    const skipped = ignored.get(object);
    for (const [key, value] of fieldsOf(object, family, () => '(a getter)')) {
      if (skipped?.has(key) || (family.kind === Kind.array && /^\d+$/.test(String(key)))) continue;
      keys.push(keyText(key));
      values.push(toTree(value));
    }
    const contents = skipped ? withoutItems(object, family, skipped) : object;
    for (const item of itemsOf(contents, family)) items.push(toTree(item));
  }
  return root;
}

export function emptyNode(type: string): TreeNode {
  return { type, keys: [], values: [], items: [], source: undefined };
}

function itemsOf(object: object, { kind }: Family): Iterable<unknown> {
  switch (kind) {
    case Kind.array:
    case Kind.set:
      return object as Iterable<unknown>;
    case Kind.map:
      return [...(object as Map<unknown, unknown>)].flat();
    case Kind.date:
      return [(object as Date).getTime()];
    case Kind.regExp:
      return [String(object), (object as RegExp).lastIndex];
    case Kind.buffer:
      return new Uint8Array(object as ArrayBuffer);
    case Kind.view:
      return object instanceof DataView
        ? new Uint8Array(object.buffer, object.byteOffset, object.byteLength)
        : (object as Uint8Array);
    default:
      return [];
  }
}

const SHOWN_DEPTH = 3;
const SHOWN_PARTS = 200;

/** A state tree as plain data for a report, cut short where it is deep or large. */
export function toPlainData(root: StateTree): unknown {
  let left = SHOWN_PARTS;
  const plain = (value: StateTree, depth: number): unknown => {
    left--;
    if (!isTreeNode(value)) return value;
    const { type, name, keys, values, items } = value;
    if (type === 'Function' && name) return `(the function ${name})`;
    if (type === 'Function' || type === 'WeakRef') return `(a ${type})`;
    if (depth === SHOWN_DEPTH || left < 0) return '…';
    const some = (all: StateTree[]): unknown[] => {
      const shown = all.slice(0, Math.max(left, 2)).map((each) => plain(each, depth + 1));
      return shown.length < all.length ? [...shown, '…'] : shown;
    };
    if (type !== 'Object') return some(items);
    const object: Record<string, unknown> = {};
    for (const [index, each] of some(values).entries()) setOwn(object, keys[index], each);
    return object;
  };
  return plain(root, 0);
}
