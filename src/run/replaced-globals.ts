// A library such as seedrandom puts a function of its own in the place of Math.random.

type GlobalProperty = { owner: object; key: string; name: string };

const slot = (owner: object, name: string): GlobalProperty => ({
  owner,
  key: name.replace(/.*\./, ''),
  name,
});
/** Those that a game may replace in any tick come first. */
const SLOTS = [
  slot(Math, 'Math.random'),
  slot(Date, 'Date.now'),
  slot(globalThis, 'Date'),
  slot(globalThis, 'Math'),
  slot(performance, 'performance.now'),
  slot(crypto, 'crypto.getRandomValues'),
  slot(crypto, 'crypto.randomUUID'),
  slot(Array.prototype, 'Array.prototype.sort'),
  ...Object.getOwnPropertyNames(Math)
    .filter((key) => /^[a-z]/.test(key) && key !== 'random')
    .map((key) => slot(Math, `Math.${key}`)),
];
const IN_ANY_TICK = SLOTS.slice(0, 2);

/** The globals that one run has replaced. They are in place only while its own code runs. */
export class ReplacedGlobals {
  /** By name, such as `Math.random`. */
  values: Record<string, unknown>;
  #hasAny: boolean;

  constructor(values: Record<string, unknown> = {}) {
    this.values = { ...values };
    this.#hasAny = Object.keys(values).length > 0;
  }

  /** Puts them in place, until the returned function is called. `watchesAll` while a game starts. */
  enter(watchesAll = false): () => void {
    const slots = watchesAll || this.#hasAny ? SLOTS : IN_ANY_TICK;
    const outer = slots.map(({ owner, key }) => Reflect.get(owner, key));
    for (const { owner, key, name } of this.#hasAny ? slots : []) {
      if (name in this.values) Reflect.set(owner, key, this.values[name]);
    }
    return () => {
      for (let index = 0; index < slots.length; index++) {
        const { owner, key, name } = slots[index];
        const present = Reflect.get(owner, key);
        if (present === outer[index]) {
          if (this.#hasAny) delete this.values[name];
          continue;
        }
        this.values[name] = present;
        this.#hasAny = true;
        Reflect.set(owner, key, outer[index]);
      }
    };
  }

  during<Result>(run: () => Result): Result {
    const leave = this.enter();
    try {
      return run();
    } finally {
      leave();
    }
  }
}
