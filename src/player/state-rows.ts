import { joinPath, show, typeName } from '../format/text.ts';

/** One value of a state, frozen, so that it can be compared with the same value a tick later. */
export type Part = {
  /** A property, an index, or a Map's key as text. */
  key: string;
  parent: Part | undefined;
  /** A primitive as it is. For anything else, undefined. */
  value?: unknown;
  /** What an object is, such as `Array(3)`. */
  label?: string;
  /** For an object that is shown in full elsewhere. */
  sameAs?: Part;
  children?: Map<string, Part>;
  /** Whether it, or anything in it, differs from the tick before. */
  changed?: boolean;
  /** What it was then: null if it is new. */
  was?: Part | null;
};

const MAX_PARTS = 150_000;

/** Breadth first, so that a shared object is shown at its shortest path and a limit cuts the depths. */
export function partsOf(state: unknown, describe: (value: object) => unknown): Part {
  const seen = new Map<object, Part>();
  const waiting: [Part, object][] = [];
  let room = MAX_PARTS;
  const partOf = (key: string, value: unknown, parent: Part | undefined): Part => {
    if (typeof value === 'function') return { key, parent, label: 'function' };
    if (typeof value !== 'object' || value === null) return { key, parent, value };
    const part: Part = { key, parent, sameAs: seen.get(value) };
    if (part.sameAs) return part;
    const shown = describe(value);
    if (typeof shown !== 'object' || shown === null) return partOf(key, shown, parent);
    part.label = labelOf(shown);
    seen.set(value, part);
    waiting.push([part, shown]);
    return part;
  };
  const root = partOf('state', state, undefined);
  for (const [part, object] of waiting) {
    const size = sizeOf(object) ?? 0;
    if (size > room) {
      part.label += ', too large to show';
      continue;
    }
    part.children = new Map();
    for (const [key, value] of entriesOf(object)) part.children.set(key, partOf(key, value, part));
    room -= part.children.size;
  }
  return root;
}

export function markChanges(root: Part, before: Part): void {
  const waiting: [Part, Part | undefined][] = [[root, before]];
  for (const [part, was] of waiting) {
    if (!was || differs(part, was)) {
      part.was = was ?? null;
      for (let up: Part | undefined = part; up && !up.changed; up = up.parent) up.changed = true;
    }
    if (!was?.children) continue;
    for (const [key, child] of part.children ?? []) waiting.push([child, was.children.get(key)]);
  }
}

export function textOf({ label, sameAs, value }: Part): string {
  return sameAs ? `→ ${pathOf(sameAs) || 'state'}` : (label ?? show(value, 120));
}

export function pathOf(part: Part): string {
  const keys: string[] = [];
  for (let each = part; each.parent; each = each.parent) keys.push(each.key);
  return keys.reduceRight(joinPath, '');
}

function differs(part: Part, was: Part): boolean {
  if (part.sameAs || was.sameAs) return textOf(part) !== textOf(was);
  const sameSize = part.children?.size === was.children?.size;
  return !(sameSize && part.label === was.label && Object.is(part.value, was.value));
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
  if (!(object instanceof Map)) return Object.entries(object);
  return [...object].map(([key, value], index) =>
    Object(key) === key ? [`#${index}`, { key, value }] : [show(key, 200), value],
  );
}
