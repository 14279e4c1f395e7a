import { partitionPoint } from './binary-search.ts';
import { type Block, BlockReader, outlineBlock, type TickRecord } from './block-reader.ts';
import { ByteReader } from './bytes.ts';
import { CheckSchedule, decodeIntervalChange } from './check-schedule.ts';
import { type Chunk, ChunkKind, chunkSize, readChunks } from './container.ts';
import type { Digest } from './entries.ts';
import { damaged } from './errors.ts';
import { checkTickLimit, type Header, readHeader } from './header.ts';
import { checkLimit } from './limits.ts';
import { readPacked, unpack } from './packing.ts';
import type { StoredResult } from './recording-writer.ts';
import { decodeStart, type SnapshotStart } from './start.ts';
import { readValue } from './values.ts';
import { rulesOf } from './versions.ts';

/** An open recording. Opening checks every chunk's frame; ticks are decoded when asked for. */
export class RecordingReader {
  readonly header: Header;
  readonly schedule: CheckSchedule;
  /** The last whole tick, or -1 if the file ends before tick 0. */
  lastTick = -1;
  /** Set for a file that begins at a snapshot. */
  start: SnapshotStart | undefined;
  /** False for a file that was cut short. */
  complete = false;
  /** The hash of the last tick's state, unless the game threw or the file was cut short. */
  endState: Digest | undefined;
  /** What the game's `result` gave then, if the recorder could tell. */
  endResult: StoredResult | undefined;
  readonly bytes: Uint8Array;
  readonly #blocks: Block[] = [];
  readonly #optional: Chunk[] = [];
  #inflated = 0;
  #cursor: BlockReader | undefined;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.header = readHeader(bytes);
    this.schedule = new CheckSchedule(this.header.checkEvery);
    const chunks = readChunks(bytes);
    chunks.next();
    for (const chunk of chunks) {
      if (chunk.kind === ChunkKind.block) this.#addBlock(chunk);
      else if (chunk.kind === ChunkKind.start) this.#addStart(chunk);
      else if (chunk.kind === ChunkKind.interval) this.#addIntervalChange(chunk);
      else if (chunk.kind === ChunkKind.end) this.#addEnd(chunk, bytes.length);
      else if (chunk.kind >= ChunkKind.firstOptional) this.#optional.push(chunk);
      else throw damaged(`the chunk at byte ${chunk.offset} has the unknown kind ${chunk.kind}`);
    }
  }

  get firstTick(): number {
    return this.start?.tick ?? 0;
  }

  /** Quick for the tick after the last one read. Any other restarts at the head of a block. */
  read(tick: number): TickRecord {
    let cursor = this.#cursor;
    if (!cursor || tick < cursor.nextTick || tick >= cursor.endTick) {
      cursor = new BlockReader(this.#blockAt(tick), this.schedule);
      this.#cursor = cursor;
    }
    while (cursor.nextTick < tick) cursor.read();
    return cursor.read();
  }

  /** Every tick in order, without moving the place that `read` is at. */
  *records(): Generator<TickRecord, void> {
    for (const block of this.#blocks) {
      const reader = new BlockReader(block, this.schedule);
      while (reader.nextTick < reader.endTick) yield reader.read();
    }
  }

  /** The data of each optional chunk of this kind, inflated one at a time. */
  *attachments(kind: number): Generator<Uint8Array, void> {
    let inflated = this.#inflated;
    for (const chunk of this.#optional) {
      if (chunk.kind !== kind) continue;
      const packed = readPacked(new ByteReader(chunk.payload));
      inflated += packed.length;
      checkLimit('totalBytes', inflated);
      yield unpack(packed);
    }
  }

  #addStart({ payload, offset }: Chunk): void {
    const { kind, formatVersion } = this.header;
    const isAllowed = kind === 'module' && rulesOf(formatVersion).startsFromSnapshots;
    if (!isAllowed || this.start || this.lastTick >= 0) {
      throw damaged(`the snapshot at byte ${offset} is out of place`);
    }
    this.start = decodeStart(payload);
    checkTickLimit(this.header, this.start.tick);
  }

  #addIntervalChange({ payload, offset }: Chunk): void {
    const { kind, formatVersion } = this.header;
    const { changes } = this.schedule;
    const change = decodeIntervalChange(payload);
    const isAllowed = kind === 'module' && rulesOf(formatVersion).changesInterval;
    const isInOrder = change.tick > Math.max(this.lastTick, changes.at(-1)?.tick ?? 0);
    if (!isAllowed || !isInOrder || change.checkEvery === 0) {
      throw damaged(`the interval at byte ${offset} is out of place`);
    }
    changes.push(change);
  }

  #addBlock({ payload, offset }: Chunk): void {
    const block = outlineBlock(payload);
    if (block.firstTick !== Math.max(this.lastTick + 1, this.firstTick)) {
      throw damaged(`the chunk at byte ${offset} does not go on from tick ${this.lastTick}`);
    }
    this.lastTick = block.firstTick + block.tickCount - 1;
    this.#inflated += block.inflated;
    checkTickLimit(this.header, this.lastTick);
    checkLimit('totalBytes', this.#inflated);
    this.#blocks.push(block);
  }

  #addEnd(chunk: Chunk, fileSize: number): void {
    const end = chunk.offset + chunkSize(chunk);
    if (end !== fileSize) throw damaged(`more bytes follow its end at byte ${end}`);
    const input = new ByteReader(chunk.payload);
    if (input.varint() !== this.lastTick + 1 || this.lastTick < 0) {
      throw damaged('ticks are missing before its end');
    }
    if (input.remaining > 0) this.endState = input.digest();
    if (input.remaining > 0 && rulesOf(this.header.formatVersion).hashesAllState) {
      const digest = input.digest();
      this.endResult = input.remaining > 0 ? { digest, value: readValue(input) } : { digest };
    }
    this.complete = true;
  }

  #blockAt(tick: number): Block {
    if (!(tick >= this.firstTick && tick <= this.lastTick))
      throw new RangeError(`There is no tick ${tick}.`);
    const blocks = this.#blocks;
    return blocks[partitionPoint(blocks.length, (index) => blocks[index].firstTick <= tick) - 1];
  }
}
