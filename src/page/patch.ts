import { type Method, replace } from '../sources/globals/replace.ts';
import { stage } from './stage.ts';
import { inGame } from './tasks.ts';

// biome-ignore lint/suspicious/noExplicitAny: browser APIs take and give whatever a page passes
export type Anything = any;
export type { Method };

/** `Element` stands for `Element.prototype`; `window` and `WebAssembly` for themselves. */
export function holderNamed(name: string): Anything {
  const found = Reflect.get(window, name);
  return typeof found === 'function' ? found.prototype : found;
}

/** Calls `each` for every member of a table such as `{ 'Element Document': 'a b' }`. */
export function eachMember(
  table: Record<string, string>,
  each: (holder: Anything, key: string, holderName: string) => void,
): void {
  for (const [holderNames, keys] of Object.entries(table)) {
    for (const holderName of words(holderNames)) {
      const holder = holderNamed(holderName);
      if (holder) for (const key of words(keys)) each(holder, key, holderName);
    }
  }
}

export function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

export function gameIsAsking(): boolean {
  return stage.watching || inGame();
}

/** `call` takes the place of the method when the game calls it. `native` is bound to the call. */
export function patchMethod(
  holder: Anything,
  key: string,
  call: (self: Anything, args: Anything[], native: (...args: Anything[]) => Anything) => unknown,
  applies = gameIsAsking,
): void {
  if (!holder) return;
  replace(holder, key, (native) => {
    return {
      wrapper(...args: unknown[]) {
        if (!applies()) return native.apply(this, args);
        return call(this ?? window, args, (...given) => native.apply(this, given));
      },
    }.wrapper;
  });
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
      return gameIsAsking() ? read(this ?? window, () => get.call(this)) : get.call(this);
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
      if (inGame()) write(this ?? window, value, (given) => set.call(this, given));
      else set.call(this, value);
    },
  });
}

export function patchConstructor(
  name: string,
  construct: (args: Anything[], native: (...args: Anything[]) => Anything, type: Method) => object,
): void {
  replace(window, name, (Native) => {
    return new Proxy(Native, {
      construct(target, args, type) {
        const native = (...given: unknown[]): object => Reflect.construct(target, given, type);
        return inGame() ? construct(args, native, type as Method) : native(...args);
      },
    });
  });
}
