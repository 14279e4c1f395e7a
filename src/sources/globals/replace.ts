import { active, type DeterministicGlobals } from '../deterministic-globals.ts';

// biome-ignore lint/suspicious/noExplicitAny: built-ins take whatever a program passes
type Anything = any;
export type Method = (this: Anything, ...args: Anything[]) => Anything;
/** What a method does while game logic runs. */
export type InGame = (
  runGlobals: DeterministicGlobals,
  self: Anything,
  args: Anything[],
  native: Method,
) => unknown;

/** Puts a wrapper in a built-in's place, with its name and length, if this engine has it. */
export function replace(owner: object, key: string, wrap: (native: Method) => Method): void {
  const native: Method | undefined = Reflect.get(owner, key);
  if (!native) return;
  const wrapper = wrap(native);
  for (const trait of ['name', 'length'] as const) {
    Object.defineProperty(wrapper, trait, { value: native[trait] });
  }
  Object.defineProperty(holderOf(owner, key), key, { value: wrapper });
}

export function replaceInGame(owner: object, key: string, inGame: InGame): void {
  replace(owner, key, (native) => {
    // A method, since like a built-in it cannot be called with `new`.
    return {
      wrapper(...args: unknown[]) {
        const { runGlobals } = active;
        return runGlobals ? inGame(runGlobals, this, args, native) : native.apply(this, args);
      },
    }.wrapper;
  });
}

export function replaceGetter(
  owner: object,
  key: string,
  read: (self: object, native: Method) => unknown,
): void {
  const holder = holderOf(owner, key);
  const native = Object.getOwnPropertyDescriptor(holder, key)?.get;
  if (!native) return;
  Object.defineProperty(holder, key, {
    get() {
      return read(this, native);
    },
  });
}

/** A proxy keeps the class's statics, its prototype and its subclasses as they are. */
export function replaceClass(owner: object, key: string, traps: ProxyHandler<Method>): void {
  replace(owner, key, (native) => {
    const proxy = new Proxy(native, traps);
    native.prototype.constructor = proxy;
    return proxy;
  });
}

function holderOf(owner: object, key: string): object {
  const parent = Object.getPrototypeOf(owner);
  return Object.hasOwn(owner, key) || !parent ? owner : holderOf(parent, key);
}
