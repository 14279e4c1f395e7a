import { ByteReader, ByteWriter } from './bytes.ts';
import { ChunkKind, encodeChunk } from './container.ts';
import type { Digest } from './entries.ts';

// The chunk by which a recording begins at a snapshot. Its first tick has the entries of `setup`.

/** `running` is the running hash after that tick. */
export type SnapshotStart = { tick: number; running: Digest; snapshot: Uint8Array };

export function encodeStart({ tick, running, snapshot }: SnapshotStart): Uint8Array {
  return encodeChunk(
    ChunkKind.start,
    new ByteWriter().varint(tick).digest(running).raw(snapshot).view(),
  );
}

export function decodeStart(payload: Uint8Array): SnapshotStart {
  const input = new ByteReader(payload);
  return {
    tick: input.varint(),
    running: input.digest(),
    snapshot: input.raw(input.remaining),
  };
}
