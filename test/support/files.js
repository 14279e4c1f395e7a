import { concatBytes } from '../../src/format/bytes.ts';
import { encodeChunk, PREAMBLE, readChunks } from '../../src/format/container.ts';

export const HEADER = {
  kind: 'module',
  name: 'game',
  version: '',
  seed: 1,
  startTime: 0,
  zone: 'UTC',
  zoneOffsetMinutes: 0,
  ticksPerSecond: 60,
  checkEvery: 1,
  params: {},
  local: {},
  files: {},
  lowered: false,
};

/** A file of these chunks, each with a right checksum. */
export function fileOf(chunks) {
  return concatBytes([PREAMBLE, ...chunks.map(({ kind, payload }) => encodeChunk(kind, payload))]);
}

export function chunksOf(bytes) {
  return [...readChunks(bytes)];
}
