import { defined } from '../../../format/assert.ts';
import { typeName } from '../../../format/text.ts';
import { sourceOf } from '../../../state/code.ts';
import { BY_REFERENCE } from '../../../state/kinds.ts';
import { putItems } from './checkpoint.ts';
import { isOwned, Scope } from './hidden.ts';
import { fingerprint, type HeapPath, type PathStep } from './path.ts';
import {
  ABSENT,
  elementsOf,
  hasWeakKeys,
  isBinary,
  kindsOf,
  leadsToCode,
  reorder,
  STORES,
  type StoreKind,
} from './stores.ts';

/** One thing in which two heaps differ. */
export type HeapDifference = {
  heapPath: HeapPath;
  /** Whether it is the contents or the order of the collection at `heapPath`, not the value there. */
  whole: boolean;
  /** Gives the wrong run what the right one has. */
  copy(): void;
};

/** Two objects that play the same part in their runs. */
type Pair = { right: object; wrong: object; parent?: Pair; step?: PathStep };

// With more differing elements than this, a buffer is one item.
const MAX_ELEMENTS = 4096;

/** All that differs between two runs of the same code. Neither may move on while it is in use. */
export function compareHeaps(right: Scope, wrong: Scope): HeapDifference[] {
  return new HeapComparer().run(right, wrong);
}

class HeapComparer {
  private readonly items: HeapDifference[] = [];
  private readonly pairs = new Map<unknown, Pair>();
  private readonly taken = new Set<unknown>();
  private readonly pending: (() => void)[] = [];
  // The state is paired first, so that whatever else points into it finds its own partner there.
  private readonly later: (() => void)[] = [];
  private readonly weak: (() => void)[] = [];

  run(right: Scope, wrong: Scope): HeapDifference[] {
    const roots: Pair = { right, wrong };
    for (const name of right.layout.names) {
      const queue = name === 'state' ? this.pending : this.later;
      queue.push(() => this.meet(roots, 'variables', name, name));
    }
    const queues = [this.pending, this.later, this.weak];
    for (let queue = queues[0]; queue; queue = queues.find(({ length }) => length > 0) as []) {
      for (const task of queue.splice(0)) task();
    }
    return this.items;
  }

  /** Pairs two objects, unless they are unlike or one has a partner already. */
  private join(right: unknown, wrong: unknown, parent: Pair, step: PathStep): boolean {
    if (Object.is(right, wrong) || this.pairs.get(right)?.wrong === (wrong ?? ABSENT)) return true;
    if (!isOwned(right) || !isOwned(wrong) || !areAlike(right, wrong)) return false;
    // Each run must keep its own `ctx`.
    if (BY_REFERENCE in right) return true;
    if (this.pairs.has(right) || this.taken.has(wrong)) return false;
    const pair = { right, wrong, parent, step };
    this.pairs.set(right, pair);
    this.taken.add(wrong);
    this.pending.push(() => this.visit(pair));
    return true;
  }

  private meet(pair: Pair, kind: StoreKind, rightKey: unknown, wrongKey: unknown): void {
    const store = STORES[kind];
    const value = store.get(pair.right, rightKey);
    const present = store.get(pair.wrong, wrongKey);
    if (Object.is(value, present)) return;
    const keyPair = this.pairs.get(rightKey);
    const step = { kind, key: keyPair ? '' : rightKey, keyPath: keyPair && heapPathOf(keyPair) };
    if (this.join(value, present, pair, step)) return;
    const copy = (): void => store.set(pair.wrong, wrongKey, this.translate(value));
    this.items.push({ heapPath: [...heapPathOf(pair), step], whole: false, copy });
  }

  private visit(pair: Pair): void {
    if (isBinary(pair.right)) this.visitBinary(pair);
    else if (Array.isArray(pair.right)) this.visitArray(pair);
    else {
      for (const kind of kindsOf(pair.right)) {
        const visit = (): void => this.visitStore(pair, kind);
        const keyed = kind === 'entries' || kind === 'members';
        if (hasWeakKeys(pair.right, kind)) this.weak.push(() => this.visitWeak(pair, kind));
        else if (leadsToCode(kind) || kind === 'weak') this.later.push(visit);
        else if (keyed && STORES[kind].keys(pair.right).some(isOwned)) this.later.push(visit);
        else visit();
      }
    }
  }

  private visitStore(pair: Pair, kind: StoreKind): void {
    const store = STORES[kind];
    const [rightKeys, wrongKeys] = [store.keys(pair.right), store.keys(pair.wrong)];
    this.joinEqual(rightKeys, wrongKeys, pair, kind);
    const partners = new Map(
      [...this.pairsOf(rightKeys)].map(({ right, wrong }) => [wrong, right]),
    );
    const strays = wrongKeys.filter((key) => isOwned(key) && !partners.has(key));
    if (strays.length > 0 || rightKeys.some((key) => isOwned(key) && !this.pairs.has(key))) {
      this.addWhole(pair, () => {
        for (const key of store.keys(pair.wrong)) store.set(pair.wrong, key, ABSENT);
        const copies = new Map<object, object>();
        for (const key of rightKeys) {
          const value = this.translate(store.get(pair.right, key), copies);
          store.set(pair.wrong, this.translate(key, copies), value);
        }
      });
      return;
    }
    const order = rightKeys.map((key) => this.pairs.get(key)?.wrong ?? key);
    for (const [index, key] of rightKeys.entries()) this.meet(pair, kind, key, order[index]);
    const shared = new Set(order);
    for (const key of wrongKeys) if (!shared.has(key)) this.meet(pair, kind, key, key);
    // Keys that are copied over come last, which may be another order too.
    const sameOrder = wrongKeys
      .filter((key) => shared.has(key))
      .every((key, i) => key === order[i]);
    if (!sameOrder && store.moveLast) this.addWhole(pair, () => reorder(pair.wrong, store, order));
  }

  private *pairsOf(rights: readonly unknown[]): Generator<Pair> {
    for (const right of rights) {
      const pair = this.pairs.get(right);
      if (pair) yield pair;
    }
  }

  private visitWeak(pair: Pair, kind: StoreKind): void {
    for (const { right, wrong } of [...this.pairs.values()]) this.meet(pair, kind, right, wrong);
  }

  private visitArray(pair: Pair): void {
    const [right, wrong] = [pair.right, pair.wrong] as unknown[][];
    if (right.length === wrong.length && !isReordered(right, wrong)) {
      for (let index = 0; index < right.length; index++) {
        if (!Object.is(right[index], wrong[index])) this.meet(pair, 'items', index, index);
      }
      return;
    }
    this.joinEqual(right, wrong, pair, 'items');
    this.addWhole(pair, () => putItems(wrong, this.translate([...right]) as unknown[]));
  }

  private visitBinary(pair: Pair): void {
    const [right, wrong] = [pair.right, pair.wrong].map(elementsOf) as Uint8Array[];
    const differing: number[] = [];
    for (let index = 0; index < right.length && differing.length <= MAX_ELEMENTS; index++) {
      if (!Object.is(right[index], wrong[index])) differing.push(index);
    }
    if (differing.length > MAX_ELEMENTS) this.addWhole(pair, () => wrong.set(right));
    else for (const index of differing) this.meet(pair, 'items', index, index);
  }

  /** Pairs objects of two lists by their contents, where their places tell nothing. */
  private joinEqual(right: unknown[], wrong: unknown[], parent: Pair, kind: StoreKind): void {
    const free = new Map<number, unknown[]>();
    for (const each of wrong.toReversed()) {
      if (!isOwned(each) || this.taken.has(each)) continue;
      const print = fingerprint(each, 1);
      if (!free.get(print)?.push(each)) free.set(print, [each]);
    }
    for (const [index, each] of right.entries()) {
      if (!isOwned(each) || this.pairs.has(each)) continue;
      const equal = free.get(fingerprint(each, 1))?.pop();
      if (equal) this.join(each, equal, parent, { kind, key: index });
    }
  }

  private addWhole(pair: Pair, copy: () => void): void {
    this.items.push({ heapPath: heapPathOf(pair), whole: true, copy });
  }

  /** A value of the right run as the wrong one would have it: its partner, or else a copy. */
  private translate(value: unknown, copies = new Map<object, object>()): unknown {
    const unfilled: object[] = [];
    const counterpart = (each: unknown): unknown => {
      if (!isOwned(each)) return each;
      const known = this.pairs.get(each)?.wrong ?? copies.get(each);
      if (known) return known;
      const prototype = Object.getPrototypeOf(each);
      const blank = blankOf(each, this.pairs.get(prototype)?.wrong ?? prototype);
      if (!blank) return each;
      copies.set(each, blank);
      if (!isBinary(each)) unfilled.push(each);
      return blank;
    };
    const result = counterpart(value);
    for (const original of unfilled) {
      for (const kind of kindsOf(original)) {
        const { keys, get, set } = STORES[kind];
        for (const key of leadsToCode(kind) ? [] : keys(original)) {
          set(
            defined(copies.get(original), 'what waits to be filled has a copy'),
            counterpart(key),
            counterpart(get(original, key)),
          );
        }
      }
    }
    return result;
  }
}

function heapPathOf(pair: Pair): HeapPath {
  const steps: PathStep[] = [];
  for (let at: Pair | undefined = pair; at?.step; at = at.parent) steps.push(at.step);
  return steps.reverse();
}

function areAlike(right: object, wrong: object): boolean {
  if (right instanceof Scope) return wrong instanceof Scope && right.layout === wrong.layout;
  if (typeof right === 'function') {
    return typeof wrong === 'function' && sourceOf(right) === sourceOf(wrong);
  }
  if (typeName(right) !== typeName(wrong) || wrong instanceof Scope) return false;
  if (isBinary(right)) return elementsOf(right).length === elementsOf(wrong).length;
  const [first, second] = [right, wrong].map((each) => Object.getPrototypeOf(each)?.constructor);
  return first?.name === second?.name;
}

function isReordered(right: unknown[], wrong: unknown[]): boolean {
  if (!isOwned(right[0])) return false;
  const [first, second] = [right, wrong].map((list) => list.map((each) => fingerprint(each, 1)));
  return first.join() !== second.join() && first.sort().join() === second.sort().join();
}

/** An object of the same sort to copy into, unless it is one that cannot be copied. */
function blankOf(original: object, prototype: object | null): object | undefined {
  if (Array.isArray(original)) return [];
  if (ArrayBuffer.isView(original) || original instanceof ArrayBuffer) {
    return (original as Uint8Array).slice?.(0);
  }
  if (original instanceof Scope || kindsOf(original).includes('privates')) return undefined;
  const blanks: Record<string, object> = {
    Object: {},
    Map: new Map(),
    Set: new Set(),
    Date: new Date(),
  };
  const blank = blanks[typeName(original)];
  return blank && Object.setPrototypeOf(blank, prototype);
}
