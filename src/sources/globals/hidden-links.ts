import { frozenOutsideTicks, proxyParts, weakMapKeys } from '../../state/hidden-links.ts';
import { active } from '../deterministic-globals.ts';
import { replace } from './replace.ts';

/** Only for module games, whose state is walked. A page's is not. */
export function installHiddenLinks(): void {
  const { set } = WeakMap.prototype;
  const note = (proxy: object, [target, handler]: unknown[]): void =>
    void set.call(proxyParts, proxy, { target, handler });

  replace(Proxy, 'revocable', (native) => (...args) => {
    const made = native(...args);
    note(made.proxy, args);
    return made;
  });
  replace(globalThis, 'Proxy', (Native) => {
    const construct = (_target: unknown, args: unknown[]): object => {
      const proxy = Reflect.construct(Native, args);
      note(proxy, args);
      return proxy;
    };
    return new Proxy<typeof Native>(Native, { construct });
  });
  replace(Object, 'freeze', (native) => (value) => {
    if (!active.runGlobals?.isTick && Object(value) === value) frozenOutsideTicks.add(value);
    return native(value);
  });
  replace(WeakMap.prototype, 'set', () => {
    return function (this: object, key: object, value: unknown) {
      if (active.runGlobals?.isTick && Object(key) === key) weakMapKeys.add(key);
      return set.call(this, key, value);
    };
  });
}
