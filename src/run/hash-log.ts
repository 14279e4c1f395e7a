import type { CheckSchedule } from '../format/check-schedule.ts';
import type { Digest } from '../format/entries.ts';
import type { SnapshotStart } from '../format/start.ts';
import { combine, EMPTY_DIGEST, sameDigest } from '../state/digest.ts';

const PAGE_TICKS = 16_384;

/**
 * The state hash of each tick of a recording, in 8 bytes a tick.
 * A tick that was not hashed has none.
 */
export class HashLog {
  lastTick: number;
  /** The running hash that a recording of these ticks has. */
  running: Digest = EMPTY_DIGEST;
  readonly #pages: Uint32Array[] = [];
  readonly #schedule: CheckSchedule;
  readonly #start: SnapshotStart | undefined;

  constructor(schedule: CheckSchedule, start?: SnapshotStart) {
    this.#start = start;
    this.lastTick = this.#firstTick - 1;
    this.#schedule = schedule;
  }

  get #firstTick(): number {
    return this.#start?.tick ?? 0;
  }

  push(hash: Digest | undefined): void {
    const tick = ++this.lastTick;
    this.set(tick, hash ?? EMPTY_DIGEST);
    if (tick === this.#start?.tick) this.running = this.#start.running;
    else if (hash && this.#schedule.includes(tick)) this.running = combine(this.running, hash);
  }

  set(tick: number, hash: Digest): void {
    const page = Math.floor(tick / PAGE_TICKS);
    this.#pages[page] ??= new Uint32Array(2 * PAGE_TICKS);
    this.#pages[page].set(hash, 2 * (tick % PAGE_TICKS));
  }

  has(tick: number): boolean {
    return (
      tick >= this.#firstTick && tick <= this.lastTick && !sameDigest(this.at(tick), EMPTY_DIGEST)
    );
  }

  at(tick: number): Digest {
    const page = this.#pages[Math.floor(tick / PAGE_TICKS)];
    const at = 2 * (tick % PAGE_TICKS);
    return [page[at], page[at + 1]];
  }

  forgetAfter(tick: number): void {
    let kept = Math.min(tick, this.lastTick);
    // The log ends with a hash, against which the ticks before it can be proven.
    while (kept >= this.#firstTick && !this.has(kept)) kept--;
    this.lastTick = this.#firstTick - 1;
    this.running = EMPTY_DIGEST;
    while (this.lastTick < kept) {
      const hash = this.at(this.lastTick + 1);
      this.push(sameDigest(hash, EMPTY_DIGEST) ? undefined : hash);
    }
  }
}
