import { ByteWriter } from './bytes.ts';
import { columnNames, type Digest, type SplitEntry } from './entries.ts';
import { encodeIntegers } from './integer-column.ts';
import { writePacked } from './packing.ts';
import { writeValue } from './values.ts';

export type TickToWrite = {
  entries: readonly SplitEntry[];
  /** How often the game was drawn since the tick before. */
  draws: number;
  /** The running hash after this tick. */
  running: Digest;
  /** Whether this tick is one of those that store 8 bits of it. */
  checked: boolean;
};

/** Gathers consecutive ticks into the columns of one chunk. */
export class BlockWriter {
  tickCount = 0;
  /** Roughly what the columns take before deflating. */
  size = 0;
  readonly #firstTick: number;
  #running: Digest = [0, 0];
  #lastEntryAt = 0;
  #drawsWritten = 0;
  readonly #checks = new ByteWriter();
  readonly #draws = new ByteWriter();
  readonly #gaps = new ByteWriter();
  readonly #templateIds = new ByteWriter();
  readonly #values = new ByteWriter();
  readonly #templates = new Map<string, { id: number; columns: number[][] }>();
  readonly #columns = new Map<string, number[]>();

  constructor(firstTick: number) {
    this.#firstTick = firstTick;
  }

  add({ entries, draws, running, checked }: TickToWrite): void {
    const valuesBefore = this.#values.length;
    for (const entry of entries) this.#addEntry(entry);
    if (checked) this.#checks.u8(running[0]);
    // Trailing zeros are left out, so a run that never draws pays nothing.
    if (draws > 0) {
      for (; this.#drawsWritten < this.tickCount; this.#drawsWritten++) this.#draws.u8(0);
      this.#draws.varint(draws);
      this.#drawsWritten++;
    }
    this.#running = running;
    this.tickCount++;
    this.size += 1 + this.#values.length - valuesBefore;
  }

  #addEntry({ template, key, integers, values }: SplitEntry): void {
    let known = this.#templates.get(key);
    if (!known) {
      const columns = columnNames(template).map((name) => this.#column(name));
      known = { id: this.#templates.size, columns };
      this.#templates.set(key, known);
      writeValue(this.#values, template);
    }
    this.#gaps.varint(this.tickCount - this.#lastEntryAt);
    this.#lastEntryAt = this.tickCount;
    this.#templateIds.varint(known.id);
    for (let i = 0; i < integers.length; i++) known.columns[i].push(integers[i]);
    if (values) this.#values.raw(values);
    this.size += 2 + integers.length;
  }

  #column(name: string): number[] {
    const column = this.#columns.get(name) ?? [];
    this.#columns.set(name, column);
    return column;
  }

  /** The chunk's payload and its size once inflated. More ticks may be added afterwards. */
  encode(deflate: boolean): { payload: Uint8Array; inflated: number } {
    const fixed = [this.#checks, this.#draws, this.#gaps, this.#templateIds, this.#values];
    const columns = [
      ...fixed.map((column) => column.view()),
      ...Array.from(this.#columns.values(), encodeIntegers),
    ];
    const out = new ByteWriter().varint(this.#firstTick).varint(this.tickCount);
    out.digest(this.#running);
    // The checks are random bits, which do not deflate.
    columns.forEach((column, i) => {
      writePacked(out, column, deflate && fixed[i] !== this.#checks);
    });
    const inflated = columns.reduce((sum, column) => sum + column.length, 0);
    return { payload: out.view(), inflated };
  }
}
