import { ByteReader, ByteWriter, concatBytes, isByteArray } from './bytes.ts';
import { damaged, RetickError } from './errors.ts';
import { checkLimit } from './limits.ts';
import { FORMAT_VERSION, isKnownVersion } from './versions.ts';

// The first and the last byte do not survive a transfer as text.
const MAGIC = Uint8Array.of(0x89, 0x52, 0x54, 0x49, 0x43, 0x4b, 0x0a);
export const PREAMBLE = preambleOf(FORMAT_VERSION);

export function preambleOf(version: number): Uint8Array {
  return Uint8Array.of(...MAGIC, version);
}

export function versionOf(file: Uint8Array): number {
  return file[MAGIC.length];
}

export const ChunkKind = {
  header: 1,
  block: 2,
  end: 3,
  start: 4,
  interval: 5,
  firstOptional: 128,
} as const;
const HEAD_BYTES = 5;
const CHECKSUM_BYTES = 4;

export type Chunk = { kind: number; offset: number; payload: Uint8Array };

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

export function encodeChunk(kind: number, payload: Uint8Array): Uint8Array {
  const head = new ByteWriter().u8(kind).u32(payload.length).view();
  const chunk = concatBytes([head, payload, new Uint8Array(CHECKSUM_BYTES)]);
  const checked = chunk.length - CHECKSUM_BYTES;
  new DataView(chunk.buffer).setUint32(checked, crc32(chunk.subarray(0, checked)), true);
  return chunk;
}

export function chunkSize({ payload }: Chunk): number {
  return HEAD_BYTES + payload.length + CHECKSUM_BYTES;
}

/** Yields each whole chunk, and stops quietly at one that the end of the file cuts short. */
export function* readChunks(file: Uint8Array): Generator<Chunk, void> {
  checkPreamble(file);
  yield* chunksFrom(file, PREAMBLE.length);
}

export function* chunksFrom(file: Uint8Array, first: number): Generator<Chunk, void> {
  const input = new ByteReader(file);
  input.raw(first);
  while (input.remaining >= HEAD_BYTES) {
    const offset = input.offset;
    const kind = input.u8();
    const length = input.u32();
    checkLimit('chunkBytes', length);
    if (input.remaining < length + CHECKSUM_BYTES) return;
    const payload = input.raw(length);
    if (crc32(file.subarray(offset, input.offset)) !== input.u32()) {
      throw damaged(`the chunk at byte ${offset} fails its checksum`);
    }
    yield { kind, offset, payload };
  }
}

function checkPreamble(file: Uint8Array): void {
  if (!isByteArray(file)) {
    throw new RetickError('usage', 'A recording must be given as a Uint8Array.', {
      argument: 'bytes',
    });
  }
  if (file.length === 0) throw new RetickError('damaged', 'The file is empty.');
  if (!file.subarray(0, MAGIC.length).every((byte, i) => byte === MAGIC[i])) {
    throw new RetickError('damaged', 'This is not a retick recording.');
  }
  if (file.length < PREAMBLE.length) throw damaged('it ends before its header');
  const version = versionOf(file);
  if (!isKnownVersion(version)) {
    throw new RetickError(
      'damaged',
      `The recording has format version ${version}, and this retick reads up to version ` +
        `${FORMAT_VERSION}. If it comes from a newer retick, upgrade.`,
    );
  }
  checkLimit('totalBytes', file.length);
}
