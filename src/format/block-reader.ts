import { ByteReader } from './bytes.ts';
import type { CheckSchedule } from './check-schedule.ts';
import {
  columnNames,
  type Digest,
  type Entry,
  joinEntry,
  readTemplate,
  type Template,
} from './entries.ts';
import { damaged } from './errors.ts';
import { IntegerReader } from './integer-column.ts';
import { checkLimit } from './limits.ts';
import { readPacked, unpack } from './packing.ts';

/** One tick as the file has it. Its values are decoded afresh for each reading. */
export type TickRecord = {
  tick: number;
  entries: readonly Entry[];
  /** How often the game was drawn since the tick before. */
  draws: number;
  /** The low 8 bits of the running hash, on a checked tick. */
  check: number | undefined;
  /** The whole running hash, on the last tick of a chunk. */
  running: Digest | undefined;
};

/** What is known of a block without inflating it. */
export type Block = {
  firstTick: number;
  tickCount: number;
  running: Digest;
  inflated: number;
  columns: Uint8Array;
};

const NO_ENTRIES: readonly Entry[] = [];

export function outlineBlock(payload: Uint8Array): Block {
  const input = new ByteReader(payload);
  const firstTick = input.varint();
  const tickCount = input.varint();
  if (tickCount === 0) throw damaged('a chunk holds no ticks');
  const running = input.digest();
  const columns = payload.subarray(input.offset);
  let inflated = 0;
  while (input.remaining > 0) inflated += readPacked(input).length;
  checkLimit('chunkBytes', inflated);
  return { firstTick, tickCount, running, inflated, columns };
}

/** Decodes a block one tick at a time. */
export class BlockReader {
  nextTick: number;
  readonly endTick: number;
  readonly #block: Block;
  readonly #schedule: CheckSchedule;
  readonly #packed: ByteReader;
  readonly #checks: ByteReader;
  readonly #draws: ByteReader;
  readonly #gaps: ByteReader;
  readonly #templateIds: ByteReader;
  readonly #values: ByteReader;
  readonly #templates: { template: Template; columns: IntegerReader[] }[] = [];
  readonly #columns = new Map<string, IntegerReader>();
  #nextEntryTick: number;

  constructor(block: Block, schedule: CheckSchedule) {
    this.#block = block;
    this.#schedule = schedule;
    this.nextTick = block.firstTick;
    this.endTick = block.firstTick + block.tickCount;
    this.#packed = new ByteReader(block.columns);
    this.#checks = new ByteReader(this.#nextColumn());
    this.#draws = new ByteReader(this.#nextColumn());
    this.#gaps = new ByteReader(this.#nextColumn());
    this.#templateIds = new ByteReader(this.#nextColumn());
    this.#values = new ByteReader(this.#nextColumn());
    this.#nextEntryTick = block.firstTick + this.#nextGap();
  }

  read(): TickRecord {
    const tick = this.nextTick++;
    const entries = this.#nextEntryTick === tick ? this.#readEntries(tick) : NO_ENTRIES;
    const last = this.nextTick === this.endTick;
    if (last && Number.isFinite(this.#nextEntryTick)) throw damaged('an entry lies past its chunk');
    return {
      tick,
      entries,
      draws: this.#draws.remaining > 0 ? this.#draws.varint() : 0,
      check: this.#schedule.includes(tick) ? this.#checks.u8() : undefined,
      running: last ? this.#block.running : undefined,
    };
  }

  #readEntries(tick: number): Entry[] {
    const entries: Entry[] = [];
    for (; this.#nextEntryTick === tick; this.#nextEntryTick += this.#nextGap()) {
      const id = this.#templateIds.varint();
      if (id > this.#templates.length) throw damaged('an entry uses an unknown template');
      if (id === this.#templates.length) {
        const template = readTemplate(this.#values);
        const columns = columnNames(template).map((name) => this.#column(name));
        this.#templates.push({ template, columns });
      }
      const { template, columns } = this.#templates[id];
      checkLimit('entriesPerTick', entries.push(joinEntry(template, columns, this.#values)));
    }
    return entries;
  }

  #nextGap(): number {
    return this.#gaps.remaining > 0 ? this.#gaps.varint() : Number.POSITIVE_INFINITY;
  }

  #nextColumn(): Uint8Array {
    return unpack(readPacked(this.#packed));
  }

  #column(name: string): IntegerReader {
    const column = this.#columns.get(name) ?? new IntegerReader(this.#nextColumn());
    this.#columns.set(name, column);
    return column;
  }
}
