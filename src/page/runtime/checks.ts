// What is compared on every tick, with no help from the game.
import type { Digest } from '../../format/entries.ts';
import type { Mt19937 } from '../../portable/mt19937.ts';
import { type DeterministicGlobals, within } from '../../sources/deterministic-globals.ts';
import { combine, digestText, EMPTY_DIGEST, sameDigest } from '../../state/digest.ts';
import { Hasher } from '../../state/hasher.ts';
import { drawing } from './draw-hash.ts';
import { plainCopyOf } from './plain-copy.ts';
import { runtime } from './runtime.ts';
import { withoutRecording } from './tasks.ts';

export type CheckName =
  'random' | 'timers' | 'text' | 'attributes' | 'draws' | 'watch' | 'watch.all';
/** A check is left out where nothing happened, so its absence is compared too. */
export type CheckValues = Partial<Record<CheckName, number>>;

/** Timers that the task under way has set, by the sum of their delays plus one each. */
export const timersSet = { sum: 0 };

export class Checker {
  /** Of the draw calls, the generator and the document, up to the last tick. */
  running: Digest = EMPTY_DIGEST;
  /** The watched expression's value after the last tick. */
  watched: unknown;
  /** Whether the last task changed the document. */
  touchedText = false;
  private readonly generator: Mt19937;
  private readonly watchGlobals: DeterministicGlobals;
  private readonly watch: (() => unknown) | undefined;
  private readonly hasher = new Hasher({});
  private readonly text = new DocumentCheck();
  private readonly attributes = new DocumentCheck();
  /** How many draw calls tick 0 made, until a later tick has made one too. */
  private callsAtStart: number | undefined;
  private drawn = 0;

  private watches = { last: EMPTY_DIGEST, running: EMPTY_DIGEST };

  constructor(generator: Mt19937, watchGlobals: DeterministicGlobals, expression?: string) {
    this.generator = generator;
    this.watchGlobals = watchGlobals;
    if (expression !== undefined) this.watch = new Function(`return (${expression}\n)`) as never;
    const { realm, rules } = runtime;
    realm.observeText(this.text.onChange);
    this.text.read = () => realm.text();
    const read = rules.checksAttributes && realm.observeAttributes?.(this.attributes.onChange);
    if (read) this.attributes.read = () => withoutRecording(read);
  }

  afterTask(): CheckValues {
    const values: CheckValues = {};
    const { drawn } = this.generator;
    if (drawn > this.drawn) values.random = drawn - this.drawn;
    if (timersSet.sum > 0) values.timers = timersSet.sum;
    this.drawn = drawn;
    timersSet.sum = 0;
    this.touchedText = [this.text.afterTask(), this.attributes.afterTask()].includes(true);
    return values;
  }

  /** A few bits a tick say where a difference begins. `whole` adds the bits that make sure. */
  afterTick(whole: boolean): CheckValues {
    const values: CheckValues = {};
    for (const name of ['text', 'attributes'] as const) {
      if (this[name].afterTick()) values[name] = fewBits(this[name].running);
    }
    this.callsAtStart ??= drawing.calls;
    if (drawing.calls > this.callsAtStart) {
      values.draws = 1;
      this.callsAtStart = Number.POSITIVE_INFINITY;
    }
    if (this.watch) {
      this.watched = this.evaluateWatch(plainCopyOf);
      if (advance(this.watches, this.hasher.hash(this.watched))) {
        values.watch = fewBits(this.watches.running);
      }
      if (whole) values['watch.all'] = this.watches.running[1];
    }
    const rest = combine(this.text.running, [this.drawn >>> 0, this.attributes.running[1]]);
    this.running = combine(combine(this.running, drawing.digest()), rest);
    return values;
  }

  /** It sees what the game has read, and changes nothing that the game will see. */
  evaluateWatch(look: (value: unknown) => unknown): unknown {
    runtime.watching = true;
    try {
      return withoutRecording(() => within(this.watchGlobals, () => look(this.watch?.())));
    } catch {
      return undefined;
    } finally {
      runtime.watching = false;
    }
  }
}

/** One side of the document, such as its text. It is read again only after a task has changed it. */
class DocumentCheck {
  read: (() => string) | undefined;
  last = EMPTY_DIGEST;
  running = EMPTY_DIGEST;
  private mutated = true;
  private isStale = true;

  readonly onChange = (): void => {
    this.mutated = true;
  };

  /** Whether the task changed it. */
  afterTask(): boolean {
    const { mutated } = this;
    this.isStale ||= mutated;
    this.mutated = false;
    return mutated;
  }

  /** Whether it reads otherwise than after the tick before. */
  afterTick(): boolean {
    if (!this.isStale || !this.read) return false;
    this.isStale = false;
    return advance(this, digestText(this.read()));
  }
}

/** Folds in a digest, and says so, if it is not the one before. */
function advance(history: { last: Digest; running: Digest }, digest: Digest): boolean {
  if (sameDigest(history.last, digest)) return false;
  history.last = digest;
  history.running = combine(history.running, digest);
  return true;
}

/** Six bits, signed, since the file stores small signed numbers in the fewest bytes. */
function fewBits(digest: Digest): number {
  return (digest[0] << 26) >> 26;
}
