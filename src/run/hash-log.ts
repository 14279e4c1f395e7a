import type { Digest } from '../format/entries.ts';

const PAGE_TICKS = 16_384;

/** The state hash of each tick from 0 on, in 8 bytes a tick. */
export class HashLog {
  lastTick = -1;
  private readonly pages: Uint32Array[] = [];

  push(hash: Digest): void {
    const at = ++this.lastTick % PAGE_TICKS;
    if (at === 0) this.pages.push(new Uint32Array(2 * PAGE_TICKS));
    this.pages[this.pages.length - 1].set(hash, 2 * at);
  }

  at(tick: number): Digest {
    const page = this.pages[Math.floor(tick / PAGE_TICKS)];
    const at = 2 * (tick % PAGE_TICKS);
    return [page[at], page[at + 1]];
  }
}
