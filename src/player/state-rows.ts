import { isIdentifier, joinPath, show, typeName } from '../format/text.ts';
import { codeName } from '../state/code.ts';
import { withoutProxies } from '../state/hidden-links.ts';
import { type Family, familyOf } from '../state/kinds.ts';
import { fieldsOf } from '../state/properties.ts';

/** One value of a state, frozen, so that it can be compared with the same value a tick later. */
export type RowNode = {
  /** A property, an index, or a Map's key as text. */
  key: string;
  parent: RowNode | undefined;
  /** A primitive as it is. For anything else, undefined. */
  value?: unknown;
  /** What an object is, such as `Array(3)`. */
  label?: string;
  /** For an object that is shown in full elsewhere. */
  sameAs?: RowNode;
  collection?: 'Map' | 'Set';
  children?: Map<string, RowNode>;
  /** Whether it, or anything in it, differs from the tick before. */
  changed?: boolean;
  /** What it was then: null if it is new. */
  was?: RowNode | null;
};

const MAX_NODES = 150_000;
const GETTER = Symbol();

const families = new WeakMap<object, Family>();

/** Breadth first, so that a shared object is shown at its shortest path and a limit cuts the depths. */
export function rowNodesOf(state: unknown, describe: (value: object) => unknown): RowNode {
  const seen = new Map<object, RowNode>();
  const waiting: [RowNode, object][] = [];
  let room = MAX_NODES;
  const nodeOf = (key: string, value: unknown, parent: RowNode | undefined): RowNode => {
    if (value === GETTER) return { key, parent, label: 'getter' };
    if (typeof value === 'function')
      return { key, parent, label: `function ${codeName(value)}`.trim() };
    if (typeof value !== 'object' || value === null) return { key, parent, value };
    const node: RowNode = { key, parent, sameAs: seen.get(value) };
    if (node.sameAs) return node;
    const shown = describe(withoutProxies(value));
    if (typeof shown !== 'object' || shown === null) return nodeOf(key, shown, parent);
    node.label = labelOf(shown);
    if (shown instanceof Map) node.collection = 'Map';
    if (shown instanceof Set) node.collection = 'Set';
    seen.set(value, node);
    waiting.push([node, shown]);
    return node;
  };
  const root = nodeOf('state', state, undefined);
  for (const [node, object] of waiting) {
    const size = sizeOf(object) ?? 0;
    if (size > room) {
      node.label += ', too large to show';
      continue;
    }
    node.children = new Map();
    for (const [key, value] of entriesOf(object)) node.children.set(key, nodeOf(key, value, node));
    room -= node.children.size;
  }
  return root;
}

export function markChanges(root: RowNode, before: RowNode): void {
  const waiting: [RowNode, RowNode | undefined][] = [[root, before]];
  for (const [node, was] of waiting) {
    if (!was || differs(node, was)) {
      node.was = was ?? null;
      for (let up: RowNode | undefined = node; up && !up.changed; up = up.parent) up.changed = true;
    }
    if (!was?.children) continue;
    for (const [key, child] of node.children ?? []) waiting.push([child, was.children.get(key)]);
  }
}

export function rowTextOf({ label, sameAs, value }: RowNode): string {
  return sameAs ? `→ ${rowPathOf(sameAs) || 'state'}` : (label ?? show(value, 120));
}

export function rowPathOf(node: RowNode): string {
  const keys: string[] = [];
  for (let each = node; each.parent; each = each.parent) keys.push(each.key);
  return keys.reduceRight(joinPath, '');
}

/** JavaScript that gives the row's value, if `root` gives the state. */
export function rowExpressionOf(node: RowNode, root: string): string {
  const { parent, key } = node;
  if (!parent) return root;
  const holder = rowExpressionOf(parent, root);
  if (parent.collection === 'Set') return `Array.from(${holder})[${key}]`;
  if (parent.collection !== 'Map') {
    return isIdentifier(key)
      ? `${holder}.${key}`
      : `${holder}[${/^\d+$/.test(key) ? key : JSON.stringify(key)}]`;
  }
  if (!key.startsWith('#')) return `${holder}.get(${key})`;
  return `Array.from(${holder}, ([key, value]) => ({ key, value }))[${key.slice(1)}]`;
}

/** The rows whose path or value holds each of the words, shallowest first. */
export function searchRows(root: RowNode, text: string, limit: number): RowNode[] {
  const words = text.toLowerCase().split(/\s+/);
  const found: RowNode[] = [];
  const waiting: [RowNode, string][] = [[root, '']];
  for (const [node, path] of waiting) {
    const line = `${path} ${rowTextOf(node)}`.toLowerCase();
    if (node.parent && words.every((word) => line.includes(word))) {
      if (found.push(node) === limit) break;
      continue;
    }
    for (const child of node.children?.values() ?? [])
      waiting.push([child, joinPath(path, child.key)]);
  }
  return found;
}

function differs(node: RowNode, was: RowNode): boolean {
  if (node.sameAs || was.sameAs) return rowTextOf(node) !== rowTextOf(was);
  const sameSize = node.children?.size === was.children?.size;
  return !(sameSize && node.label === was.label && Object.is(node.value, was.value));
}

function sizeOf(object: object): number | undefined {
  if (object instanceof Map || object instanceof Set) return object.size;
  const isList = Array.isArray(object) || ArrayBuffer.isView(object);
  return isList ? (object as unknown[]).length : undefined;
}

function labelOf(object: object): string {
  if (object instanceof Date) return `Date(${object.toJSON()})`;
  if (object instanceof RegExp) return String(object);
  if (object instanceof ArrayBuffer) return show(object);
  const name = Object.getPrototypeOf(object)?.constructor?.name || typeName(object);
  const size = sizeOf(object);
  return size === undefined ? name : `${name}(${size})`;
}

function entriesOf(object: object): [string, unknown][] {
  if (object instanceof Set) return Object.entries([...object]);
  if (Array.isArray(object) || ArrayBuffer.isView(object)) return Object.entries(object);
  if (!(object instanceof Map)) return namedEntriesOf(object);
  return [...object].map(([key, value], index) =>
    Object(key) === key ? [`#${index}`, { key, value }] : [show(key, 200), value],
  );
}

/** It runs no getter, since one that fills a cache would change the game. */
function namedEntriesOf(object: object): [string, unknown][] {
  const prototype = Object.getPrototypeOf(object) ?? Object.prototype;
  const family = families.get(prototype) ?? familyOf(object, {});
  families.set(prototype, family);
  return fieldsOf(object, family, () => GETTER).map(([key, value]) => [String(key), value]);
}
