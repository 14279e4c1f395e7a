// Locale data differs between machines and is far too large to ship, so its answers are journaled.
import { defined } from '../../format/assert.ts';
import { active, type DeterministicGlobals } from '../deterministic-globals.ts';
import { describeCall, recallAnswer } from './questions.ts';
import { type InGame, type Method, replaceClass, replaceGetter, replaceInGame } from './replace.ts';

const LOCALE_METHODS: [{ prototype: object }, ...string[]][] = [
  [String, 'localeCompare', 'toLocaleLowerCase', 'toLocaleUpperCase'],
  [Number, 'toLocaleString'],
  [BigInt, 'toLocaleString'],
  [Date, 'toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'],
];

/** How each Intl object was made, which is the same on every machine, unlike its resolved options. */
const origins = new WeakMap<object, string>();
/** Objects made before retick was imported go by the order in which a run first uses them. */
const earlierObjects = new WeakMap<DeterministicGlobals, Map<object, string>>();

export function installLocale(): void {
  for (const [{ prototype }, ...keys] of LOCALE_METHODS) {
    for (const key of keys) {
      replaceInGame(prototype, key, (runGlobals, self, args, native) => {
        const subject = prototype === Date.prototype ? `Date.${key}` : key;
        return recallAnswer(runGlobals, subject, [self, ...args], () => native.apply(self, args));
      });
    }
  }
  for (const name of Object.getOwnPropertyNames(Intl)) {
    const member: Method = Reflect.get(Intl, name);
    if (/^[A-Z]/.test(name)) installClass(name, member);
    else if (/^(get|supported)/.test(name)) journalFunction(Intl, name, `Intl.${name}`);
  }
}

function journalFunction(owner: object, key: string, subject: string): void {
  replaceInGame(owner, key, (runGlobals, self, args, native) =>
    recallAnswer(runGlobals, subject, args, () => native.apply(self, args)),
  );
}

function installClass(name: string, native: Method): void {
  const { prototype } = native;
  const note = (made: object, args: unknown[]): object => {
    origins.set(made, describeCall(name, args));
    return made;
  };
  for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (key === 'constructor' || key === 'toString') continue;
    if (value) replaceInGame(prototype, key, answerer(name, key));
    else if (key === 'format' || key === 'compare') wrapBound(prototype, key, answerer(name, key));
  }
  journalFunction(native, 'supportedLocalesOf', `${name}.supportedLocalesOf`);
  replaceClass(Intl, name, {
    apply: (target, self, args) => note(target.apply(self, args), args),
    construct: (target, args, newTarget) => note(Reflect.construct(target, args, newTarget), args),
  });
}

/** These getters give a bound function, which a game may take at load and call in a tick. */
function wrapBound(prototype: object, key: string, inGame: InGame): void {
  const wrappers = new WeakMap<Method, Method>();
  replaceGetter(prototype, key, (self, getter) => {
    const native: Method = getter.call(self);
    const wrapper: Method =
      wrappers.get(native) ??
      ((...args) => {
        // `map` passes its index and its list too, which are no part of the question.
        const used = args.slice(0, native.length);
        return active.runGlobals ? inGame(active.runGlobals, self, used, native) : native(...args);
      });
    wrappers.set(native, wrapper);
    return wrapper;
  });
}

function answerer(name: string, key: string): InGame {
  return (runGlobals, self, args, native) => {
    if (name === 'DateTimeFormat' && /^format(ToParts)?$/.test(key) && args[0] === undefined) {
      args[0] = runGlobals.now();
    }
    // It takes any iterable, which can be read only once.
    if (name === 'ListFormat' && args[0] !== undefined) args[0] = [...args[0]];
    const recall = <Answer>(toPlain: (answer: never) => Answer): Answer =>
      recallAnswer(runGlobals, `${originOf(self, name, runGlobals)}.${key}`, args, () =>
        toPlain(native.apply(self, args) as never),
      );
    if (key === 'segment') return segmentsOf(recall(withoutInput), `${args[0]}`);
    if (key === 'maximize' || key === 'minimize') return new Intl.Locale(recall(String));
    return recall((answer) => answer);
  };
}

function originOf(made: object, name: string, runGlobals: DeterministicGlobals): string {
  const origin = origins.get(made);
  if (origin) return origin;
  const met = earlierObjects.get(runGlobals) ?? new Map<object, string>();
  earlierObjects.set(runGlobals, met);
  if (!met.has(made)) met.set(made, `${name}#${runGlobals.phase ?? ''}${met.size}`);
  return defined(met.get(made), 'each formatter is noted before it is named');
}

type Segment = Omit<Intl.SegmentData, 'input'>;

function withoutInput(segments: Intl.Segments): Segment[] {
  return Array.from(segments, ({ input: _input, ...segment }) => segment);
}

function segmentsOf(recorded: Segment[], input: string): Intl.Segments {
  const segments = recorded.map(({ segment, index, ...rest }) => ({
    segment,
    index,
    input,
    ...rest,
  }));
  return {
    containing: (at = 0) =>
      at < input.length ? segments.findLast(({ index }) => index <= at) : undefined,
    [Symbol.iterator]: () => segments.values(),
  } as Intl.Segments;
}
