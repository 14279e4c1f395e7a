import { BlockReader, outlineBlock } from './block-reader.ts';
import { BlockWriter } from './block-writer.ts';
import { concatBytes } from './bytes.ts';
import { ChunkKind, chunkSize, encodeChunk, preambleOf, readChunks } from './container.ts';
import { splitEntry } from './entries.ts';
import { encodeHeader, type Header, readHeader } from './header.ts';
import { RecordingReader } from './recording-reader.ts';
import { encodeEnd, MERGED_BYTES, MERGED_TICKS } from './recording-writer.ts';

/**
 * Makes a finished file of the pieces that a recorder sent, even if it never sent its last. A file
 * whose last tick has no check cannot be vouched for, and stays incomplete.
 */
export function compact(pieces: Uint8Array): Uint8Array {
  const { header, lastTick, complete, schedule } = new RecordingReader(pieces);
  const out: Uint8Array[] = [preambleOf(header.formatVersion)];
  let merged: BlockWriter | undefined;
  const seal = (): void => {
    if (merged) out.push(encodeChunk(ChunkKind.block, merged.encode(true).payload));
    merged = undefined;
  };
  for (const { kind, payload } of readChunks(pieces)) {
    const block = kind === ChunkKind.block ? outlineBlock(payload) : undefined;
    if (!block || block.inflated >= MERGED_BYTES) {
      seal();
      out.push(encodeChunk(kind, payload));
      continue;
    }
    merged ??= new BlockWriter(block.firstTick);
    for (const ticks = new BlockReader(block, schedule); ticks.nextTick < ticks.endTick; ) {
      // Of any tick but a block's last, only the low byte of the running hash is known or needed.
      const { entries, draws, check, running = [check ?? 0, 0] as const } = ticks.read();
      merged.add({
        entries: entries.map(splitEntry),
        draws,
        running,
        checked: check !== undefined,
      });
    }
    if (merged.tickCount >= MERGED_TICKS || merged.size >= MERGED_BYTES) seal();
  }
  seal();
  const closable = lastTick >= 0 && schedule.includes(lastTick);
  if (!complete && closable) out.push(encodeEnd(lastTick + 1, { state: undefined }));
  return concatBytes(out);
}

/** A recording, or its first pieces, with another header. */
export function withHeader(bytes: Uint8Array, change: (header: Header) => Header): Uint8Array {
  const header = readHeader(bytes);
  const [first] = readChunks(bytes);
  const rest = bytes.subarray(first.offset + chunkSize(first));
  const changed = encodeChunk(ChunkKind.header, encodeHeader(change(header)));
  return concatBytes([preambleOf(header.formatVersion), changed, rest]);
}
