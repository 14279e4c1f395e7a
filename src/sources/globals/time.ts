import { typeName } from '../../format/text.ts';
import { fromWallTime, isoTime } from '../../portable/calendar.ts';
import { type Ambient, active } from '../deterministic-globals.ts';
import { recallAnswer } from './questions.ts';
import { replace, replaceClass, replaceGetter, replaceInGame } from './replace.ts';

const NativeDate = Date;
const nativeParse = Date.parse;

export function installTime(): void {
  replaceInGame(performance, 'now', (ambient) => ambient.elapsed());
  replaceGetter(performance, 'timeOrigin', (self, native) => {
    const { ambient } = active;
    return ambient ? ambient.now() - Math.floor(ambient.elapsed()) : native.call(self);
  });
  replace(Date, 'now', (native) => () => active.ambient?.now() ?? native());
  replaceInGame(Date, 'parse', (ambient, _self, args) => parse(ambient, `${args[0]}`));
  replaceClass(globalThis, 'Date', {
    apply: () => (active.ambient ? new NativeDate(active.ambient.now()).toString() : NativeDate()),
    construct(target, args, newTarget) {
      const given = active.ambient ? [timeOf(active.ambient, args)] : args;
      // Engines are slow to construct for a proxy.
      return Reflect.construct(target, given, newTarget === Date ? target : newTarget);
    },
  });
}

/** What `new Date(...args)` means to the recorder, in a form that means the same to anyone. */
function timeOf(ambient: Ambient, args: unknown[]): unknown {
  if (args.length === 0) return ambient.now();
  if (args.length > 1) return fromWallTime(NativeDate.UTC(...(args as [number])), ambient);
  const value = typeName(args[0]) === 'Date' ? args[0] : primitiveOf(args[0]);
  return typeof value === 'string' ? parse(ambient, value) : value;
}

function primitiveOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const inner = Reflect.get(value, Symbol.toPrimitive)?.call(value, 'default') ?? value.valueOf();
  return typeof inner === 'object' ? `${value}` : inner;
}

function parse(ambient: Ambient, text: string): number {
  return (
    isoTime(text, ambient, nativeParse) ??
    recallAnswer(ambient, 'Date.parse', [text], () => nativeParse(text))
  );
}
