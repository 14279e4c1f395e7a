import { partitionPoint } from '../format/binary-search.ts';
import type { Digest } from '../format/entries.ts';
import type { Instance } from './instance.ts';
import type { Simulation, Snapshot } from './simulation.ts';

/** A snapshot holds functions and prototypes by reference, so it belongs to one instance. */
export type CachedSnapshot = Snapshot & {
  instance: Instance;
  /**
   * Of what `result` gave for it when it was taken. If that changes, it reads more than the state.
   */
  result: Digest | undefined;
};

/** Snapshots are never closer than this. */
export const CLOSE_TICKS = 32;
const MAX_SPREAD = 4096;
const MAX_NEAR = 96;
const NEAR_SHARE = 0.06;

/**
 * Snapshots under a memory budget. Most are spread evenly over the whole recording, which bounds
 * the cost of any seek. A few more crowd round the viewer, for stepping back and scrubbing.
 */
export class SnapshotCache {
  #spread: CachedSnapshot[] = [];
  #near: CachedSnapshot[] = [];
  #nextSpreadTick = 0;
  #budget: number;
  readonly #lastTick: number;
  readonly #length: number;

  constructor(budgetBytes: number, lastTick: number, firstTick = 0) {
    this.#budget = budgetBytes;
    this.#lastTick = lastTick;
    this.#length = lastTick - firstTick;
  }

  get isOpen(): boolean {
    return this.#budget > 0;
  }

  get bytes(): number {
    return sizeOf(this.#spread) + sizeOf(this.#near);
  }

  /** The last snapshot at or before `tick`. */
  before(tick: number): CachedSnapshot | undefined {
    const [spread, near] = [this.#spread, this.#near].map((all) => all[countUpTo(all, tick) - 1]);
    return near && !(spread?.tick > near.tick) ? near : spread;
  }

  /** Takes a snapshot of this tick if one is due, and says whether it did. */
  offer(simulation: Simulation, nearViewer: boolean): boolean {
    const { tick } = simulation;
    const spreads = tick >= this.#nextSpreadTick;
    if (!this.isOpen || !(spreads || nearViewer)) return false;
    if (!spreads && tick - (this.before(tick)?.tick ?? 0) < CLOSE_TICKS) return false;
    try {
      const snapshot = snapshotOf(simulation);
      if (spreads) this.#addSpread(snapshot);
      else this.#addNear(snapshot);
    } catch {
      // The state cannot be copied, or a type's `save` has failed. Seeking from tick 0 needs neither.
      this.close();
    }
    return this.isOpen;
  }

  clear(): void {
    this.#spread = [];
    this.#near = [];
    this.#nextSpreadTick = 0;
  }

  /** Takes no more snapshots. */
  close(): void {
    this.clear();
    this.#budget = 0;
  }

  #addSpread(snapshot: CachedSnapshot): void {
    const budget = this.#budget * (1 - NEAR_SHARE);
    const room = Math.min(MAX_SPREAD, budget / snapshot.size);
    this.#nextSpreadTick = snapshot.tick + Math.max(CLOSE_TICKS, this.#length / room);
    this.#spread.push(snapshot);
    // Only a state that has grown since the spacing was chosen overflows.
    const spread = this.#spread;
    thin(spread, budget, (i) =>
      i === 0
        ? Number.POSITIVE_INFINITY
        : (spread[i + 1]?.tick ?? this.#lastTick) - spread[i - 1].tick,
    );
  }

  #addNear(snapshot: CachedSnapshot): void {
    this.#near.splice(countUpTo(this.#near, snapshot.tick), 0, snapshot);
    const budget = Math.min(this.#budget * NEAR_SHARE, MAX_NEAR * snapshot.size);
    // The ticks that one saves count for less, the further it is from the viewer.
    thin(this.#near, budget, (i) => {
      const { tick } = this.#near[i];
      const saved = tick - (this.before(tick - 1)?.tick ?? 0);
      return saved / (Math.abs(tick - snapshot.tick) + CLOSE_TICKS) ** 2;
    });
  }
}

export function snapshotOf(simulation: Simulation): CachedSnapshot {
  const snapshot = simulation.snapshot();
  const result = simulation.game.result && simulation.resultOfCopy(snapshot.copy);
  return { ...snapshot, instance: simulation.instance, result };
}

function sizeOf(snapshots: readonly CachedSnapshot[]): number {
  return snapshots.reduce((sum, { size }) => sum + size, 0);
}

function countUpTo(snapshots: readonly CachedSnapshot[], tick: number): number {
  return partitionPoint(snapshots.length, (index) => snapshots[index].tick <= tick);
}

/** Drops the snapshots whose loss is least, until the rest fit. */
function thin(
  snapshots: CachedSnapshot[],
  budget: number,
  lossOf: (index: number) => number,
): void {
  for (let size = sizeOf(snapshots); size > budget; ) {
    const losses = snapshots.map((_, index) => lossOf(index));
    size -= snapshots.splice(losses.lastIndexOf(Math.min(...losses)), 1)[0].size;
  }
}
