import { joinPath, printable, show } from '../format/text.ts';
import { namesDiffer } from './code.ts';
import type { StateTypes } from './kinds.ts';
import { isTreeNode, type StateTree, type TreeNode, toPlainData, toStateTree } from './tree.ts';

/** One step from the state's root towards a field: the two holders, and the key in each. */
export type TrailStep = { expected: TreeNode; actual: TreeNode; keys: [unknown, unknown] };

type FieldDifference = {
  /** Such as `units[17].target.x`. */
  path: string;
  expected: unknown;
  actual: unknown;
  /** The nearest holder that has an `id`, a `name` or a `kind`, such as `tank 17`. */
  entity?: string;
  /** Set for a container that holds the same in both states, in another order. */
  onlyOrder?: true;
  trail: TrailStep[];
};

type StateDiff = { differences: FieldDifference[]; total: number };

/** The fields in which two states differ, shallow ones first. `total` counts past `limit`. */
export function diffStates(
  expected: unknown,
  actual: unknown,
  types: StateTypes = {},
  limit = 100,
): StateDiff {
  return diffTrees(toStateTree(expected, { types }), toStateTree(actual, { types }), limit);
}

export function diffTrees(expected: StateTree, actual: StateTree, limit = 100): StateDiff {
  return new Differ(limit).diff(expected, actual);
}

/** Names an object by the fields that games usually give their entities. */
export function entityName(field: (key: string) => unknown): string | undefined {
  const words = [field('kind') ?? field('type'), field('name'), field('id')].filter(
    (word) => typeof word === 'string' || typeof word === 'number',
  );
  if (words.length === 0) return undefined;
  const bare = words.length === 1 && field('id') === words[0];
  return printable(bare ? `id ${words[0]}` : words.join(' '), 60);
}

/** Two values that stand in the same place. */
type ValuePair = {
  expected: StateTree;
  actual: StateTree;
  parent?: ValuePair;
  keys: [unknown, unknown];
  extend(path: string): string;
};

class Differ {
  private readonly limit: number;
  private readonly result: StateDiff = { differences: [], total: 0 };
  private readonly partners = new Map<TreeNode, TreeNode>();
  private readonly taken = new Set<TreeNode>();
  private readonly waiting: ValuePair[] = [];

  constructor(limit: number) {
    this.limit = limit;
  }

  diff(expected: StateTree, actual: StateTree): StateDiff {
    this.meet({ expected, actual, keys: ['', ''], extend: (path) => path });
    for (const pair of this.waiting) this.visit(pair);
    return this.result;
  }

  private meet(pair: ValuePair): void {
    const { expected, actual } = pair;
    if (!isTreeNode(expected) || !isTreeNode(actual)) {
      if (!Object.is(expected, actual)) this.report(pair);
    } else if (this.partners.get(expected) !== actual) {
      const shared = this.partners.has(expected) || this.taken.has(actual);
      if (shared || expected.type !== actual.type) this.report(pair);
      else if (namesDiffer(expected.name ?? '', actual.name ?? '')) {
        const [was, is] = [expected, actual].map(({ type, name }) =>
          type === 'Function' ? `(the function ${name})` : `(a ${name})`,
        );
        this.report({ ...pair, expected: was, actual: is });
      } else {
        this.partners.set(expected, actual);
        this.taken.add(actual);
        // An entity's home is the list that holds it, not a field that happens to point at it.
        if (expected.type !== 'Object' && nodeOf(pair.parent)?.type === 'Object') this.visit(pair);
        else this.waiting.push(pair);
      }
    }
  }

  private visit(pair: ValuePair): void {
    const [expected, actual] = [pair.expected, pair.actual] as TreeNode[];
    const entries = ({ keys, values }: TreeNode): Entries =>
      new Map(keys.map((key, index) => [key, values[index]]));
    this.visitEntries(pair, entries(expected), entries(actual), (path, key) =>
      joinPath(path, key as string),
    );
    if (expected.items.length + actual.items.length === 0) return;
    const [before, after] = [expected, actual].map(keyedItems);
    if (!before || !after) this.visitItems(pair, expected, actual);
    else {
      const method = expected.type === 'Map' ? 'get' : 'has';
      this.visitEntries(pair, before, after, (path, key) => `${path}.${method}(${show(key, 60)})`);
    }
  }

  private visitEntries(
    parent: ValuePair,
    before: Entries,
    after: Entries,
    join: (path: string, key: StateTree) => string,
  ): void {
    const absent = nodeOf(parent)?.type === 'Set' ? false : undefined;
    const isList = (key: StateTree): boolean => {
      const value = before.get(key);
      return isTreeNode(value) && value.type !== 'Object';
    };
    const keys = [...new Set([...before.keys(), ...after.keys()])];
    for (const key of [...keys.filter(isList), ...keys.filter((each) => !isList(each))]) {
      const [expected, actual] = [before, after].map((all) =>
        all.has(key) ? all.get(key) : absent,
      );
      const extend = (path: string): string => join(path, key);
      const pair: ValuePair = { expected, actual, parent, keys: [key, key], extend };
      if (before.has(key) && after.has(key)) this.meet(pair);
      else if (expected !== actual) this.report(pair);
      else this.report({ ...pair, [before.has(key) ? 'actual' : 'expected']: '(absent)' });
    }
    if (before.size !== keys.length || after.size !== keys.length) return;
    const order = [...after.keys()];
    const moved = keys.findIndex((key, index) => !Object.is(key, order[index]));
    if (moved < 0) return;
    const extend = (path: string): string => `${path}.keys()[${moved}]`;
    const [expected, actual] = [keys[moved], order[moved]];
    this.report({ expected, actual, parent, keys: [expected, actual], extend }, true);
  }

  private visitItems(parent: ValuePair, expected: TreeNode, actual: TreeNode): void {
    const { type } = expected;
    const [before, after] = [expected.items, actual.items];
    const at = (first: number, second: number): ValuePair => ({
      expected: before[first],
      actual: after[second],
      parent,
      keys: [first, second],
      extend: (path) => itemPath(path, type, second < 0 ? first : second),
    });
    if (before.length !== after.length) {
      const key = type === 'Map' || type === 'Set' ? 'size' : 'length';
      const [was, is] = [before, after].map(({ length }) => (type === 'Map' ? length / 2 : length));
      const extend = (path: string): string => joinPath(path, key);
      this.report({ expected: was, actual: is, parent, keys: [key, key], extend });
    }
    const pairs = pairById(before, after);
    if (!pairs && isReordered(expected, actual))
      this.report({ ...at(-1, -1), expected, actual, extend: (path) => path }, true);
    else if (!pairs) {
      for (let index = 0; index < Math.max(before.length, after.length); index++) {
        if (!Object.is(before[index], after[index])) this.meet(at(index, index));
      }
    }
    if (!pairs) return;
    const moved = pairs.find(([first, second]) => first !== second);
    if (moved && before.length === after.length) this.report(at(moved[0], moved[0]), true);
    for (const [first, second] of pairs) this.meet(at(first, second));
  }

  private report(pair: ValuePair, onlyOrder?: true): void {
    if (++this.result.total > this.limit) return;
    const chain: ValuePair[] = [];
    for (let at = pair; at.parent; at = at.parent) chain.push(at);
    chain.reverse();
    const trail = chain.map(({ parent, keys }) => {
      return { expected: parent?.expected, actual: parent?.actual, keys } as TrailStep;
    });
    const path = chain.reduce((text, step) => step.extend(text), '').replace(/^\./, '') || 'state';
    const entity = trail
      .slice(1)
      .map(({ actual }) => entityName((key) => fieldOf(actual, key)))
      .findLast(Boolean);
    const [expected, actual] = [toPlainData(pair.expected), toPlainData(pair.actual)];
    this.result.differences.push({
      path,
      expected,
      actual,
      ...(entity && { entity }),
      ...(onlyOrder && { onlyOrder }),
      trail,
    });
  }
}

type Entries = Map<StateTree, StateTree>;

function nodeOf(pair: ValuePair | undefined): TreeNode | undefined {
  return pair?.expected as TreeNode | undefined;
}

function fieldOf(value: StateTree, key: string): StateTree {
  return isTreeNode(value) ? value.values[value.keys.indexOf(key)] : undefined;
}

/** A Map or a Set by its keys, if none of them is an object. */
function keyedItems({ type, items }: TreeNode): Entries | undefined {
  if (type !== 'Map' && type !== 'Set') return undefined;
  const entries: Entries = new Map();
  for (let index = 0; index < items.length; index++) {
    const key = items[index];
    if (isTreeNode(key)) return undefined;
    entries.set(key, type === 'Set' ? true : items[++index]);
  }
  return entries;
}

/** Whether two lists have the same items in another order. A grid of numbers is no such list. */
function isReordered({ type, items: before }: TreeNode, { items: after }: TreeNode): boolean {
  if (!/^(Array|Set)$/.test(type) || before.length !== after.length) return false;
  const summary = (item: StateTree, depth: number): string => {
    if (!isTreeNode(item)) return typeof item + show(item, 1000);
    const parts =
      depth === 0 ? [] : [...item.values, ...item.items].map((each) => summary(each, depth - 1));
    return `${item.type}(${parts})`;
  };
  const [first, second] = [before, after].map((items) => items.map((item) => summary(item, 2)));
  const areDistinct = new Set(first).size > first.length / 2;
  return (
    areDistinct &&
    String(first) !== String(second) &&
    String(first.sort()) === String(second.sort())
  );
}

function itemPath(path: string, type: string, index: number): string {
  if (type === 'Map') return `${path}.${index % 2 === 0 ? 'keys' : 'values'}()[${index >> 1}]`;
  if (type === 'Set') return `${path}.values()[${index}]`;
  return type === 'Date' ? path : joinPath(path, index);
}

/**
 * Where entities were added, removed or reordered, their ids tell which is which, so that one
 * death is one difference and not a shift of all that follow. -1 stands for a missing one.
 */
function pairById(before: StateTree[], after: StateTree[]): [number, number][] | undefined {
  const hasId = (item: StateTree): boolean =>
    ['number', 'string'].includes(typeof fieldOf(item, 'id'));
  if (!before.every(hasId) || !after.every(hasId)) return undefined;
  const [first, second] = [before, after].map(
    (items) => new Map(items.map((item, index) => [fieldOf(item, 'id'), index])),
  );
  const all = new Set([...first.keys(), ...second.keys()]);
  if (first.size !== before.length || second.size !== after.length) return undefined;
  if (all.size > Math.max(first.size, second.size)) return undefined;
  return Array.from(all, (id) => [first.get(id) ?? -1, second.get(id) ?? -1]);
}
