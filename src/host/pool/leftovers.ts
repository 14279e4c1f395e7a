const CLASSES = [Object, Array, String, Number, Function, Map, Set, Date, Promise];
const SHARED: object[] = [Math, JSON, ...CLASSES, ...CLASSES.map(({ prototype }) => prototype)];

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
export class Leftovers {
  private readonly globals = Object.getOwnPropertyDescriptors(globalThis);
  private readonly builtIns = SHARED.map(membersOf);
  private readonly timers = timerCount();

  /** Removes new globals. False if anything else is left, so that only a new process will do. */
  sweep(): boolean {
    const globalsClean = Reflect.ownKeys(globalThis).every((key) => {
      if (!Object.hasOwn(this.globals, key)) return Reflect.deleteProperty(globalThis, key);
      const before: PropertyDescriptor = Reflect.get(this.globals, key);
      return !('value' in before) || Object.is(before.value, Reflect.get(globalThis, key));
    });
    return globalsClean && timerCount() <= this.timers && this.builtInsIntact();
  }

  private builtInsIntact(): boolean {
    return this.builtIns.every((before, i) => {
      const now = membersOf(SHARED[i]);
      if (now.size !== before.size) return false;
      return [...before].every(([key, member]) => Object.is(now.get(key), member));
    });
  }
}
