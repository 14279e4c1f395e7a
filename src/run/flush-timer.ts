import type { RecordingWriter } from '../format/recording-writer.ts';
import { realNow } from '../sources/event-loop.ts';

// Half of the second that a kill may lose; the rest is for the piece to reach the disk.
const FLUSH_MS = 500;

/** Flushes a writer after a second of game time or half a second of real time. */
export class FlushTimer {
  readonly #writer: RecordingWriter;
  readonly #ticksPerSecond: number;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #dueAt = 0;

  constructor(writer: RecordingWriter, ticksPerSecond: number) {
    this.#writer = writer;
    this.#ticksPerSecond = ticksPerSecond;
  }

  /** The timer is for when no step follows, and the clock for steps that leave it no turn. */
  afterTick(isFirstTick: boolean): void {
    const { unflushedTicks } = this.#writer;
    if (unflushedTicks === 0) return;
    const now = realNow();
    if (this.#timer === undefined) {
      this.#dueAt = now + FLUSH_MS;
      this.#timer = setTimeout(() => this.flush(), FLUSH_MS);
    }
    if (isFirstTick || unflushedTicks >= this.#ticksPerSecond || now >= this.#dueAt) this.flush();
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writer.flush();
  }
}
