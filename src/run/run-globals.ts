import type { Header } from '../format/header.ts';
import { type FormatRules, rulesOf } from '../format/versions.ts';
import { Facts } from '../journal/facts.ts';
import type { FactKind, Journal } from '../journal/journal.ts';
import { RecordingJournal } from '../journal/recording.ts';
import type { Mt19937 } from '../portable/mt19937.ts';
import { ClockReads } from '../sources/clock.ts';
import { type DeterministicGlobals, natively } from '../sources/deterministic-globals.ts';
import { streamFor } from '../sources/random.ts';
import type { Saves } from '../sources/saves.ts';
import { journaledOffsets, type TimeZone } from '../sources/zone.ts';

/** What a run is fixed by before its first tick. */
export type RunStart = Pick<
  Header,
  'seed' | 'startTime' | 'params' | 'local' | 'checkEvery' | 'formatVersion'
>;

/** Where a run's outside answers come from. A replay's journal never asks `saves` or `zone`. */
export type ExternalIo = { journal: Journal; saves(): Saves; zone(): TimeZone };

/** The globals of one stretch of game code: a generator, and a clock that the caller sets. */
export class RunGlobals implements DeterministicGlobals {
  readonly generator: Mt19937;
  readonly offsetAt: (time: number) => number;
  readonly rules: FormatRules;
  isTick = false;
  readonly #startTime: number;
  readonly #io: () => ExternalIo;
  readonly #reads = new ClockReads();
  #elapsedMs = 0;

  constructor(
    { startTime, formatVersion }: Pick<RunStart, 'startTime' | 'formatVersion'>,
    generator: Mt19937,
    io: () => ExternalIo,
  ) {
    this.#startTime = startTime;
    this.rules = rulesOf(formatVersion);
    this.generator = generator;
    this.#io = io;
    this.offsetAt = journaledOffsets(this.recall.bind(this), () => io().zone());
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
    return this.#io().journal.recall(kind, question, () => natively(ask));
  }
}

/** For game code outside the ticks: a generator of its own, and a clock at the start time. */
export function globalsOutsideTicks(
  name: 'module' | 'result',
  start: RunStart,
  io: ExternalIo,
): RunGlobals {
  const runGlobals = new RunGlobals(start, streamFor(start.seed, name), () => io);
  return Object.assign(runGlobals, { phase: name });
}

/** The run's facts where it has them and this machine's elsewhere, with nothing written down. */
export function unrecorded(io: ExternalIo): ExternalIo {
  return { ...io, journal: new RecordingJournal(new Facts(io.journal.facts)) };
}
