// Which of a step's reads and writes concern one slot of the heap.

import type { Access, Log } from '../heap/access-logger.ts';
import type { HeapSlot } from '../heap/path.ts';
import { isBinary, kindsOf } from '../heap/stores.ts';
import { isAssignment, KEYED_METHODS } from '../instrument/sites.ts';

/** The key of a slot that stands for all of a collection. */
export const ANY_KEY = Symbol('any key');

export type AccessTarget = Pick<HeapSlot, 'holder' | 'key'>;

export type Write = {
  access: Access;
  offset: number;
  /** Whether the step wrote or made the value's own holder, and not just one further out. */
  isOwn: boolean;
  /** Each write of the step that changed the same slot, in order. */
  changes: Access[];
};

const ONLY_WRITES = /^(push|unshift|fill|clear|add|set\w*)$/;
const READS_AND_WRITES = /^(pop|shift|splice|sort|reverse|copyWithin|delete|exec|test)$/;

export function readsOf(log: Log, target: AccessTarget): Access[] {
  return concerning(log, target).filter((access) => {
    const { accessKind } = access.site;
    if (isBuiltInCall(access)) return !ONLY_WRITES.test(access.key as string);
    return accessKind !== 'write' && accessKind !== 'writeAll' && accessKind !== 'create';
  });
}

/** Assignments and calls that set it, in order. Making the holder does not count. */
function writesOf(log: Log, target: AccessTarget): Access[] {
  const isTarget = (key: unknown): boolean =>
    target.key === ANY_KEY || sameProperty(key, target.key);
  return concerning(log, target).filter((access) => {
    const { accessKind } = access.site;
    const method = access.key as string;
    if (access.keys) return access.keys.some(isTarget);
    if (isBuiltInCall(access)) return ONLY_WRITES.test(method) || READS_AND_WRITES.test(method);
    return isAssignment(accessKind) || accessKind === 'writeAll';
  });
}

/**
 * The write that gave the last of `targets` its value, where each target holds the next one.
 * A new object's field counts as written where the object is assigned to a field, if it is.
 */
export function lastWriter(log: Log, targets: readonly AccessTarget[]): Write | undefined {
  let made: Write | undefined;
  for (const target of targets.toReversed()) {
    const { holder, key } = target;
    const isOwn = made?.isOwn ?? target === targets.at(-1);
    const writes = ArrayBuffer.isView(holder)
      ? writesToBytes(log, holder, key)
      : writesOf(log, target);
    const changes = writes.filter(({ isIdle }) => !isIdle);
    const access = changes.at(-1) ?? writes.at(-1);
    const creation = log.accesses.get(holder)?.find(({ site }) => site.accessKind === 'create');
    if (access && !(access.site.initializes && creation)) {
      if (made && (creation || isBuiltIn(holder))) return made;
      return { access, offset: access.site.offset, isOwn, changes };
    }
    const maker = access ?? creation;
    if (!maker && made) return made;
    if (maker) {
      const offset = maker.site.fields?.get(String(key)) ?? maker.site.offset;
      made ??= { access: maker, offset, isOwn, changes: [] };
    }
  }
  return made;
}

/** Through any view of the buffer, as in `fog.subarray(8, 16).fill(1)`. */
function writesToBytes(log: Log, view: ArrayBufferView, key: unknown): Access[] {
  const [start, end] = bytesAt(view, key);
  return (viewWritesIn(log).get(view.buffer) ?? [])
    .filter((write) => write.start < end && start < write.end)
    .map(({ access }) => access);
}

type ViewWrite = { access: Access; start: number; end: number };
const viewWrites = new WeakMap<Log, Map<object, ViewWrite[]>>();

/** By buffer, and in order. */
function viewWritesIn(log: Log): Map<object, ViewWrite[]> {
  const known = viewWrites.get(log);
  if (known) return known;
  const byBuffer = new Map<object, ViewWrite[]>();
  const accesses = [...log.accesses.keys()]
    .filter(ArrayBuffer.isView)
    .flatMap((view) => writesOf(log, { holder: view, key: ANY_KEY }))
    .sort((first, second) => first.index - second.index);
  for (const access of accesses) {
    const view = access.object as ArrayBufferView;
    const writes = byBuffer.get(view.buffer) ?? [];
    byBuffer.set(view.buffer, writes);
    for (const key of access.keys ?? [access.key]) {
      const [start, end] = bytesAt(view, key);
      writes.push({ access, start, end });
    }
  }
  viewWrites.set(log, byBuffer);
  return byBuffer;
}

/** One element's bytes in the buffer, or the whole view's if the key is no index. */
function bytesAt(view: ArrayBufferView, key: unknown): [start: number, end: number] {
  const { byteOffset, byteLength, BYTES_PER_ELEMENT: size = 1 } = view as Uint8Array;
  if (typeof key !== 'number') return [byteOffset, byteOffset + byteLength];
  const start = byteOffset + key * size;
  return [start, start + size];
}

function concerning(log: Log, { holder, key }: AccessTarget): Access[] {
  const accesses = log.accesses.get(holder) ?? [];
  if (key === ANY_KEY) return accesses;
  const isCollection = accesses.length > 0 && isBuiltIn(holder);
  return accesses.filter((access) => {
    const { accessKind } = access.site;
    if (accessKind === 'readAll' || accessKind === 'writeAll') return true;
    if (!isCollection) return sameProperty(access.key, key);
    if (accessKind === 'call' && KEYED_METHODS.test(access.key as string) && !isBinary(holder)) {
      return access.argument === key;
    }
    const resizes = access.key === 'size' || (access.key === 'length' && accessKind !== 'read');
    return accessKind === 'call' || resizes || sameProperty(access.key, key);
  });
}

function sameProperty(first: unknown, second: unknown): boolean {
  const isName = (key: unknown): boolean => typeof key === 'string' || typeof key === 'number';
  return first === second || (isName(first) && isName(second) && String(first) === String(second));
}

function isBuiltInCall({ site, object }: Access): boolean {
  return site.accessKind === 'call' && isBuiltIn(object);
}

/** Whether its methods work on contents that no instrumented code touches. */
function isBuiltIn(holder: object): boolean {
  if (holder instanceof RegExp) return true;
  return kindsOf(holder).some((kind) => /^(items|entries|members|time|weak)$/.test(kind));
}
