// What is compared on every tick, with no help from the game.
import type { Digest } from '../../format/entries.ts';
import { type DeterministicGlobals, within } from '../../sources/deterministic-globals.ts';
import { EMPTY_DIGEST } from '../../state/digest.ts';
import { Hasher } from '../../state/hasher.ts';
import { plainCopyOf } from './plain-copy.ts';
import { advance } from './realm-checks.ts';
import { runtime } from './runtime.ts';
import { activity, withoutRecording } from './tasks.ts';

export type CheckName =
  'random' | 'timers' | 'text' | 'attributes' | 'messages' | 'draws' | 'watch' | 'watch.all';
/** A check is left out where nothing happened, so its absence is compared too. */
export type CheckValues = Partial<Record<CheckName, number>>;

/** Checks one stream: a page with its frames, or a worker. */
export class Checker {
  /** Of the draw calls, the generators, the documents and the messages, up to the last tick. */
  running: Digest = EMPTY_DIGEST;
  /** The watched expression's value after the last tick. */
  watched: unknown;
  /** Whether the last task changed a document. */
  touchedText = false;
  private readonly watchGlobals: DeterministicGlobals;
  private readonly watch: (() => unknown) | undefined;
  private readonly hasher = new Hasher({});
  /** How many draw calls tick 0 made, until a later tick has made one too. */
  private callsAtStart: number | undefined;
  private watches = { last: EMPTY_DIGEST, running: EMPTY_DIGEST };

  constructor(watchGlobals: DeterministicGlobals, expression?: string) {
    this.watchGlobals = watchGlobals;
    if (expression !== undefined) this.watch = new Function(`return (${expression}\n)`) as never;
  }

  get isWatching(): boolean {
    return this.watch !== undefined;
  }

  afterTask(): CheckValues {
    const values: CheckValues = {};
    let drawn = 0;
    this.touchedText = false;
    for (const realm of runtime.realms) {
      drawn += realm.takeDraws();
      if (realm.text.afterTask()) this.touchedText = true;
      if (realm.attributes.afterTask()) this.touchedText = true;
    }
    if (drawn > 0) values.random = drawn;
    if (activity.timersSet > 0) values.timers = activity.timersSet;
    activity.timersSet = 0;
    return values;
  }

  /** A few bits a tick say where a difference begins. `whole` adds the bits that make sure. */
  afterTick(whole: boolean): CheckValues {
    const values: CheckValues = {};
    for (const [index, realm] of runtime.realms.entries()) {
      for (const name of ['text', 'attributes', 'messages'] as const) {
        if (realm[name].afterTick())
          values[name] = (values[name] ?? 0) ^ fewBits(realm[name].running);
      }
      this.running = realm.foldInto(this.running, index > 0);
    }
    if (runtime.realms.length > 1) {
      runtime.realms = runtime.realms.filter(({ realm }) => !realm.isGone?.());
    }
    this.callsAtStart ??= activity.drawCalls;
    if (activity.drawCalls > this.callsAtStart) {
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
    return values;
  }

  evaluateWatch(look: (value: unknown) => unknown): unknown {
    try {
      return this.aside(() => look(this.watch?.()));
    } catch {
      return undefined;
    }
  }

  /** `run` sees what the game has read, and its own reads change nothing that the game will see. */
  aside<Result>(run: () => Result): Result {
    const { watching } = runtime;
    runtime.watching = true;
    try {
      return withoutRecording(() => within(this.watchGlobals, run));
    } finally {
      runtime.watching = watching;
    }
  }
}

/** Six bits, signed, since the file stores small signed numbers in the fewest bytes. */
function fewBits(digest: Digest): number {
  return (digest[0] << 26) >> 26;
}
