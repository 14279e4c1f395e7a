import { partitionPoint } from './binary-search.ts';
import { ByteReader, ByteWriter } from './bytes.ts';
import { ChunkKind, encodeChunk } from './container.ts';

/** From `tick` on, the ticks that are a multiple of `checkEvery` are checked. */
export type IntervalChange = { tick: number; checkEvery: number };

export function isChecked(tick: number, checkEvery: number): boolean {
  return checkEvery > 0 && tick % checkEvery === 0;
}

/**
 * Which ticks of a recording are checked: by its header's interval, until a time
 * budget changes that.
 */
export class CheckSchedule {
  /** In the order of their ticks. */
  readonly changes: IntervalChange[] = [];
  readonly #first: number;

  constructor(checkEvery: number) {
    this.#first = checkEvery;
  }

  /** The most ticks from one check to the next, or 0 if only the last tick is checked. */
  get longestGap(): number {
    // A change may come just before the old interval's next check.
    const { changes } = this;
    return changes.reduce(
      (longest, { tick, checkEvery }) =>
        Math.max(longest, this.intervalAt(tick - 1) + checkEvery - 1),
      this.#first,
    );
  }

  intervalAt(tick: number): number {
    const { changes } = this;
    const count = partitionPoint(changes.length, (index) => changes[index].tick <= tick);
    return count > 0 ? changes[count - 1].checkEvery : this.#first;
  }

  includes(tick: number): boolean {
    return isChecked(tick, this.intervalAt(tick));
  }
}

export function encodeIntervalChange({ tick, checkEvery }: IntervalChange): Uint8Array {
  return encodeChunk(ChunkKind.interval, new ByteWriter().varint(tick).varint(checkEvery).view());
}

export function decodeIntervalChange(payload: Uint8Array): IntervalChange {
  const input = new ByteReader(payload);
  return { tick: input.varint(), checkEvery: input.varint() };
}
