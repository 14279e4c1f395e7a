import type { Digest } from '../format/entries.ts';
import { asRecorded } from '../format/values.ts';
import type { Mt19937State } from '../portable/mt19937.ts';
import { type SavedVoices, Voices } from '../sources/audio.ts';
import { active, natively, within } from '../sources/deterministic-globals.ts';
import type { Input } from '../sources/input.ts';
import { Generators, GLOBAL_STREAM, streamFor } from '../sources/random.ts';
import type { KnownSaves } from '../sources/storage.ts';
import { type PendingTask, Tasks } from '../sources/tasks.ts';
import type { ConstantParts } from '../state/constant-parts.ts';
import { Copier, type InPlaceCopy, type StateCopy } from '../state/copier.ts';
import { combine, EMPTY_DIGEST, sameDigest } from '../state/digest.ts';
import type { StateTypes } from '../state/kinds.ts';
import { type Relink, restoreState } from '../state/restore.ts';
import { StateHasher } from '../state/state-hasher.ts';
import { type ContextSources, RunContext, TickGate } from './context.ts';
import { type Context, type Game, identityOf } from './game.ts';
import type { Instance } from './instance.ts';
import { checkSnapshotOf, loadSnapshot } from './portable-snapshot.ts';
import { ReplacedGlobals } from './replaced-globals.ts';
import { checkReturnedByUpdate, refuseAsync } from './returned-value.ts';
import {
  type ExternalIo,
  globalsOutsideTicks,
  RunGlobals,
  type RunStart,
  unrecorded,
} from './run-globals.ts';
import type { PortableSnapshot } from './snapshot-file.ts';
import { type CheckState, FullCheck, type StateCheck, version1Check } from './state-check.ts';
import { storedResultOf } from './stored-result.ts';
import { createView, nullCanvas } from './view.ts';

/** Everything that the ticks after `tick` depend on, but for the recording itself. */
export type Snapshot<Copy = StateCopy> = {
  tick: number;
  /** The state, `params`, the game's `globals` and the check's objects, which may share objects. */
  copy: Copy;
  check: CheckState | undefined;
  /** The globals that the game has replaced. */
  replaced: Record<string, unknown>;
  generators: ReadonlyMap<string, Mt19937State>;
  voices: SavedVoices;
  tasks: readonly PendingTask[];
  knownSaves: KnownSaves;
  /** About how many bytes it holds on to. */
  size: number;
};

const GENERATOR_BYTES = 2700;

// Each run starts from what a game's `globals` held when retick first met them.
const firstGlobals = new WeakMap<object, StateCopy>();

/** One run of a module game. Recording and replaying differ only in its `io`. */
export class Simulation implements ContextSources {
  /** The last tick that began. Before `setup` it is one less than `firstTick`. */
  tick: number;
  /** Where it stands after `setup`: at 0, or at the snapshot that it starts from. */
  readonly firstTick: number;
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
  readonly start: RunStart;
  readonly #from: PortableSnapshot | undefined;
  readonly #ticksPerSecond: number;
  readonly gate = new TickGate();
  readonly #context: Context;
  readonly #check: StateCheck;
  /** The same check, unless the file is of format version 1. */
  readonly fullCheck: FullCheck | undefined;
  #copier: { copier: Copier; constantParts: ConstantParts | undefined } | undefined;
  replaced: ReplacedGlobals;
  /** Called for a mistake of the game's that does not stop it. */
  onWarning: ((message: string) => void) | undefined;
  /** Hashing runs game code too: its `checksum`, and `describe` or `save` of its `types`. */
  readonly #hashGlobals: RunGlobals;
  /** This run's own value of the game's `globals`. */
  globals: unknown;
  #nullCanvas: HTMLCanvasElement | undefined;

  constructor(instance: Instance, start: RunStart, io: ExternalIo, from?: PortableSnapshot) {
    const { game } = instance;
    this.instance = instance;
    this.game = game;
    if (from) checkSnapshotOf(game, from);
    this.start = start;
    this.#from = from;
    this.firstTick = from?.tick ?? 0;
    this.tick = this.firstTick - 1;
    this.io = io;
    this.params = asRecorded(start.params);
    this.local = start.local;
    this.#ticksPerSecond = identityOf(game).ticksPerSecond;
    this.generators = new Generators(start.seed);
    const generator = this.generators.get(GLOBAL_STREAM);
    this.runGlobals = new RunGlobals(start, generator, () => this.io);
    this.runGlobals.isTick = true;
    this.replaced = new ReplacedGlobals(instance.replaced.values);
    // A replay may hash a tick that the recorder did not, and so ask what the file cannot answer.
    const aside = unrecorded(io);
    this.#hashGlobals = new RunGlobals(start, streamFor(start.seed, 'hash'), () =>
      this.io.journal.live ? this.io : aside,
    );
    this.voices = new Voices(game.sounds ?? {}, this.#ticksPerSecond);
    if (this.runGlobals.rules.hashesAllState)
      this.fullCheck = new FullCheck(this, start.checkEvery);
    this.#check = this.fullCheck ?? version1Check(this);
    this.#context = new RunContext(this, this.gate);
    if (game.globals) {
      const first = firstGlobals.get(game.globals) ?? this.#copy(game.globals.save());
      firstGlobals.set(game.globals, first);
      this.globals = restoreState(first);
    }
  }

  /** Runs the next tick: `setup` the first time, and `update` after that. */
  advance(inputs: readonly Input[]): void {
    const from = this.tick < this.firstTick ? this.#from : undefined;
    if (!from) {
      this.#run(this.tick + 1, inputs);
      return;
    }
    // What `setup` would play is long past.
    const speaker = this.voices.connect(undefined);
    try {
      this.#run(0, inputs);
      loadSnapshot(this, from);
    } finally {
      this.tick = from.tick;
      this.voices.connect(speaker);
    }
  }

  /** Whether this tick has come from a snapshot, and so has no check of its own. */
  get isAtSnapshot(): boolean {
    return this.tick === this.#from?.tick;
  }

  #run(tick: number, inputs: readonly Input[]): void {
    const { game, gate } = this;
    this.tick = tick;
    this.inputs = inputs;
    this.runGlobals.setElapsed(this.#elapsedMs);
    this.voices.beginTick(tick);
    const outerGlobals = game.globals?.save();
    game.globals?.restore(this.globals);
    const outerRunGlobals = active.runGlobals;
    active.runGlobals = this.runGlobals;
    gate.open = true;
    const putBackGlobals = this.replaced.enter(tick === 0);
    try {
      if (tick > 0) {
        const returned = game.update(this.state, this.#context);
        checkReturnedByUpdate(returned, this.state, this.onWarning);
      } else this.state = refuseAsync('setup', game.setup(this.#context, this.instance.assets));
    } finally {
      putBackGlobals();
      gate.open = false;
      active.runGlobals = outerRunGlobals;
      this.globals = game.globals?.save();
      game.globals?.restore(outerGlobals);
    }
  }

  /** Of the state and the generators, and nothing else. */
  hash(which: 'hash' | 'peerHash' | 'endHash' = 'hash'): Digest {
    return this.withGenerators(this.hashing(() => this.#check[which]()));
  }

  withGenerators(state: Digest): Digest {
    return combine(state, this.generators.digest());
  }

  /** Runs work on the state, which may call the game's `checksum` and `types`. */
  hashing<Result>(work: () => Result): Result {
    this.#hashGlobals.setElapsed(this.#elapsedMs);
    return within(this.#hashGlobals, work);
  }

  /** With no canvas, `draw` gets a null canvas. */
  draw(canvas?: HTMLCanvasElement, alpha = 0): void {
    const view = createView(canvas ?? this.#noScreen(), alpha, this.local);
    this.replaced.during(() => natively(() => this.game.draw?.(this.state, view)));
  }

  /** It gets portable globals too, but of its own, so that asking for it changes nothing. */
  result(state = this.state): unknown {
    const runGlobals = globalsOutsideTicks('result', this.start, unrecorded(this.io));
    runGlobals.setElapsed(this.#elapsedMs);
    const ask = (): unknown => refuseAsync('result', this.game.result?.(state));
    return this.replaced.during(() => within(runGlobals, ask));
  }

  /** A digest of what `result` gives for a snapshot's state. The live state is not touched. */
  resultOfCopy(copy: StateCopy): Digest {
    return this.#withCopy(copy, (state) => {
      try {
        return storedResultOf(this.result(state)).digest;
      } catch {
        return EMPTY_DIGEST;
      }
    });
  }

  /** Whether `result` leaves the state as it is, as a sort would not. It tries that on a copy. */
  resultIsPure(): boolean {
    return this.#withCopy(this.#copy([this.state]), (state) => {
      const hash = (): Digest => this.hashing(() => new StateHasher(this.#types).hash(state, true));
      const before = hash();
      this.result(state);
      return sameDigest(before, hash());
    });
  }

  #withCopy<Result>(copy: StateCopy, use: (state: unknown) => Result): Result {
    const [state] = restoreState(copy) as unknown[];
    try {
      return use(state);
    } finally {
      if (this.#disposes) new StateHasher(this.#types).dispose(state);
    }
  }

  snapshot(): Snapshot {
    return this.#snapshotBy((roots) => this.#copy(roots));
  }

  /** For this run alone. Once the check has met a hidden key, every object is searched for more. */
  snapshotInPlace(): Snapshot<InPlaceCopy> {
    const thorough = this.fullCheck?.state.shapes.size !== 0;
    return this.#snapshotBy((roots) => this.#presentCopier.copyInPlace(roots, thorough));
  }

  #snapshotBy<Copy extends { size: number }>(copyOf: (roots: unknown[]) => Copy): Snapshot<Copy> {
    const check = this.fullCheck?.state;
    const copy = copyOf([this.state, this.params, this.globals, check?.numberedObjects]);
    const generators = this.generators.save();
    const { storage, files } = this.knownSaves;
    return {
      tick: this.tick,
      copy,
      check,
      replaced: { ...this.replaced.values },
      generators,
      voices: this.voices.save(),
      tasks: this.tasks.save(),
      knownSaves: { storage: new Map(storage), files: new Map(files) },
      size: copy.size + GENERATOR_BYTES * generators.size + 64 * (storage.size + files.size + 16),
    };
  }

  /** The caller must check the outcome: what the game keeps outside its state stays as it is. */
  restore(snapshot: Snapshot<StateCopy | InPlaceCopy>, relink?: Relink): void {
    const isInPlace = 'objects' in snapshot.copy;
    if (isInPlace) this.#disposeState();
    const restored = restoreState(snapshot.copy, relink) as unknown[];
    if (!isInPlace) this.#disposeState();
    [this.state, this.params, this.globals] = restored;
    if (snapshot.check) this.fullCheck?.restore(snapshot.check, restored[3] as object[], relink);
    // In another instance, what its own module code and `setup` have put in place stays.
    if (!relink) this.replaced = new ReplacedGlobals(snapshot.replaced);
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

  get #elapsedMs(): number {
    return (this.tick * 1000) / this.#ticksPerSecond;
  }

  get #types(): StateTypes {
    return this.game.types ?? {};
  }

  get #disposes(): boolean {
    return Object.values(this.#types).some((type) => type.dispose);
  }

  #disposeState(): void {
    if (this.#disposes) this.#check.dispose();
  }

  #copy(value: unknown): StateCopy {
    return this.#presentCopier.copy(value);
  }

  get #presentCopier(): Copier {
    const constantParts = this.fullCheck?.state.constantParts;
    if (!this.#copier || this.#copier.constantParts !== constantParts) {
      this.#copier = { copier: new Copier(this.#types, constantParts), constantParts };
    }
    return this.#copier.copier;
  }
}
