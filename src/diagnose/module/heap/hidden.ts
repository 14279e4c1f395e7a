// What the language hides, and instrumented code lays open: captured variables and private fields.
import type { ScopeLayout } from '../instrument/sites.ts';

/** Gets or sets the variable with this index. It throws for one that does not exist yet. */
export type Accessor = (index: number, sets?: boolean, to?: unknown) => unknown;

/** The lasting variables of one call, or of the module. */
export class Scope {
  readonly layout: ScopeLayout;
  readonly access: Accessor;
  readonly parent: Scope | undefined;

  constructor(layout: ScopeLayout, access: Accessor, parent?: Scope) {
    this.layout = layout;
    this.access = access;
    this.parent = parent;
  }
}

class Adopter {
  constructor(object: object) {
    // biome-ignore lint/correctness/noConstructorReturn: it lets a subclass add a private field to any object
    return object;
  }
}

/**
 * A private field on the closure itself: the game cannot see it, and it is far
 * quicker than a WeakMap.
 */
export class Closure extends Adopter {
  #scope: Scope | undefined;

  static link(closure: object, scope: Scope): void {
    (#scope in closure ? closure : new Closure(closure)).#scope = scope;
  }

  static scopeOf(closure: object): Scope | undefined {
    if (closure instanceof Scope) return closure.parent;
    return #scope in closure ? closure.#scope : undefined;
  }
}

export type Privates = { names: string[]; of(owner: object): Accessor };

/** By class, for its static fields, and by prototype, for its instances. */
export const privateFields = new WeakMap<object, Privates>();

/** The target of each WeakRef that a game has made, until a run pretends to collect it. */
export const weakTargets = new WeakMap<object, object | undefined>();

const foreign = new WeakSet<object>();

/** Keeps walks out of something that belongs to the platform, and that all runs share. */
export function markForeign<Value>(value: Value): Value {
  if (Object(value) === value) foreign.add(value as object);
  return value;
}

const outside = new WeakSet<object>([Reflect.get(globalThis, 'process') ?? {}]);

/** For one of Node's modules, through which logic can read what no recording holds. */
export function markOutside<Value>(value: Value): Value {
  if (Object(value) === value) outside.add(value as object);
  return markForeign(value);
}

export function isOutside(object: object): boolean {
  return outside.has(object);
}

/** Whether the value is an object or a function of the game's own. */
export function isOwned(value: unknown): value is object {
  const isObject = typeof value === 'object' ? value !== null : typeof value === 'function';
  return isObject && !foreign.has(value as object);
}

for (const { value } of Object.values(Object.getOwnPropertyDescriptors(globalThis))) {
  markForeign(markForeign(value)?.prototype);
}
for (const lazy of ['process', 'performance', 'crypto', 'Buffer']) {
  markForeign(Reflect.get(globalThis, lazy));
}
