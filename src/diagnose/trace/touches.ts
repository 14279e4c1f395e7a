// Which of a step's reads and writes concern one slot of the heap.
import type { Slot } from '../heap/route.ts';
import { isBinary, kindsOf } from '../heap/stores.ts';
import type { Log, Touch } from './tracer.ts';

/** The key of a slot that stands for all of a collection. */
export const ANY_KEY = Symbol('any key');

export type Target = Pick<Slot, 'holder' | 'key'>;

export type Write = { touch: Touch; offset: number };

const KEYED = /^(get|has|set|add|delete)$/;
const ONLY_WRITES = /^(push|unshift|fill|clear|add|set\w*)$/;
const READS_AND_WRITES = /^(pop|shift|splice|sort|reverse|copyWithin|delete)$/;

export function readsOf(log: Log, target: Target): Touch[] {
  return concerning(log, target).filter((touch) => {
    const { access } = touch.site;
    if (isBuiltInCall(touch)) return !ONLY_WRITES.test(touch.key as string);
    return access !== 'write' && access !== 'writeAll' && access !== 'create';
  });
}

/** Assignments and calls that change it. Making the holder does not count. */
export function writesOf(log: Log, target: Target): Touch[] {
  return concerning(log, target).filter((touch) => {
    const { access } = touch.site;
    const method = touch.key as string;
    if (isBuiltInCall(touch)) return ONLY_WRITES.test(method) || READS_AND_WRITES.test(method);
    return ['write', 'writeAll', 'update', 'adjust'].includes(access);
  });
}

/**
 * The write that gave the last of `targets` its value, where each target holds the next one.
 * A new object's field counts as written where the object is assigned to a field, if it is.
 */
export function lastWriter(log: Log, targets: readonly Target[]): Write | undefined {
  let made: Write | undefined;
  for (const target of targets.toReversed()) {
    const { holder, key } = target;
    const touch = writesOf(log, target).at(-1) ?? writeToSameBytes(log, holder);
    const creation = log.touches.get(holder)?.find(({ site }) => site.access === 'create');
    if (touch && !(touch.site.initializes && creation)) {
      if (made && (creation || isBuiltIn(holder))) return made;
      return { touch, offset: touch.site.offset };
    }
    const maker = touch ?? creation;
    if (!maker && made) return made;
    if (maker) {
      made ??= { touch: maker, offset: maker.site.fields?.get(String(key)) ?? maker.site.offset };
    }
  }
  return made;
}

const viewWrites = new WeakMap<Log, Map<object, Touch>>();

/** A write through another view of the holder's buffer, such as `fog.subarray(8, 16).fill(1)`. */
function writeToSameBytes(log: Log, holder: object): Touch | undefined {
  if (!ArrayBuffer.isView(holder)) return undefined;
  let byBuffer = viewWrites.get(log);
  if (!byBuffer) {
    byBuffer = new Map();
    viewWrites.set(log, byBuffer);
    for (const view of log.touches.keys()) {
      const last = ArrayBuffer.isView(view) && writesOf(log, { holder: view, key: ANY_KEY }).at(-1);
      if (last) byBuffer.set(view.buffer, last);
    }
  }
  const touch = byBuffer.get(holder.buffer);
  return touch?.object === holder ? undefined : touch;
}

function concerning(log: Log, { holder, key }: Target): Touch[] {
  const touches = log.touches.get(holder) ?? [];
  if (key === ANY_KEY) return touches;
  const isCollection = touches.length > 0 && isBuiltIn(holder);
  return touches.filter((touch) => {
    const { access } = touch.site;
    if (access === 'readAll' || access === 'writeAll') return true;
    if (!isCollection) return sameProperty(touch.key, key);
    if (access === 'call' && KEYED.test(touch.key as string) && !isBinary(holder)) {
      return touch.argument === key;
    }
    const resizes = touch.key === 'size' || (touch.key === 'length' && access !== 'read');
    return access === 'call' || resizes || sameProperty(touch.key, key);
  });
}

function sameProperty(first: unknown, second: unknown): boolean {
  const isName = (key: unknown): boolean => typeof key === 'string' || typeof key === 'number';
  return first === second || (isName(first) && isName(second) && String(first) === String(second));
}

function isBuiltInCall({ site, object }: Touch): boolean {
  return site.access === 'call' && isBuiltIn(object);
}

/** Whether its methods work on contents that no instrumented code touches. */
function isBuiltIn(holder: object): boolean {
  return kindsOf(holder).some((kind) => /^(items|entries|members|time|weak)$/.test(kind));
}
