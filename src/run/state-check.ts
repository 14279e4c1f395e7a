import { defined } from '../format/assert.ts';
import type { Digest } from '../format/entries.ts';
import { ConstantParts } from '../state/constant-parts.ts';
import { isFrozenLeaf } from '../state/copier.ts';
import { combine } from '../state/digest.ts';
import { frozenOutsideTicks } from '../state/hidden-links.ts';
import type { StateTypes } from '../state/kinds.ts';
import { type PathPattern, parsePattern } from '../state/path-patterns.ts';
import type { Relink } from '../state/restore.ts';
import { type Code, type Coverage, NO_COVERAGE, StateHasher } from '../state/state-hasher.ts';
import { Version1Hasher } from '../state/version-1-hasher.ts';
import type { CoverageEntries, HashOptions } from './coverage.ts';
import type { Game } from './game.ts';

/** The hashes of one run's state. Which one a file needs depends on its format version. */
export interface StateCheck {
  /** What the file has for this tick, if it is checked. */
  hash(): Digest;
  /** What peers compare. It does not depend on how often a run is checked. */
  peerHash(): Digest;
  /** What the file has for its last tick. */
  endHash(): Digest;
  /** Calls `dispose` on every value in the state whose type has one. */
  dispose(): void;
}

/** What is hashed. */
export type Hashed = { readonly game: Game; readonly tick: number; readonly state: unknown };

/** All that a run's check has learnt. It is replaced and never changed, so snapshots can share it. */
export type CheckState = Coverage & {
  readonly options: HashOptions;
  /**
   * Code that came after `setup`, and objects that count by which they are, in the
   * order of their numbers.
   */
  readonly numberedCode: ReadonlyMap<Code, number>;
  readonly numberedObjects: readonly object[];
  /** The module's frozen objects that the state held after `setup`. */
  readonly setupConstants: readonly object[];
  /** The code that `plainHash` has met so far. */
  readonly plainCode: ReadonlyMap<Code, number>;
  /** Made of `options`. */
  readonly ignore: readonly PathPattern[];
  readonly constantParts: ConstantParts;
};

/**
 * A thorough walk costs several quick ones.
 * A game with a `checksum` has said that its state is large.
 */
const THOROUGH_TICKS = { usual: 60, withChecksum: 300 };

/** A game may make a closure or a frozen object for every entity, and only so many get a number. */
export const MAX_NUMBERED = 2048;

export function version1Check(run: Hashed): StateCheck {
  const hasher = new Version1Hasher(run.game.types ?? {});
  const hash = (): Digest => hasher.hashAt(run.tick, run.state);
  return { hash, peerHash: hash, endHash: hash, dispose: () => hasher.dispose(run.state) };
}

/**
 * Which class, function or constant a field holds counts by the order in which the run first met
 * them. The file says at which ticks that was, so the hash of a tick does not depend on which other
 * ticks were hashed. `CoverageFinder` writes that, and `CoverageFollower` follows it.
 */
export class FullCheck implements StateCheck {
  hasher!: StateHasher;
  #state!: CheckState;
  readonly #run: Hashed;
  readonly #checkEvery: number;
  readonly #checksumHasher: StateHasher;
  #plainHasher: StateHasher | undefined;

  constructor(run: Hashed, checkEvery: number) {
    this.#run = run;
    this.#checkEvery = checkEvery;
    this.#checksumHasher = new StateHasher(this.#types);
    this.#configure({ ignore: [], constant: [], checksum: false });
  }

  get state(): CheckState {
    return this.#state;
  }

  set state(state: CheckState) {
    if (state.constantParts !== this.#state?.constantParts) {
      this.hasher = new StateHasher(this.#types, state.ignore, state.constantParts);
    }
    this.#state = state;
    this.hasher.coverage = state;
  }

  /** Whether this tick's hash searches every object. It is the first checked tick of each stretch. */
  get isThorough(): boolean {
    const every = THOROUGH_TICKS[this.#state.options.checksum ? 'withChecksum' : 'usual'];
    return this.#run.tick % every < Math.max(1, this.#checkEvery);
  }

  /** Whether this tick's hash is of the game's `checksum` alone. */
  get usesChecksum(): boolean {
    return this.#hasChecksum && !this.isThorough;
  }

  hash(): Digest {
    return this.usesChecksum ? this.#checksum() : this.withNumbers(this.walk());
  }

  peerHash(): Digest {
    return this.#hasChecksum ? this.#checksum() : this.hasher.hash(this.#run.state);
  }

  /** It looks into the constant parts again. */
  endHash(): Digest {
    const digest = this.withNumbers(this.hasher.hash(this.#run.state, true));
    const whole = this.#hasChecksum ? combine(digest, this.#checksum()) : digest;
    if (this.#state.options.constant.length === 0) return whole;
    return combine(
      whole,
      new StateHasher(this.#types, this.#state.ignore).hash(this.#run.state, true),
    );
  }

  /**
   * The same in every build, compiled or not.
   * It learns code, so each side takes it at the same ticks.
   */
  plainHash(): number {
    const { ignore, plainCode } = this.#state;
    this.#plainHasher ??= new StateHasher(this.#types, ignore);
    const hasher = this.#plainHasher;
    hasher.coverage = { ...NO_COVERAGE, setupCode: plainCode };
    const [hash] = hasher.hash(this.#run.state, true);
    const known = new Map(plainCode);
    for (const [code, { number }] of hasher.laterCode)
      if (number <= MAX_NUMBERED) known.set(code, number);
    this.#state = { ...this.#state, plainCode: known };
    return hash;
  }

  dispose(): void {
    new StateHasher(this.#types).dispose(this.#run.state);
  }

  walk(): Digest {
    const digest = this.hasher.hash(this.#run.state, this.isThorough);
    return this.#hasChecksum ? combine(digest, this.#checksum()) : digest;
  }

  /** The code in the last walk that has no number of its own. */
  unnumberedCode(): Code[] {
    return [...this.hasher.laterCode.keys()].filter((code) => !this.#state.numberedCode.has(code));
  }

  /** Adds which code and which constant objects the last walk met. */
  withNumbers(digest: Digest): Digest {
    const { hasher } = this;
    const { numberedCode, numberedObjects } = this.#state;
    let sum = digest;
    for (const code of hasher.laterCode.keys()) {
      const number = numberedCode.get(code);
      if (number !== undefined)
        sum = combine(sum, [hasher.laterCode.get(code)?.number ?? 0, number]);
    }
    for (let number = 0; number < numberedObjects.length; number++) {
      const visited = hasher.visitedAs(numberedObjects[number]);
      if (visited) sum = combine(sum, [visited.id, ~number]);
    }
    return sum;
  }

  /** Takes in more of the state from this tick on. */
  widen({ options, shapes = [], privates }: CoverageEntries): void {
    if (options) this.#configure(options);
    if (shapes.length === 0 && !privates) return;
    const state = this.#state;
    const readsPrivates = state.readsPrivates || privates === true;
    this.state = { ...state, shapes: new Set([...state.shapes, ...shapes]), readsPrivates };
  }

  /** Gives numbers to what the last walk met. Returns the code, in the order of `code`. */
  number({ code = [], constants = [] }: CoverageEntries): (Code | undefined)[] {
    const unnumbered = code.length > 0 ? this.unnumberedCode() : [];
    const chosen = code.map(([index]): Code | undefined => unnumbered[index]);
    const state = this.#state;
    const numberedCode = new Map(state.numberedCode);
    for (const each of chosen) if (each !== undefined) numberedCode.set(each, numberedCode.size);
    const objects = constants.flatMap((id) => this.hasher.met[id]?.object ?? []);
    const numberedObjects = [...state.numberedObjects, ...objects];
    // Not through the setter: the walk stays valid.
    this.#state = { ...state, numberedCode, numberedObjects };
    return chosen;
  }

  /** After `setup`: what the last walk met keeps its number, in the hash that peers compare too. */
  fixSetupCode(): void {
    const setupCode = new Map(
      Array.from(this.hasher.laterCode, ([code, { number }]) => [code, number]),
    );
    const setupConstants = this.hasher.met.flatMap(({ object, family }) =>
      family && frozenOutsideTicks.has(object) && isFrozenLeaf(object, family) ? [object] : [],
    );
    this.state = { ...this.#state, setupCode, setupConstants };
  }

  /**
   * Forgets the numbers that were given out after `setup`, which a snapshot cannot take elsewhere.
   */
  forgetNumbers(): void {
    this.state = {
      ...this.#state,
      numberedCode: new Map(),
      numberedObjects: [],
      plainCode: new Map(),
    };
  }

  /** `objects` are the restored copies of the state's `numberedObjects`. */
  restore(state: CheckState, objects: readonly object[], relink?: Relink): void {
    // The hasher keeps what it has learnt for as long as its coverage stays.
    if (
      state === this.#state &&
      !relink &&
      objects.every((each, index) => each === state.numberedObjects[index])
    )
      return;
    const relinked = (numbers: ReadonlyMap<Code, number>): ReadonlyMap<Code, number> =>
      relink ? new Map(Array.from(numbers, ([code, number]) => [relink(code), number])) : numbers;
    const [setupCode, numberedCode, plainCode] = [
      state.setupCode,
      state.numberedCode,
      state.plainCode,
    ].map(relinked);
    this.state = { ...state, setupCode, numberedCode, plainCode, numberedObjects: objects };
  }

  get #types(): StateTypes {
    return this.#run.game.types ?? {};
  }

  get #hasChecksum(): boolean {
    return this.#state.options.checksum && this.#run.game.checksum !== undefined;
  }

  #checksum(): Digest {
    return this.#checksumHasher.hash(this.#run.game.checksum?.(this.#run.state), true);
  }

  #configure(options: HashOptions): void {
    const [ignore, constant] = [options.ignore, options.constant].map((paths) =>
      paths.map((path) => defined(parsePattern(path), 'paths are checked when they are read')),
    );
    const constantParts = new ConstantParts(constant, (part) => {
      const hasher = new StateHasher(this.#types);
      return { digest: hasher.hash(part, true), objects: hasher.met.map(({ object }) => object) };
    });
    const numbered = { numberedCode: new Map(), numberedObjects: [], plainCode: new Map() };
    this.state = {
      ...NO_COVERAGE,
      ...numbered,
      setupConstants: [],
      options,
      ignore,
      constantParts,
    };
  }
}
