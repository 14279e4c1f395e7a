import { active } from '../ambient.ts';
import { replace } from './replace.ts';

export function installTime(): void {
  replace(performance, 'now', (native) => () => {
    return active.ambient?.elapsed() ?? native.call(performance);
  });
  replace(Date, 'now', (native) => () => active.ambient?.now() ?? native());
  replace(globalThis, 'Date', (NativeDate) => {
    return new Proxy(NativeDate, {
      apply: () =>
        active.ambient ? new NativeDate(active.ambient.now()).toString() : NativeDate(),
      construct(target, args, newTarget) {
        const given = active.ambient && args.length === 0 ? [active.ambient.now()] : args;
        return Reflect.construct(target, given, newTarget);
      },
    });
  });
  Date.prototype.constructor = Date;
}
