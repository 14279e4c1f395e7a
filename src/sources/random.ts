import type { Digest } from '../format/entries.ts';
import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';
import { Mt19937, type Mt19937State } from '../portable/mt19937.ts';
import { markAsOwn } from '../state/code.ts';
import { combine, digestText } from '../state/digest.ts';

/** A seeded generator (MT19937). It is not fit for secrets. */
export interface Random {
  /** A whole number from 0 to 2^31 - 1. One draw. */
  next(): number;
  /** A whole number from 0 up to but not including `range`, which is at most 2^31. One draw. */
  int(range: number): number;
  /** A number from 0 up to but not including 1. Two draws. */
  float(): number;
  /** One of the items, of which there must be at least one. One draw. */
  pick<Item>(items: ArrayLike<Item>): Item;
  /** Shuffles in place, and returns the same list. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items;
  /** An independent generator, the same one each time for the same name. */
  stream(name: string): Random;
}

/** Throws if `ctx` is used while neither `setup` nor `update` is running. */
export type Guard = { readonly open: boolean; refuse(member: string): never };

/** `ctx.random` itself. Its streams' names begin with a slash, so they clash with no other. */
export const MAIN_STREAM = '';
export const GLOBAL_STREAM = 'Math.random';

export function streamFor(seed: number, name: string): Mt19937 {
  return new Mt19937(name === MAIN_STREAM ? seed : combine([seed, 0], digestText(name))[0]);
}

/** All of a run's generators. */
export class Generators {
  readonly #seed: number;
  readonly #streams = new Map<string, { generator: Mt19937; name: Digest }>();

  constructor(seed: number) {
    this.#seed = seed;
  }

  get(name: string): Mt19937 {
    let stream = this.#streams.get(name);
    if (!stream) {
      stream = { generator: streamFor(this.#seed, name), name: digestText(name) };
      this.#streams.set(name, stream);
    }
    return stream.generator;
  }

  /** The draws of all generators together. */
  get drawn(): number {
    return this.#used().reduce((sum, [, generator]) => sum + generator.drawn, 0);
  }

  /** How far each generator in use has come. */
  positions(): Record<string, number> {
    return Object.fromEntries(this.#used().map(([name, generator]) => [name, generator.drawn]));
  }

  /** A sum, so that neither the order of first use nor an unused stream counts. */
  digest(): Digest {
    let low = this.#seed;
    let high = 0;
    for (const { generator, name } of this.#streams.values()) {
      const { drawn } = generator;
      if (drawn === 0) continue;
      const part = combine(name, [drawn >>> 0, Math.floor(drawn / 0x100000000)]);
      low = (low + part[0]) >>> 0;
      high = (high + part[1]) >>> 0;
    }
    return [low, high];
  }

  save(): Map<string, Mt19937State> {
    return new Map(this.#used().map(([name, generator]) => [name, generator.save()]));
  }

  /** In place, since the game may hold on to a stream. */
  restore(saved: ReadonlyMap<string, Mt19937State>): void {
    for (const [name, { generator }] of this.#streams) {
      if (!saved.has(name)) generator.restore(streamFor(this.#seed, name).save());
    }
    for (const [name, state] of saved) this.get(name).restore(state);
  }

  #used(): [string, Mt19937][] {
    const all = Array.from(this.#streams, ([name, each]) => [name, each.generator] as const);
    return all.filter(([, generator]) => generator.drawn > 0) as [string, Mt19937][];
  }
}

export function createRandom(generators: Generators, guard: Guard, name = MAIN_STREAM): Random {
  const generator = generators.get(name);
  const streams = new Map<string, Random>();
  const next = (): number => {
    if (guard.open === false) guard.refuse('random');
    return generator.next();
  };
  const int = (range: number): number => {
    if (Number.isInteger(range) && range >= 1 && range <= 0x80000000) return next() % range;
    const rule = 'ctx.random.int() takes a whole number from 1 to 2^31';
    throw new RetickError('usage', `${rule}, not ${show(range)}.`, { argument: 'range' });
  };
  return markAsOwn<Random>({
    next,
    int,
    float: () => (guard.open ? generator.float() : guard.refuse('random')),
    pick(items) {
      if (items.length > 0) return items[int(items.length)];
      throw new RetickError('usage', 'ctx.random.pick() needs a list with at least one item.', {
        argument: 'items',
      });
    },
    shuffle(items) {
      for (let i = items.length - 1; i > 0; i--) {
        const other = int(i + 1);
        [items[i], items[other]] = [items[other], items[i]];
      }
      return items;
    },
    stream(child) {
      if (!guard.open) guard.refuse('random');
      const stream =
        streams.get(child) ?? createRandom(generators, guard, `${name}/${JSON.stringify(child)}`);
      streams.set(child, stream);
      return stream;
    },
  });
}
