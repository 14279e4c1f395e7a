import { type Digest, type SplitEntry, splitEntry } from '../format/entries.ts';
import { messageOf } from '../format/errors.ts';
import { checkLimit } from '../format/limits.ts';
import type { SnapshotStart } from '../format/start.ts';
import { BOOKMARK, COVERAGE, isFact } from '../journal/journal.ts';
import { baseKind } from '../journal/outcome.ts';
import { portableSnapshot } from './portable-snapshot.ts';
import type { Simulation } from './simulation.ts';

/** The file keeps between one and one and a quarter windows. */
const STARTS_PER_WINDOW = 4;

/** A place at which the file may come to begin, and the entries that its first tick then has. */
export type WindowCut = { start: SnapshotStart; entries: SplitEntry[] };

/** Keeps only the last ticks of a recording, from a snapshot. */
export class RollingWindow {
  readonly ticks: number;
  readonly #every: number;
  readonly #warn: (message: string) => void;
  #setupEntries: readonly SplitEntry[] = [];

  constructor(ticks: number, warn: (message: string) => void) {
    this.ticks = ticks;
    this.#every = Math.ceil(ticks / STARTS_PER_WINDOW);
    this.#warn = warn;
  }

  /** Throws at once for a game that has no snapshots. */
  noteSetup(simulation: Simulation, entries: readonly SplitEntry[]): void {
    portableSnapshot(simulation, false);
    this.#setupEntries = entries.filter(
      ({ template: [kind] }) => ![COVERAGE, BOOKMARK].includes(kind) && !isFact(baseKind(kind)),
    );
  }

  cutsAt(tick: number, { firstTick }: Simulation): boolean {
    return tick > firstTick && tick % this.#every === 0;
  }

  cutOf(simulation: Simulation, running: Digest): WindowCut | undefined {
    const { tick, io } = simulation;
    try {
      const entries = [...io.journal.facts.all().map(splitEntry), ...this.#setupEntries];
      checkLimit('entriesPerTick', entries.length);
      return { start: { tick, running, snapshot: portableSnapshot(simulation, false) }, entries };
    } catch (error) {
      this.#warn(
        `The recording keeps more than its window until a snapshot works. ${messageOf(error)}`,
      );
      return undefined;
    }
  }
}
