import { isChecked } from '../format/block-reader.ts';
import type { Digest } from '../format/entries.ts';
import { combine, EMPTY_DIGEST } from '../state/digest.ts';

const PAGE_TICKS = 16_384;

/** The state hash of each tick from 0 on, in 8 bytes a tick. */
export class HashLog {
  lastTick = -1;
  /** The running hash that a recording of these ticks has. */
  running: Digest = EMPTY_DIGEST;
  readonly #pages: Uint32Array[] = [];
  readonly #checkEvery: number;

  constructor(checkEvery: number) {
    this.#checkEvery = checkEvery;
  }

  push(hash: Digest): void {
    const tick = ++this.lastTick;
    const page = Math.floor(tick / PAGE_TICKS);
    this.#pages[page] ??= new Uint32Array(2 * PAGE_TICKS);
    this.#pages[page].set(hash, 2 * (tick % PAGE_TICKS));
    if (isChecked(tick, this.#checkEvery)) this.running = combine(this.running, hash);
  }

  at(tick: number): Digest {
    const page = this.#pages[Math.floor(tick / PAGE_TICKS)];
    const at = 2 * (tick % PAGE_TICKS);
    return [page[at], page[at + 1]];
  }

  forgetAfter(tick: number): void {
    const kept = Math.min(tick, this.lastTick);
    this.lastTick = -1;
    this.running = EMPTY_DIGEST;
    while (this.lastTick < kept) this.push(this.at(this.lastTick + 1));
  }
}
