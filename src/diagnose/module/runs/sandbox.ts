import { active } from '../../../sources/deterministic-globals.ts';
import { weakTargets } from '../heap/hidden.ts';

/** A use of something that lets the logic see the garbage collector. */
type Hazard = { what: 'deref' | 'register'; stack: string | undefined; tick: number };

type Timer = { id: number; dueMs: number; everyMs?: number; call(): void };
type Finalizer = { target: object; call(): void; token?: object };

// Stacks are slow to take, and a game has few lines that do this.
const MAX_HAZARDS = 300;
// The game runs many times over, and what it prints would bury the report.
const SILENT = new Proxy({}, { get: () => () => {} });
const callbacks = new WeakMap<object, (held: unknown) => void>();
let entered: { sandbox: Sandbox; before: Set<string> } | undefined;

/**
 * Stands between one run and the process, which all runs share: it keeps the run's own globals,
 * and holds its timers and weak references until the run's condition lets them act.
 */
export class Sandbox {
  /** What the game has put on `globalThis`, while another run has the turn. */
  readonly globals: Record<string, unknown> = {};
  readonly hazards: Hazard[] = [];
  /** These take the place of the globals of the same names in the game's code. */
  readonly shadows = { ...this.weakClasses(), ...this.timerFunctions(), console: SILENT };
  usesTimers = false;
  usesWeakReferences = false;
  timers: Timer[] = [];
  finalizers: Finalizer[] = [];
  references: object[] = [];
  /** Set while `setup` or `update` runs. */
  logic: { tick: number; nowMs: number } | undefined;
  /** Loading may wait for a real timer. Any other would fire in the middle of some other run. */
  loading = false;
  /** So may the tasks of a run that is being recorded. */
  runsTasks = false;
  private nowMs = 0;
  private lastTimer = 0;
  private readonly ownRegistries = new WeakMap<object, boolean>();
  private readonly isOwnCode: (stack: string | undefined) => boolean;

  constructor(isOwnCode: (stack: string | undefined) => boolean) {
    this.isOwnCode = isOwnCode;
  }

  enter(): void {
    if (entered?.sandbox === this) return;
    Sandbox.leave();
    entered = { sandbox: this, before: new Set(Object.keys(globalThis)) };
    Object.assign(globalThis, this.globals);
  }

  static leave(): void {
    if (!entered) return;
    const { sandbox, before } = entered;
    entered = undefined;
    for (const key of Object.keys(globalThis)) {
      if (before.has(key)) continue;
      sandbox.globals[key] = Reflect.get(globalThis, key);
      Reflect.deleteProperty(globalThis, key);
    }
  }

  /** As if the process had ended, and another begun. */
  forget(): void {
    Sandbox.leave();
    for (const key of Object.keys(this.globals)) delete this.globals[key];
    this.timers = [];
  }

  get awaitsCollection(): boolean {
    return this.references.length + this.finalizers.length > 0;
  }

  collect(alive: ReadonlySet<object>): void {
    for (const reference of this.references) {
      if (!alive.has(weakTargets.get(reference) as object)) weakTargets.set(reference, undefined);
    }
    this.references = this.references.filter((reference) => weakTargets.get(reference));
    const due = this.finalizers.filter(({ target }) => !alive.has(target));
    this.finalizers = this.finalizers.filter(({ target }) => alive.has(target));
    for (const { call } of due) call();
  }

  runTimers(nowMs: number): void {
    this.nowMs = nowMs;
    const due = this.timers.filter(({ dueMs }) => dueMs <= nowMs);
    this.timers = this.timers.flatMap((timer) => {
      if (timer.dueMs > nowMs) return timer;
      return timer.everyMs === undefined ? [] : { ...timer, dueMs: nowMs + timer.everyMs };
    });
    for (const { call } of due) call();
  }

  private timerFunctions() {
    const start =
      (repeats: boolean) =>
      (callback: (...args: unknown[]) => void, ms = 0, ...args: unknown[]): unknown => {
        const call = (): void => callback(...args);
        const isReal = this.loading || (this.runsTasks && !active.runGlobals);
        if (isReal && !repeats) return setTimeout(call, ms);
        this.usesTimers = true;
        const dueMs = (this.logic?.nowMs ?? this.nowMs) + ms;
        this.timers.push({ id: ++this.lastTimer, dueMs, call, ...(repeats && { everyMs: ms }) });
        return this.lastTimer;
      };
    const clear = (id: unknown): void => {
      if (typeof id === 'number') this.timers = this.timers.filter((timer) => timer.id !== id);
      else clearTimeout(id as undefined);
    };
    const timeouts = { setTimeout: start(false), clearTimeout: clear };
    return { ...timeouts, setInterval: start(true), clearInterval: clear };
  }

  private weakClasses() {
    const sandbox = this;
    return {
      WeakRef: class extends WeakRef<object> {
        constructor(target: object) {
          super(target);
          weakTargets.set(this, target);
          sandbox.usesWeakReferences = true;
          sandbox.references.push(this);
        }

        override deref(): object | undefined {
          sandbox.note('deref');
          return weakTargets.get(this);
        }
      },
      FinalizationRegistry: class extends FinalizationRegistry<unknown> {
        constructor(finalize: (held: unknown) => void) {
          super(finalize);
          callbacks.set(this, finalize);
        }

        override register(target: object, held: unknown, token?: object): void {
          // Libraries free wasm memory in this way, which no game can observe.
          if (!sandbox.isOwnRegistry(this)) return;
          sandbox.note('register');
          sandbox.usesWeakReferences = true;
          sandbox.finalizers.push({ target, token, call: () => callbacks.get(this)?.(held) });
        }

        override unregister(token: object): boolean {
          const { finalizers } = sandbox;
          sandbox.finalizers = finalizers.filter((each) => each.token !== token);
          return sandbox.finalizers.length < finalizers.length;
        }
      },
    };
  }

  private isOwnRegistry(registry: object): boolean {
    const own = this.ownRegistries.get(registry) ?? this.isOwnCode(new Error().stack);
    this.ownRegistries.set(registry, own);
    return own;
  }

  private note(what: Hazard['what']): void {
    if (!this.logic || this.hazards.length >= MAX_HAZARDS) return;
    this.hazards.push({ what, stack: new Error().stack, tick: this.logic.tick });
  }
}
