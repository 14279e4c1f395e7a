import { type Method, replace } from '../../sources/globals/replace.ts';
import { runtime } from './runtime.ts';
import { inGame } from './tasks.ts';

// biome-ignore lint/suspicious/noExplicitAny: browser APIs take and give whatever a page passes
export type Anything = any;
export type { Method };

/** `Element` stands for `Element.prototype`; `WebAssembly` for itself, and `window` for any global object. */
export function holderNamed(name: string): Anything {
  const found = name === 'window' ? globalThis : Reflect.get(globalThis, name);
  return typeof found === 'function' ? found.prototype : found;
}

/** Members by their holders, such as `{ 'Element Document': 'querySelector children' }`. */
export type Table = Record<string, string>;
/** What takes the place of a method. `native` is bound to the call. */
type Call = (self: Anything, args: Anything[], native: Method, key: string) => unknown;

export function eachMember(
  table: Table,
  each: (holder: Anything, key: string, holderName: string) => void,
): void {
  for (const [holderNames, keys] of Object.entries(table)) {
    for (const holderName of words(holderNames)) {
      const holder = holderNamed(holderName);
      if (holder) for (const key of words(keys)) each(ownerOf(holder, key), key, holderName);
    }
  }
}

/** A window has its members itself, and a worker's global scope inherits them. */
function ownerOf(holder: object, key: string): object {
  if (holder !== globalThis || Object.hasOwn(holder, key)) return holder;
  let owner = Object.getPrototypeOf(holder);
  while (owner && !Object.hasOwn(owner, key)) owner = Object.getPrototypeOf(owner);
  return owner ?? holder;
}

export function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

export function gameIsAsking(): boolean {
  return runtime.watching || inGame();
}

/** Leaves the method as it is for anyone but the game, or wherever `applies` says no. */
export function patchMethod(
  holder: Anything,
  key: string,
  call: Call,
  applies: (args: Anything[]) => boolean = gameIsAsking,
): void {
  if (!holder) return;
  replace(holder, key, (native) => {
    return {
      wrapper(...args: unknown[]) {
        if (!applies(args)) return native.apply(this, args);
        return call(this ?? globalThis, args, (...given) => native.apply(this, given), key);
      },
    }.wrapper;
  });
}

export function patchMethods(
  table: Table,
  call: Call,
  applies?: (args: Anything[]) => boolean,
): void {
  eachMember(table, (holder, key) => patchMethod(holder, key, call, applies));
}

export function patchGetter(
  holder: Anything,
  key: string,
  read: (self: Anything, native: () => Anything) => unknown,
): void {
  const native = holder && Object.getOwnPropertyDescriptor(holder, key);
  const get = native?.get;
  if (!get || !native.configurable) return;
  Object.defineProperty(holder, key, {
    get() {
      return gameIsAsking() ? read(this ?? globalThis, () => get.call(this)) : get.call(this);
    },
  });
}

export function patchSetter(
  holder: Anything,
  key: string,
  write: (self: Anything, value: Anything, native: (value: unknown) => void) => void,
): void {
  const set = holder && Object.getOwnPropertyDescriptor(holder, key)?.set;
  if (!set) return;
  Object.defineProperty(holder, key, {
    set(value) {
      if (inGame()) write(this ?? globalThis, value, (given) => set.call(this, given));
      else set.call(this, value);
    },
  });
}

export function patchConstructor(
  name: string,
  construct: (args: Anything[], native: Method, type: Method) => object,
  holder: object = globalThis,
): void {
  replace(holder, name, (Native) => {
    return new Proxy(Native, {
      construct(target, args, type) {
        const native = (...given: unknown[]): object => Reflect.construct(target, given, type);
        return inGame() ? construct(args, native, type as Method) : native(...args);
      },
    });
  });
}
