import { type Heap, isNil, isString, Node, Table, Tag, Value } from './heap.ts';

const PATH = /^state((?:\.[A-Za-z_]\w*|\[\d+\])*)$/;

/** One step of a path, and where its value was found last. */
type Step = { key: string | number; node: number; keyWord: number };

/** A path such as `state.units[2].hp`. Looking at it runs no Lua, so it can be done on every line. */
export class WatchedPath {
  private readonly steps: Step[];
  private readonly last = { tag: -1, low: 0, high: 0 };

  private constructor(keys: (string | number)[]) {
    this.steps = keys.map((key) => ({ key, node: 0, keyWord: 0 }));
  }

  /** Undefined for an expression that is more than a path. */
  static of(expression: string): WatchedPath | undefined {
    const rest = PATH.exec(expression.trim())?.[1];
    const keys = rest?.match(/\w+/g) ?? [];
    return rest === undefined
      ? undefined
      : new WatchedPath(keys.map((key) => (/^\d/.test(key) ? Number(key) : key)));
  }

  /**
   * True in doubt: for a table, whose contents are not watched, and for a field that
   * a metatable may give.
   */
  mayHaveChanged(heap: Heap, stateSlot: number): boolean {
    let slot = stateSlot;
    for (const step of this.steps) {
      const table = slot && heap.tagAt(slot) === Tag.table ? heap.word(slot) : 0;
      slot = table && find(heap, table, step);
      if (!slot && table && heap.word(table + Table.metatable)) return true;
    }
    const { last } = this;
    const [tag, low, high] = slot
      ? [heap.tagAt(slot), heap.word(slot), heap.word(slot + 4)]
      : [0, 0, 0];
    if (tag === last.tag && low === last.low && high === last.high) return tag === Tag.table;
    Object.assign(last, { tag, low, high });
    return true;
  }
}

/** The address of the value, or 0. */
function find(heap: Heap, table: number, step: Step): number {
  const { key, node } = step;
  if (typeof key === 'number' && key >= 1 && key <= heap.word(table + Table.arraySize)) {
    return heap.word(table + Table.array) + (key - 1) * Value.size;
  }
  const [first, end] = [heap.word(table + Table.nodes), heap.nodesEnd(table)];
  const isFilled = (at: number): boolean => !isNil(heap.tagAt(at));
  const isWithin = node >= first && node < end && (node - first) % Node.size === 0;
  if (isWithin && heap.word(node + Node.key) === step.keyWord && isFilled(node)) return node;
  for (let at = first; at < end; at += Node.size) {
    if (!isFilled(at)) continue;
    const [tag, word] = [heap.bytes[at + Node.keyTag], heap.word(at + Node.key)];
    const isText = isString(tag) && heap.bytesOf(word).length === String(key).length;
    if (isText ? heap.textOf(word) !== key : tag !== Tag.integer || word !== key) continue;
    Object.assign(step, { node: at, keyWord: word });
    return at;
  }
  return 0;
}
