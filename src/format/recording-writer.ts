import { BlockWriter, type TickToWrite } from './block-writer.ts';
import { ByteWriter, concatBytes } from './bytes.ts';
import { encodeIntervalChange, isChecked } from './check-schedule.ts';
import { ChunkKind, encodeChunk, preambleOf } from './container.ts';
import type { Digest, SplitEntry } from './entries.ts';
import { checkTickLimit, encodeHeader, type Header, type HeaderFields } from './header.ts';
import { checkLimit } from './limits.ts';
import { writePacked } from './packing.ts';
import { encodeStart, type SnapshotStart } from './start.ts';
import { writeValue } from './values.ts';
import { FORMAT_VERSION } from './versions.ts';

// Longer blocks deflate better; shorter ones are quicker to seek into.
export const MERGED_TICKS = 8192;
export const MERGED_BYTES = 1024 * 1024;
/** A smaller piece for `onChunk` is not deflated. */
const DEFLATED_PIECE_BYTES = 1024;

/** Data for an optional chunk, which readers that do not know its kind (128 to 255) skip. */
export type Attachment = { kind: number; bytes: Uint8Array };

/** What the game's `result` gave at the end. A large one is stored by its digest alone. */
export type StoredResult = { digest: Digest; value?: unknown };

/** How a recording ends. `state` is the hash of the last tick's state, unless the game threw. */
export type Ending = {
  state: Digest | undefined;
  result?: StoredResult;
  attachments?: readonly Attachment[];
};

/** A tick at which the file could begin: its first chunks, and how much was sealed up to it. */
type WindowStart = { tick: number; chunks: Uint8Array[]; sealedCount: number; sealedSize: number };

/**
 * Writes a recording in two forms at once: small pieces for `onChunk`, which survive a crash, and
 * merged, deflated blocks, which make the finished file.
 */
export class RecordingWriter {
  /** The last tick that was added. */
  tick = -1;
  readonly #header: HeaderFields;
  readonly #onChunk: ((piece: Uint8Array) => void) | undefined;
  readonly #head: Uint8Array[];
  #checkEvery: number;
  /** The finished file's chunks after the header, as far as they are encoded. */
  #sealed: Uint8Array[];
  #windowStarts: WindowStart[] = [];
  /** What the sealed blocks count towards the limit on the whole. */
  sealedSize = 0;
  /** The ticks that are in no sealed block yet. */
  #merged: BlockWriter;
  /** The ticks that `onChunk` has not had yet. */
  #live: BlockWriter;

  constructor(
    header: HeaderFields & Partial<Header>,
    onChunk?: (piece: Uint8Array) => void,
    start?: SnapshotStart,
  ) {
    this.tick = (start?.tick ?? 0) - 1;
    this.#merged = new BlockWriter(this.tick + 1);
    this.#live = new BlockWriter(this.tick + 1);
    this.#sealed = start ? [encodeStart(start)] : [];
    this.#header = header;
    this.#checkEvery = header.checkEvery;
    this.#onChunk = onChunk;
    this.#head = [
      preambleOf(header.formatVersion ?? FORMAT_VERSION),
      encodeChunk(ChunkKind.header, encodeHeader(header)),
    ];
    onChunk?.(concatBytes([...this.#head, ...this.#sealed]));
  }

  /** Ticks that `onChunk` has not had yet. */
  get unflushedTicks(): number {
    return this.#live.tickCount;
  }

  get isLastTickChecked(): boolean {
    return isChecked(this.tick, this.#checkEvery);
  }

  /** Sets the interval between checks, from the next tick on. */
  checkEvery(checkEvery: number): void {
    if (checkEvery === this.#checkEvery) return;
    this.#checkEvery = checkEvery;
    const chunk = encodeIntervalChange({ tick: this.tick + 1, checkEvery });
    this.#sealed.push(chunk);
    this.#onChunk?.(chunk);
  }

  /** Adds the next tick whole, or throws for a limit and adds nothing. */
  addTick(entries: readonly SplitEntry[], running: Digest, draws = 0): void {
    const tick = this.tick + 1;
    checkTickLimit(this.#header, tick);
    checkLimit('entriesPerTick', entries.length);
    const record = { entries, running, draws, checked: isChecked(tick, this.#checkEvery) };
    const most = sizeAtMost(entries);
    // Columns grow when they are encoded, by 8 bytes a number at most.
    const open = 8 * this.#merged.size;
    if (most < MERGED_BYTES) checkLimit('totalBytes', this.sealedSize + open + most);
    else this.#tryAlone(tick, record);
    this.#merged.add(record);
    if (this.#onChunk) this.#live.add(record);
    this.tick = tick;
    if (this.#merged.tickCount >= MERGED_TICKS || this.#merged.size >= MERGED_BYTES) this.#seal();
  }

  /**
   * Notes that the file could begin at the tick that was added last.
   * That tick would then have these entries.
   */
  markStart(start: SnapshotStart, entries: readonly SplitEntry[]): void {
    const { tick, running } = start;
    const first = new BlockWriter(tick);
    first.add({ entries, running, draws: 0, checked: this.isLastTickChecked });
    const checkEvery = this.#checkEvery;
    const chunks = [encodeStart(start)];
    if (checkEvery !== this.#header.checkEvery) {
      chunks.push(encodeIntervalChange({ tick, checkEvery }));
    }
    chunks.push(encodeChunk(ChunkKind.block, first.encode(true).payload));
    this.#seal();
    this.#windowStarts.push({
      tick,
      chunks,
      sealedCount: this.#sealed.length,
      sealedSize: this.sealedSize,
    });
  }

  /** Begins the file at the last marked start up to `tick`. What `onChunk` has had stays whole. */
  dropBefore(tick: number): void {
    const start = this.#windowStarts.findLast((each) => each.tick <= tick);
    if (!start) return;
    this.#sealed = [...start.chunks, ...this.#sealed.slice(start.sealedCount)];
    this.sealedSize -= start.sealedSize;
    this.#windowStarts = this.#windowStarts.filter((each) => each.tick > start.tick);
    for (const each of this.#windowStarts) {
      each.sealedCount += start.chunks.length - start.sealedCount;
      each.sealedSize -= start.sealedSize;
    }
  }

  /** A large tick gets a chunk of its own, and a trial shows whether it fits one. */
  #tryAlone(tick: number, record: TickToWrite): void {
    const trial = new BlockWriter(tick);
    trial.add(record);
    const { payload } = trial.encode(false);
    this.#seal();
    checkLimit('totalBytes', this.sealedSize + payload.length + MERGED_BYTES);
  }

  /** Hands `onChunk` the ticks that it has not had yet. */
  flush(): void {
    if (this.#live.tickCount === 0) return;
    const { payload } = this.#live.encode(this.#live.size > DEFLATED_PIECE_BYTES);
    this.#live = new BlockWriter(this.tick + 1);
    this.#onChunk?.(encodeChunk(ChunkKind.block, payload));
  }

  /** Completes the pieces for `onChunk`. */
  close(ending: Ending | undefined): void {
    this.flush();
    if (ending && this.#onChunk) this.#onChunk(concatBytes(this.#endChunks(ending)));
  }

  /** The file so far. With no ending it reads as incomplete. */
  bytes(ending: Ending | undefined): Uint8Array<ArrayBuffer> {
    const chunks = [...this.#head, ...this.#sealed];
    if (this.#merged.tickCount > 0) {
      chunks.push(encodeChunk(ChunkKind.block, this.#merged.encode(true).payload));
    }
    return concatBytes(ending ? [...chunks, ...this.#endChunks(ending)] : chunks);
  }

  #seal(): void {
    if (this.#merged.tickCount === 0) return;
    const { payload, inflated } = this.#merged.encode(true);
    const chunk = encodeChunk(ChunkKind.block, payload);
    this.#sealed.push(chunk);
    this.sealedSize += Math.max(inflated, chunk.length);
    this.#merged = new BlockWriter(this.tick + 1);
    this.flush();
  }

  #endChunks({ attachments = [], ...ending }: Ending): Uint8Array[] {
    const optional = attachments.map(({ kind, bytes }) => {
      const out = new ByteWriter();
      writePacked(out, bytes, true);
      return encodeChunk(kind, out.view());
    });
    return [...optional, encodeEnd(this.tick + 1, ending)];
  }
}

export function encodeEnd(tickCount: number, { state, result }: Ending): Uint8Array {
  const end = new ByteWriter().varint(tickCount);
  if (state) end.digest(state);
  if (state && result) {
    end.digest(result.digest);
    if ('value' in result) writeValue(end, result.value);
  }
  return encodeChunk(ChunkKind.end, end.view());
}

function sizeAtMost(entries: readonly SplitEntry[]): number {
  let size = 64;
  for (const { key, integers, values } of entries) {
    size += 16 + 3 * key.length + 16 * integers.length + (values?.length ?? 0);
  }
  return size;
}
