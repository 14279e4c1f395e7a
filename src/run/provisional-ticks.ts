import type { Digest, SplitEntry } from '../format/entries.ts';
import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';
import { natively } from '../sources/deterministic-globals.ts';
import type { Input } from '../sources/input.ts';
import type { PendingTask } from '../sources/tasks.ts';
import type { InPlaceCopy } from '../state/copier.ts';
import { identityOf } from './game.ts';
import { ProvisionalSaves } from './provisional-saves.ts';
import { ProvisionalSpeaker } from './provisional-speaker.ts';
import type { WindowCut } from './rolling-window.ts';
import type { Simulation, Snapshot } from './simulation.ts';

/** A tick that has run, as it goes into the file. */
export type RecordedStep = {
  tick: number;
  entries: SplitEntry[];
  running: Digest;
  checkEvery: number;
  draws: number;
  /** The outcomes of tasks among its inputs. */
  outcomes: Input[];
  cut: WindowCut | undefined;
};

type Kept = RecordedStep & { snapshot: Snapshot<InPlaceCopy> };

/**
 * The last ticks of a run, which can still be taken back, and what they would have
 * done to the world.
 */
export class ProvisionalTicks {
  readonly #limit: number;
  readonly #simulation: Simulation;
  readonly #saves: ProvisionalSaves;
  readonly #speaker: ProvisionalSpeaker | undefined;
  readonly #warn: (message: string) => void;
  /** The last final tick, and then the provisional ones. */
  #kept: Kept[] = [];
  /** A task does not run again, so its outcome comes again at the same tick. */
  readonly #outcomes = new Map<number, Input[]>();

  /** It comes between the run and its saves and speaker. */
  constructor(limit: number, simulation: Simulation, warn: (message: string) => void) {
    const tickNow = (): number => simulation.tick;
    const speaker = simulation.voices.connect(undefined);
    this.#limit = limit;
    this.#simulation = simulation;
    this.#warn = warn;
    this.#saves = new ProvisionalSaves(simulation.io.saves(), tickNow);
    this.#speaker = speaker && new ProvisionalSpeaker(speaker, tickNow);
    simulation.io = { ...simulation.io, saves: () => this.#saves.saves };
    simulation.voices.connect(this.#speaker);
  }

  get count(): number {
    return Math.max(0, this.#kept.length - 1);
  }

  /** Those that the last final tick had under way. */
  get finalTasks(): readonly PendingTask[] {
    return this.#kept[0]?.snapshot.tasks ?? [];
  }

  takeOutcomes(tick: number): Input[] {
    const outcomes = this.#outcomes.get(tick) ?? [];
    this.#outcomes.delete(tick);
    return outcomes;
  }

  /** Keeps the tick that has just run, and gives the one that this makes final. */
  add(step: RecordedStep): RecordedStep | undefined {
    const count = this.#kept.push({ ...step, snapshot: this.#simulation.snapshotInPlace() });
    this.#settleSounds(step.tick);
    if (count > this.#limit + 1) this.#kept.shift();
    else if (count > 1) return undefined;
    this.#commit(this.#kept[0].tick);
    return this.#kept[0];
  }

  /** Makes all final, at the end of the run, and gives those that were not. */
  finish(): RecordedStep[] {
    this.#settleSounds(Number.POSITIVE_INFINITY);
    this.#commit(Number.POSITIVE_INFINITY);
    return this.#kept.splice(0).slice(1);
  }

  /** Gives the tick that it is back at, and those that were taken back. */
  rollBack(tick: number): [kept: RecordedStep, dropped: RecordedStep[]] {
    const simulation = this.#simulation;
    const index = this.#kept.findIndex((each) => each.tick === tick);
    if (index < 0) {
      const message =
        `rollback() takes a tick from ${this.#kept[0].tick} to ${simulation.tick}, ` +
        `not ${show(tick, 60)}. Earlier ones are final.`;
      throw new RetickError('usage', message, { argument: 'tick' });
    }
    const dropped = this.#kept.splice(index + 1);
    const kept = this.#kept[index];
    if (dropped.length === 0) return [kept, dropped];
    for (const step of dropped) {
      if (step.outcomes.length > 0) this.#outcomes.set(step.tick, step.outcomes);
      for (const { template } of step.entries) {
        const [kind, name] = template;
        simulation.io.journal.facts.forget(kind, name);
      }
    }
    this.#saves.dropAfter(tick);
    const restore = (): void => simulation.restore(kept.snapshot);
    if (this.#speaker) this.#speaker.takeBack(tick, restore);
    else restore();
    return [kept, dropped];
  }

  #settleSounds(tick: number): void {
    const { voices, game } = this.#simulation;
    const playing = Number.isFinite(tick) ? voices.save().playing : [];
    natively(() => this.#speaker?.settle(tick, playing, 1000 / identityOf(game).ticksPerSecond));
  }

  #commit(tick: number): void {
    natively(() => this.#saves.commit(tick, this.#warn));
    this.#speaker?.commit(tick);
  }
}
