import type { Digest, Entry } from '../format/entries.ts';
import { show } from '../format/text.ts';
import { codeName, sourceOf } from '../state/code.ts';
import { isFrozenLeaf } from '../state/copier.ts';
import { Kind } from '../state/kinds.ts';
import { EVERY_SHAPE } from '../state/state-hasher.ts';
import { type Unseen, UnseenFinder } from '../state/unseen.ts';
import type { VisitedObject } from '../state/visits.ts';
import { type CoverageEntries, hashOptionsOf, toEntries } from './coverage.ts';
import { type FullCheck, type Hashed, MAX_NUMBERED } from './state-check.ts';

/** Of one source or one shape, only so many closures or constants get a number. */
const MAX_ALIKE = 64;
/** Past this many shapes with hidden keys, objects of every shape are searched. */
const MAX_SHAPES = 256;
const MAX_UNSEEN = 10;

/**
 * The recorder's half of a `FullCheck`: it decides what the hash takes in, and says so in the file.
 */
export class CoverageFinder {
  readonly #check: FullCheck;
  readonly #warn: (message: string) => void;
  #unseen = new UnseenFinder();
  readonly #alike = new Map<unknown, number>();
  #considered = new WeakSet<object>();
  #lastFound = { families: 0, objects: 0 };
  #unseenCount = 0;

  constructor(check: FullCheck, warn: (message: string) => void) {
    this.#check = check;
    this.#warn = warn;
  }

  /** Hashes a tick, and gives the entries with which a replay gets the same hash. */
  hashTick({ tick, game }: Hashed): { digest: Digest; entries: Entry[] } {
    const check = this.#check;
    const coverage: CoverageEntries = {};
    if (tick === 0) {
      const options = hashOptionsOf(game);
      const isUsed = options.checksum || options.ignore.length + options.constant.length > 0;
      if (isUsed) check.widen(Object.assign(coverage, { options }));
    }
    if (check.usesChecksum) return { digest: check.hash(), entries: [] };

    let digest = check.walk();
    // What is found behind a hidden key may have hidden keys too.
    for (let wider = this.#wider(); wider; wider = this.#wider()) {
      check.widen(wider);
      coverage.shapes = [...(coverage.shapes ?? []), ...(wider.shapes ?? [])];
      coverage.privates ??= wider.privates;
      digest = check.walk();
    }
    const { families, objects } = check.hasher.found;
    const code = this.#newCode();
    const { newcomers, met } = check.hasher;
    // Another walk, as for `run.hash()`, may have been the first to meet some.
    const hasAll = objects - this.#lastFound.objects === newcomers.length;
    const constants = this.#newConstants(hasAll ? newcomers : met);
    const mayHaveUnseen =
      check.isThorough || code.length > 0 || families !== this.#lastFound.families;
    this.#lastFound = { families, objects };
    if (mayHaveUnseen) coverage.unseen = this.#announce();
    if (code.length + constants.length > 0)
      check.number(Object.assign(coverage, { code, constants }));
    if (tick === 0) {
      check.fixSetupCode();
      digest = check.walk();
    }
    const { readsPrivates, options } = check.state;
    if (check.isThorough && (readsPrivates || options.checksum)) coverage.plain = check.plainHash();
    return { digest: check.withNumbers(digest), entries: toEntries(coverage) };
  }

  /** For when the file has lost some of its entries, which must then be found again. */
  startOver(): void {
    const { state, hasher } = this.#check;
    this.#unseen = new UnseenFinder();
    this.#unseenCount = 0;
    this.#alike.clear();
    this.#considered = new WeakSet(state.numberedObjects);
    this.#lastFound = { families: -1, objects: -1 };
    for (const visited of hasher.met) visited.isConsidered = false;
  }

  /** After the last hash. The file takes no more entries by then, so this only warns. */
  finish({ state }: Hashed): void {
    this.#announce();
    const { constantParts, options } = this.#check.state;
    const changed = constantParts.changed(state);
    if (changed === undefined) return;
    this.#warn(
      `${show(options.constant[changed])} is listed in \`constant\`, but has changed. ` +
        'Only the last tick was checked for that. "retick check" names the line.',
    );
  }

  /** What the last walk came across that the hash does not take in yet. */
  #wider(): CoverageEntries | undefined {
    const { found } = this.#check.hasher;
    const { shapes: known, readsPrivates } = this.#check.state;
    const privates = (found.privates && !readsPrivates) || undefined;
    if (found.shapes.size === 0 && !privates) return undefined;
    const fresh = known.has(EVERY_SHAPE)
      ? []
      : [...found.shapes].filter((name) => !known.has(name));
    found.shapes.clear();
    const shapes =
      known.size + fresh.length > MAX_SHAPES && fresh.length > 0 ? [EVERY_SHAPE] : fresh;
    return shapes.length > 0 || privates ? { shapes, privates } : undefined;
  }

  #newCode(): [index: number, name: string][] {
    const check = this.#check;
    const code: [number, string][] = [];
    if (check.hasher.laterCode.size === 0) return code;
    for (const [index, each] of check.unnumberedCode().entries()) {
      if (check.state.numberedCode.size + code.length >= MAX_NUMBERED) break;
      if (typeof each !== 'symbol' && this.#considered.has(each)) continue;
      if (typeof each !== 'symbol') this.#considered.add(each);
      const name = codeName(each);
      // Closures that one piece of code makes have one source.
      if (this.#hasRoom(typeof each === 'function' ? sourceOf(each) : `${typeof each} ${name}`)) {
        code.push([index, name]);
      }
    }
    return code;
  }

  /**
   * An enum's members may differ in nothing but which they are. They are frozen, or have no fields.
   */
  #newConstants(candidates: readonly VisitedObject[]): number[] {
    const { state } = this.#check;
    const constants: number[] = [];
    for (const visited of candidates) {
      if (visited.isConsidered) continue;
      visited.isConsidered = true;
      const { object, source, family, shape, id } = visited;
      if (family?.kind !== Kind.object || id === 0) continue;
      if ((shape?.keys.length !== 0 && !Object.isFrozen(source)) || this.#considered.has(object))
        continue;
      if (state.numberedObjects.length + constants.length >= MAX_NUMBERED) break;
      if ((this.#alike.get(shape) ?? 0) >= MAX_ALIKE) continue;
      const isEmpty = Reflect.ownKeys(source).length + family.privateReaders.length === 0;
      if (!isEmpty && !isFrozenLeaf(source, family)) continue;
      this.#considered.add(object);
      if (this.#hasRoom(shape)) constants.push(id);
    }
    return constants;
  }

  #hasRoom(kind: unknown): boolean {
    const count = this.#alike.get(kind) ?? 0;
    this.#alike.set(kind, count + 1);
    return count < MAX_ALIKE;
  }

  /** Warns of what no hash sees, and returns that for the file. */
  #announce(): Unseen[] {
    if (this.#unseenCount > MAX_UNSEEN) return [];
    const found = this.#unseen.find(this.#check.hasher);
    const shown = found.slice(0, MAX_UNSEEN - this.#unseenCount);
    this.#unseenCount += found.length;
    if (this.#unseenCount > MAX_UNSEEN) {
      const blocksSnapshots = found.some((each) => each.blocksSnapshots);
      shown.push({ path: 'state', message: 'More of the state cannot be seen.', blocksSnapshots });
    }
    for (const { message } of shown) this.#warn(message);
    return shown;
  }
}
