import { Facts } from '../journal/facts.ts';
import type { FactKind, Journal } from '../journal/journal.ts';
import { RecordingJournal } from '../journal/recording.ts';
import type { Mt19937 } from '../portable/mt19937.ts';
import { ClockReads } from '../sources/clock.ts';
import { type Ambient, natively } from '../sources/deterministic-globals.ts';
import { streamFor } from '../sources/random.ts';
import type { Saves } from '../sources/saves.ts';
import { journaledOffsets, type TimeZone } from '../sources/zone.ts';

/** What a run is fixed by before its first tick. */
export type Start = { seed: number; startTime: number; params: unknown; local: unknown };

/** Where a run's outside answers come from. A replay's journal never asks `saves` or `zone`. */
export type World = { journal: Journal; saves(): Saves; zone(): TimeZone };

/** The globals of one stretch of game code: a generator, and a clock that the caller sets. */
export class RunAmbient implements Ambient {
  readonly generator: Mt19937;
  readonly offsetAt: (time: number) => number;
  readonly #startTime: number;
  readonly #world: () => World;
  readonly #reads = new ClockReads();
  #elapsedMs = 0;

  constructor(startTime: number, generator: Mt19937, world: () => World) {
    this.#startTime = startTime;
    this.generator = generator;
    this.#world = world;
    this.offsetAt = journaledOffsets(this.recall.bind(this), () => world().zone());
  }

  setElapsed(ms: number): void {
    this.#elapsedMs = ms;
    this.#reads.count = 0;
  }

  elapsed(): number {
    return this.#elapsedMs + this.#reads.next();
  }

  now(): number {
    return this.#startTime + Math.floor(this.elapsed());
  }

  recall<Answer>(kind: FactKind, question: string, ask: () => Answer): Answer {
    return this.#world().journal.recall(kind, question, () => natively(ask));
  }
}

/** For game code outside the ticks: a generator of its own, and a clock at the start time. */
export function sideAmbient(name: 'module' | 'result', start: Start, world: World): RunAmbient {
  const ambient = new RunAmbient(start.startTime, streamFor(start.seed, name), () => world);
  return Object.assign(ambient, { side: name });
}

/** The run's facts where it has them and this machine's elsewhere, with nothing written down. */
export function unrecorded(world: World): World {
  return { ...world, journal: new RecordingJournal(new Facts(world.journal.facts)) };
}
