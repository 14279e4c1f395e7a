import { Mt19937 } from '../../../portable/mt19937.ts';
import type { AccessSite, Instrumented } from '../instrument/sites.ts';
import { type Accessor, Closure, type Privates, privateFields, Scope } from './hidden.ts';
import { Effects } from './write-effects.ts';

/** One read or write. For a call, `key` is the method and `argument` its first argument. */
export type Access = {
  index: number;
  site: AccessSite;
  object: object;
  key: unknown;
  argument: unknown;
  /** The keys that a `writeAll` or a call sets, where that could be seen. */
  keys?: unknown[];
  /** Whether it is an assignment that seems to have left the value as it was. */
  isIdle?: boolean;
};

/** One number taken from a generator. */
type RandomDraw = { generator: Mt19937; stack: string | undefined };

/** All that one step did. `stacks` is by an access's index. */
export type Log = {
  accesses: Map<object, Access[]>;
  randomDraws: RandomDraw[];
  stacks: Map<number, string | undefined>;
};

const MAX_ACCESSES = 1_500_000;
const MAX_RANDOM_DRAWS = 5000;
const BOUND = { names: ['function', 'this', 'arguments'], offsets: [] };

/** What instrumented code calls. It keeps nothing until `start`, so that long runs stay quick. */
export class AccessLogger {
  /** Of the instance that was loaded last. */
  moduleScope: Scope | undefined;
  private readonly program: Instrumented;
  private readonly owner: { globals: object };
  private readonly awaitingKey: (Access | undefined)[];
  private log: Log | undefined;
  private effects = new Effects();
  private count = 0;
  private withStacks: ReadonlySet<number> = new Set();
  private turns = 0;
  private maxTurns = Number.POSITIVE_INFINITY;
  private setTracing: (on: boolean) => void = () => {};

  /** `owner.globals` stands for `globalThis` in the log. */
  constructor(program: Instrumented, owner: { globals: object }) {
    this.program = program;
    this.owner = owner;
    this.awaitingKey = program.sites.map(() => undefined);
  }

  /** Logs until the returned function is called. Only accesses with these indexes get a stack. */
  start(withStacks: readonly number[] = []): () => Log {
    const log: Log = { accesses: new Map(), randomDraws: [], stacks: new Map() };
    const { next32 } = Mt19937.prototype;
    Mt19937.prototype.next32 = function (this: Mt19937): number {
      if (log.randomDraws.length < MAX_RANDOM_DRAWS)
        log.randomDraws.push({ generator: this, stack: stackHere() });
      return next32.call(this);
    };
    this.log = log;
    this.count = 0;
    this.withStacks = new Set(withStacks);
    this.setTracing(true);
    return () => {
      this.setTracing(false);
      this.log = undefined;
      this.effects.settle();
      this.effects = new Effects();
      Mt19937.prototype.next32 = next32;
      return log;
    };
  }

  /**
   * Makes loops throw after so many turns in all. The returned function ends that, and counts them.
   */
  limitTurns(maxTurns: number): () => number {
    this.turns = 0;
    this.maxTurns = maxTurns;
    this.setTracing(true);
    return () => {
      this.setTracing(false);
      this.maxTurns = Number.POSITIVE_INFINITY;
      return this.turns;
    };
  }

  turn(): void {
    if (++this.turns > this.maxTurns) throw new Error('This loop does not end.');
  }

  connect(setTracing: (on: boolean) => void): void {
    this.setTracing = setTracing;
  }

  object<Value>(value: Value, siteIndex: number): Value {
    const { log } = this;
    this.awaitingKey[siteIndex] = undefined;
    if (!log || Object(value) !== value || this.count === MAX_ACCESSES) return value;
    const object = (value as unknown) === globalThis ? this.owner.globals : (value as object);
    const site = this.program.sites[siteIndex];
    const index = this.count++;
    if (this.withStacks.has(index)) log.stacks.set(index, stackHere());
    const access: Access = { index, site, object, key: site.key, argument: undefined };
    if (!log.accesses.get(object)?.push(access)) log.accesses.set(object, [access]);
    this.awaitingKey[siteIndex] = access;
    if (site.key !== undefined) this.effects.note(access);
    return value;
  }

  key<Key>(key: Key, siteIndex: number): Key {
    const access = this.awaitingKey[siteIndex];
    if (access?.site.accessKind === 'call') access.argument = key;
    else if (access && access.site.key === undefined) {
      access.key = key;
      this.effects.note(access);
    }
    return key;
  }

  /** `given` is a key that a `writeAll` sets, or an object with such keys. */
  keys<Given>(given: Given, siteIndex: number): Given {
    const access = this.log && this.awaitingKey[siteIndex];
    if (!access) return given;
    const keys = Object(given) === given ? Reflect.ownKeys(given as object) : [given];
    access.keys = (access.keys ?? []).concat(keys);
    return given;
  }

  scope(layout: number, access: Accessor, parent?: Scope): Scope {
    return new Scope(this.program.layouts[layout], access, parent);
  }

  module(layout: number, access: Accessor): Scope {
    this.moduleScope = this.scope(layout, access);
    return this.moduleScope;
  }

  /** An object literal's `methods` get links of their own, since they may be taken off it. */
  link(closure: object, scope: Scope, methods: string[] = []): object {
    Closure.link(closure, scope);
    for (const name of methods) {
      const { value, get = value } = Object.getOwnPropertyDescriptor(closure, name) ?? {};
      if (typeof get === 'function') Closure.link(get, scope);
    }
    return closure;
  }

  /** Stands in for `target` in `target.bind(...)`, since a bound function hides what it holds. */
  binding(target: { bind(...given: unknown[]): object }): typeof target {
    const bind = (...given: unknown[]): object => {
      const bound = target.bind(...given);
      const held = [target, given[0], given.slice(1)];
      const scope = new Scope(BOUND, (index) => held[index]);
      return typeof bound === 'function' ? this.link(bound, scope) : bound;
    };
    return { bind };
  }

  privates(owner: { prototype: object }, names: string[], of: Privates['of']): void {
    for (const key of [owner, owner.prototype]) privateFields.set(key, { names, of });
  }
}

function stackHere(): string | undefined {
  return new Error().stack;
}
