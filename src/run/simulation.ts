import type { Digest } from '../format/entries.ts';
import { RetickError } from '../format/errors.ts';
import { asRecorded, isPlainObject } from '../format/values.ts';
import type { Mt19937State } from '../portable/mt19937.ts';
import { type SavedVoices, Voices } from '../sources/audio.ts';
import { active, natively, within } from '../sources/deterministic-globals.ts';
import type { Input } from '../sources/input.ts';
import { Generators, GLOBAL_STREAM, streamFor } from '../sources/random.ts';
import type { KnownSaves } from '../sources/storage.ts';
import { type PendingTask, Tasks } from '../sources/tasks.ts';
import { Copier, type StateCopy } from '../state/copier.ts';
import { combine } from '../state/digest.ts';
import { Hasher } from '../state/hasher.ts';
import { type Relink, restoreState } from '../state/restore.ts';
import { type ContextSources, RunContext, TickGate } from './context.ts';
import { type Context, type Game, identityOf } from './game.ts';
import type { Instance } from './instance.ts';
import {
  type ExternalIo,
  globalsOutsideTicks,
  RunGlobals,
  type RunStart,
  unrecorded,
} from './run-globals.ts';
import { createView, nullCanvas } from './view.ts';

/** Everything that the ticks after `tick` depend on, but for the recording itself. */
export type Snapshot = {
  tick: number;
  /** The state, `params` and the game's `globals`, which may share objects. */
  copy: StateCopy;
  generators: ReadonlyMap<string, Mt19937State>;
  voices: SavedVoices;
  tasks: readonly PendingTask[];
  knownSaves: KnownSaves;
  /** About how many bytes it holds on to. */
  size: number;
};

const GENERATOR_BYTES = 2700;
// Searching an array for named properties costs many times what hashing it does.
const ARRAY_CHECK_TICKS = 60;
// Each run starts from what a game's `globals` held when retick first met them.
const firstGlobals = new WeakMap<object, StateCopy>();

/** One run of a module game. Recording and replaying differ only in its `io`. */
export class Simulation implements ContextSources {
  /** The last tick that began; -1 before `setup`. */
  tick = -1;
  state: unknown;
  params: unknown;
  inputs: readonly Input[] = [];
  io: ExternalIo;
  readonly local: unknown;
  readonly instance: Instance;
  readonly game: Game;
  readonly runGlobals: RunGlobals;
  readonly generators: Generators;
  readonly voices: Voices;
  readonly tasks = new Tasks();
  readonly knownSaves: KnownSaves = { storage: new Map(), files: new Map() };
  readonly #start: RunStart;
  readonly #ticksPerSecond: number;
  readonly gate = new TickGate();
  readonly #context: Context;
  readonly #hasher: Hasher;
  readonly #copier: Copier;
  /** Hashing runs game code too: the state's getters, and `describe` or `save` of its `types`. */
  readonly #hashGlobals: RunGlobals;
  /** This run's own value of the game's `globals`. */
  globals: unknown;
  #nullCanvas: HTMLCanvasElement | undefined;

  constructor(instance: Instance, start: RunStart, io: ExternalIo) {
    const { game } = instance;
    this.instance = instance;
    this.game = game;
    this.#start = start;
    this.io = io;
    this.params = asRecorded(start.params);
    this.local = start.local;
    this.#ticksPerSecond = identityOf(game).ticksPerSecond;
    this.generators = new Generators(start.seed);
    const generator = this.generators.get(GLOBAL_STREAM);
    this.runGlobals = new RunGlobals(start.startTime, generator, () => this.io);
    // A replay may hash a tick that the recorder did not, and so ask what the file cannot answer.
    const aside = unrecorded(io);
    this.#hashGlobals = new RunGlobals(start.startTime, streamFor(start.seed, 'hash'), () =>
      this.io.journal.live ? this.io : aside,
    );
    this.voices = new Voices(game.sounds ?? {}, this.#ticksPerSecond);
    this.#hasher = new Hasher(game.types ?? {});
    this.#copier = new Copier(game.types ?? {});
    this.#context = new RunContext(this, this.gate);
    if (game.globals) {
      const first = firstGlobals.get(game.globals) ?? this.#copier.copy(game.globals.save());
      firstGlobals.set(game.globals, first);
      this.globals = restoreState(first);
    }
  }

  /** Runs the next tick: `setup` the first time, and `update` after that. */
  advance(inputs: readonly Input[]): void {
    const { game, gate } = this;
    const tick = ++this.tick;
    this.inputs = inputs;
    this.runGlobals.setElapsed((tick * 1000) / this.#ticksPerSecond);
    this.voices.beginTick(tick);
    const outerGlobals = game.globals?.save();
    game.globals?.restore(this.globals);
    const outerRunGlobals = active.runGlobals;
    active.runGlobals = this.runGlobals;
    gate.open = true;
    try {
      if (tick > 0) refuseNewState(game.update(this.state, this.#context), this.state);
      else this.state = refuseAsync('setup', game.setup(this.#context, this.instance.assets));
    } finally {
      gate.open = false;
      active.runGlobals = outerRunGlobals;
      this.globals = game.globals?.save();
      game.globals?.restore(outerGlobals);
    }
  }

  /** Of the state and the generators, and nothing else. */
  hash(): Digest {
    this.#hashGlobals.setElapsed((this.tick * 1000) / this.#ticksPerSecond);
    if (this.tick % ARRAY_CHECK_TICKS === 0) this.#hasher.doubtArrays();
    const state = within(this.#hashGlobals, () => this.#hasher.hash(this.state));
    return combine(state, this.generators.digest());
  }

  /** With no canvas, `draw` gets a null canvas. */
  draw(canvas?: HTMLCanvasElement, alpha = 0): void {
    const view = createView(canvas ?? this.#noScreen(), alpha, this.local);
    natively(() => this.game.draw?.(this.state, view));
  }

  /** It gets portable globals too, but of its own, so that asking for it changes nothing. */
  result(): unknown {
    const runGlobals = globalsOutsideTicks('result', this.#start, unrecorded(this.io));
    runGlobals.setElapsed((this.tick * 1000) / this.#ticksPerSecond);
    return within(runGlobals, () => refuseAsync('result', this.game.result?.(this.state)));
  }

  snapshot(): Snapshot {
    const copy = this.#copier.copy([this.state, this.params, this.globals]);
    const generators = this.generators.save();
    const { storage, files } = this.knownSaves;
    return {
      tick: this.tick,
      copy,
      generators,
      voices: this.voices.save(),
      tasks: this.tasks.save(),
      knownSaves: { storage: new Map(storage), files: new Map(files) },
      size: copy.size + GENERATOR_BYTES * generators.size + 64 * (storage.size + files.size + 16),
    };
  }

  /** The caller must check the outcome: what the game keeps outside its state stays as it is. */
  restore(snapshot: Snapshot, relink?: Relink): void {
    const restored = restoreState(snapshot.copy, relink) as unknown[];
    this.#disposeState();
    [this.state, this.params, this.globals] = restored;
    this.tick = snapshot.tick;
    this.generators.restore(snapshot.generators);
    this.voices.restore(snapshot.voices, snapshot.tick);
    this.tasks.restore(snapshot.tasks);
    this.knownSaves.storage = new Map(snapshot.knownSaves.storage);
    this.knownSaves.files = new Map(snapshot.knownSaves.files);
  }

  dispose(): void {
    this.voices.connect(undefined);
    this.#disposeState();
    this.state = undefined;
  }

  #noScreen(): HTMLCanvasElement {
    this.#nullCanvas ??= nullCanvas(this.game);
    return this.#nullCanvas;
  }

  #disposeState(): void {
    const needed = Object.values(this.game.types ?? {}).some((type) => type.dispose);
    if (needed) this.#hasher.dispose(this.state);
  }
}

/** A reducer would record and match, and never move. A short arrow function may return any part. */
function refuseNewState(returned: unknown, state: unknown): void {
  if (typeof returned !== 'object' || returned === null || returned === state) return;
  refuseAsync('update', returned);
  const keys = isPlainObject(state) ? Object.keys(state) : [];
  const isCopy = keys.length > 0 && keys.every((key) => key in returned);
  if (!isCopy || Object.values(state as object).includes(returned)) return;
  throw new RetickError(
    'invalid-game',
    'update() returned a new state, but must change the one that it is given, ' +
      'as Object.assign(state, next) does.',
    { member: 'update' },
  );
}

function refuseAsync<Result>(name: string, result: Result): Result {
  if (!(result instanceof Promise)) return result;
  // Whatever it goes on to do fails too, and this error already says why.
  result.catch(() => {});
  throw new RetickError(
    'invalid-game',
    `${name}() must be synchronous. Load assets in load(), and wait for things with ctx.task().`,
    { member: name },
  );
}
