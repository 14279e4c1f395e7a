import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';
import type { GameAudio, Voices } from '../sources/audio.ts';
import { type Clock, localTime } from '../sources/clock.ts';
import { type DeterministicGlobals, natively } from '../sources/deterministic-globals.ts';
import type { Input } from '../sources/input.ts';
import { createRandom, type Generators, type Guard, type Random } from '../sources/random.ts';
import {
  createFiles,
  createStorage,
  type GameFiles,
  type GameStorage,
  type KnownSaves,
} from '../sources/storage.ts';
import type { Tasks } from '../sources/tasks.ts';
import { markAsOwn } from '../state/code.ts';
import { BY_REFERENCE } from '../state/kinds.ts';
import type { Context } from './game.ts';
import type { ExternalIo } from './run-globals.ts';

/** What a context is a window on. */
export interface ContextSources {
  readonly tick: number;
  readonly params: unknown;
  readonly local: unknown;
  readonly inputs: readonly Input[];
  readonly io: ExternalIo;
  readonly runGlobals: DeterministicGlobals;
  readonly generators: Generators;
  readonly voices: Voices;
  readonly tasks: Tasks;
  readonly knownSaves: KnownSaves;
}

/** Open while `setup` or `update` runs. */
export class TickGate implements Guard {
  open = false;
  /** While it is shut, what leaves no trace may still be read, such as `ctx.tick`. */
  allowsReading = false;

  /**
   * For code within a tick that a replay does not repeat, so that nothing it does reaches the run.
   */
  readOnly<Result>(run: () => Result): Result {
    const { open, allowsReading } = this;
    this.open = false;
    this.allowsReading = true;
    try {
      return run();
    } finally {
      this.open = open;
      this.allowsReading = allowsReading;
    }
  }

  refuse(member: string): never {
    throw new RetickError(
      'outside-tick',
      `ctx.${member} was used outside setup() and update(), where a replay would not repeat it. ` +
        'In draw(), in sync() and in a task, use the ordinary globals, such as Math.random().',
      { member },
    );
  }

  pass<Value>(member: string, value: Value): Value {
    return this.open ? value : this.refuse(member);
  }
}

/** A class, since engines inline getters on a prototype but not those of an object literal. */
export class RunContext implements Context {
  readonly [BY_REFERENCE] = true;
  /** No getter, as draws are hot: its methods check the gate themselves. */
  readonly random: Random;
  readonly #run: ContextSources;
  readonly #gate: TickGate;
  readonly #clock: Clock;
  readonly #storage: GameStorage;
  readonly #files: GameFiles;
  readonly #audio: GameAudio;

  constructor(run: ContextSources, gate: TickGate) {
    this.#run = run;
    this.#gate = gate;
    this.random = createRandom(run.generators, gate);
    this.#storage = createStorage(this.#claim, () => run.io.saves().storage, run.knownSaves);
    this.#files = createFiles(this.#claim, () => run.io.saves().files, run.knownSaves);
    const now = (): number => gate.pass('clock', run).runGlobals.now();
    this.#clock = {
      now,
      local: (time = now()) => localTime(time, gate.pass('clock', run).runGlobals.offsetAt),
    };
    this.#audio = {
      play: (name, options) => gate.pass('audio', run).voices.play(name, options),
      isPlaying: (which) => gate.pass('audio', run).voices.isPlaying(which),
      stop: (...which) => gate.pass('audio', run).voices.stop(...which),
    };
    for (const part of [this, this.#storage, this.#files, this.#clock, this.#audio])
      markAsOwn(part);
  }

  get tick(): number {
    return this.#read('tick').tick;
  }

  get params(): unknown {
    return this.#read('params').params;
  }

  get local(): unknown {
    return this.#read('local').local;
  }

  get inputs(): readonly Input[] {
    return this.#read('inputs').inputs;
  }

  get clock(): Clock {
    return this.#gate.pass('clock', this.#clock);
  }

  get storage(): GameStorage {
    return this.#gate.pass('storage', this.#storage);
  }

  get files(): GameFiles {
    return this.#gate.pass('files', this.#files);
  }

  get audio(): GameAudio {
    return this.#gate.pass('audio', this.#audio);
  }

  readonly sync = <Value>(label: string, read: () => Value): Value => {
    return this.#claim('sync', label, read);
  };

  readonly task = (label: string, body: () => unknown): void => {
    if (typeof body !== 'function') {
      throw new RetickError('usage', 'ctx.task() takes a function, so that a replay can skip it.', {
        argument: 'body',
      });
    }
    this.#claim('task', label, () => undefined);
    this.#run.tasks.add(label, body);
  };

  readonly assert = (label: string, value: unknown): void => {
    this.#run.io.journal.note('assert', this.#label('assert', label), value);
  };

  readonly marker = (name: string): void => {
    this.#run.io.journal.note('marker', this.#label('marker', name), undefined);
  };

  readonly #claim = <Answer>(kind: string, name: string, ask: () => Answer): Answer =>
    this.#run.io.journal.claim(kind, this.#label(kind, name), () =>
      this.#gate.readOnly(() => natively(ask)),
    );

  /** Reading these leaves no trace, so the body of a `sync` may do it too. */
  #read(member: string): ContextSources {
    return this.#gate.allowsReading ? this.#run : this.#gate.pass(member, this.#run);
  }

  #label(member: string, name: string): string {
    if (typeof this.#gate.pass(member, name) === 'string') return name;
    throw new RetickError('usage', `ctx.${member}() takes a string first, not ${show(name, 60)}.`, {
      argument: 'label',
    });
  }
}
