import { typeName } from '../../format/text.ts';
import { fromWallTime, isoTime } from '../../portable/calendar.ts';
import { active, type DeterministicGlobals } from '../deterministic-globals.ts';
import { recallAnswer } from './questions.ts';
import { replace, replaceClass, replaceGetter, replaceInGame } from './replace.ts';

const NativeDate = Date;
const nativeParse = Date.parse;

export function installTime(): void {
  replaceInGame(performance, 'now', (runGlobals) => runGlobals.elapsed());
  replaceGetter(performance, 'timeOrigin', (self, native) => {
    const { runGlobals } = active;
    return runGlobals ? runGlobals.now() - Math.floor(runGlobals.elapsed()) : native.call(self);
  });
  replace(Date, 'now', (native) => () => active.runGlobals?.now() ?? native());
  replaceInGame(Date, 'parse', (runGlobals, _self, args) => parse(runGlobals, `${args[0]}`));
  replaceClass(globalThis, 'Date', {
    apply: () =>
      active.runGlobals ? new NativeDate(active.runGlobals.now()).toString() : NativeDate(),
    construct(target, args, newTarget) {
      const given = active.runGlobals ? [timeOf(active.runGlobals, args)] : args;
      // Engines are slow to construct for a proxy.
      return Reflect.construct(target, given, newTarget === Date ? target : newTarget);
    },
  });
}

/** What `new Date(...args)` means to the recorder, in a form that means the same to anyone. */
function timeOf(runGlobals: DeterministicGlobals, args: unknown[]): unknown {
  if (args.length === 0) return runGlobals.now();
  if (args.length > 1) return fromWallTime(NativeDate.UTC(...(args as [number])), runGlobals);
  const value = typeName(args[0]) === 'Date' ? args[0] : primitiveOf(args[0]);
  return typeof value === 'string' ? parse(runGlobals, value) : value;
}

function primitiveOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const inner = Reflect.get(value, Symbol.toPrimitive)?.call(value, 'default') ?? value.valueOf();
  return typeof inner === 'object' ? `${value}` : inner;
}

function parse(runGlobals: DeterministicGlobals, text: string): number {
  return (
    isoTime(text, runGlobals, nativeParse) ??
    recallAnswer(runGlobals, 'Date.parse', [text], () => nativeParse(text))
  );
}
