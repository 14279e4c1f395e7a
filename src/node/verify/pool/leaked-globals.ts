import { runInNewContext } from 'node:vm';

/** The language's own globals, which are those of an empty context, and their prototypes. */
const SHARED: object[] = Object.getOwnPropertyNames(runInNewContext('globalThis'))
  .map((name) => Reflect.get(globalThis, name))
  .concat(Object.getPrototypeOf(Int8Array))
  .flatMap((builtIn) => [builtIn, builtIn?.prototype])
  .filter((builtIn) => builtIn === Object(builtIn) && builtIn !== globalThis);

/** A getter stands for its value, so that Node's lazy globals are not loaded by looking. */
function membersOf(object: object): Map<PropertyKey, unknown> {
  return new Map(
    Reflect.ownKeys(object).map((key) => {
      const { get, value } = Reflect.getOwnPropertyDescriptor(object, key) ?? {};
      return [key, get ?? value];
    }),
  );
}

const timerCount = (): number =>
  process.getActiveResourcesInfo().filter((name) => name === 'Timeout' || name === 'Immediate')
    .length;

/** Keeps what one game instance leaves outside its modules from reaching the next. */
export class LeakedGlobals {
  private readonly globals = Object.getOwnPropertyDescriptors(globalThis);
  private readonly builtIns = SHARED.map(membersOf);
  private readonly timers = timerCount();

  /** Removes new globals. False if anything else is left, so that only a new process will do. */
  sweep(): boolean {
    const removed = Reflect.ownKeys(globalThis).every(
      (key) => Object.hasOwn(this.globals, key) || Reflect.deleteProperty(globalThis, key),
    );
    return removed && timerCount() <= this.timers && this.globalsIntact() && this.builtInsIntact();
  }

  /** Node turns a lazy global into a value when it is first used, so only values are compared. */
  private globalsIntact(): boolean {
    return Object.entries(this.globals).every(
      ([key, before]) =>
        !('value' in before) || Object.is(before.value, Reflect.get(globalThis, key)),
    );
  }

  private builtInsIntact(): boolean {
    return this.builtIns.every((before, i) => {
      const now = membersOf(SHARED[i]);
      if (now.size !== before.size) return false;
      return [...before].every(([key, member]) => Object.is(now.get(key), member));
    });
  }
}
