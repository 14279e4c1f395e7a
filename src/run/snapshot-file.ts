import { ByteReader, ByteWriter, concatBytes, isByteArray } from '../format/bytes.ts';
import { ChunkKind, chunkSize, chunksFrom, encodeChunk } from '../format/container.ts';
import type { Digest } from '../format/entries.ts';
import { isRetickError, messageOf, RetickError } from '../format/errors.ts';
import { checkHeaderFields, checkTickLimit, type Header } from '../format/header.ts';
import { readPacked, unpack, writePacked } from '../format/packing.ts';
import { printable } from '../format/text.ts';
import { readValue, writeValue } from '../format/values.ts';
import { COVERAGE } from '../journal/journal.ts';
import type { Mt19937State } from '../portable/mt19937.ts';
import type { SavedVoices, Voice } from '../sources/audio.ts';
import type { PortableCopy, PortablePart } from '../state/portable-copier.ts';
import { type CoverageEntries, coverageIn } from './coverage.ts';
import type { GameIdentity } from './game.ts';

// A portable snapshot as bytes. It is untrusted data.

/** All that the ticks after `tick` depend on. */
export type PortableSnapshot = GameIdentity &
  Pick<Header, 'seed' | 'startTime' | 'params'> & {
    tick: number;
    /** Of `Run.hash()`. */
    hash: Digest;
    coverage: Required<Pick<CoverageEntries, 'options' | 'shapes'>>;
    generators: Map<string, Mt19937State>;
    voices: SavedVoices;
    /** The labels of the tasks that are under way. */
    tasks: string[];
    copy: PortableCopy;
  };

const MAGIC = Uint8Array.of(0x89, 0x52, 0x53, 0x4e, 0x41, 0x50, 0x0a);
const VERSION = 1;
const MAX_BYTES = 32 * 1024 * 1024;
const MAX_CELLS = 4_000_000;

export function encodeSnapshot({
  copy: { parts, ...copy },
  ...fields
}: PortableSnapshot): Uint8Array<ArrayBuffer> {
  checkSize(copy.packed.length, copy.cells);
  const contents = new ByteWriter();
  writeValue(contents, { ...fields, copy });
  // One at a time, since a value may have only so many parts.
  for (const part of parts) writeValue(contents, part);
  checkSize(contents.length);
  const packed = new ByteWriter();
  writePacked(packed, contents.view(), true);
  return concatBytes([MAGIC, Uint8Array.of(VERSION), encodeChunk(ChunkKind.start, packed.view())]);
}

export function decodeSnapshot(bytes: Uint8Array): PortableSnapshot {
  if (!isByteArray(bytes)) {
    throw new RetickError('usage', 'A snapshot must be given as a Uint8Array.', {
      argument: 'from',
    });
  }
  if (!MAGIC.every((byte, index) => bytes[index] === byte))
    throw new RetickError('damaged', 'This is not a retick snapshot.');
  checkSize(bytes.length);
  return readingSnapshot(() => {
    if (bytes[MAGIC.length] !== VERSION)
      throw new Error('it is cut short, or comes from a newer retick');
    const [chunk] = chunksFrom(bytes, MAGIC.length + 1);
    if (!chunk || chunk.offset + chunkSize(chunk) !== bytes.length)
      throw new Error('it is cut short, or has more after its end');
    const packed = readPacked(new ByteReader(chunk.payload));
    checkSize(packed.length);
    const contents = new ByteReader(unpack(packed));
    const snapshot = readValue(contents) as PortableSnapshot;
    const { copy } = snapshot;
    copy.parts = [];
    // It starts below zero, since the parts together may be larger than one value.
    const budget = { nodes: -MAX_CELLS };
    while (contents.remaining > 0) copy.parts.push(readValue(contents, 0, budget) as PortablePart);
    checkSize(0, copy.cells);
    checkFields(snapshot);
    return snapshot;
  });
}

/** Whatever goes wrong is the snapshot's fault. */
export function readingSnapshot<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (isRetickError(error) && error.code === 'limit') throw error;
    const isEngines = [TypeError, RangeError, SyntaxError].some((type) => error instanceof type);
    const detail = isEngines
      ? "its parts do not fit together, or a type's restore() cannot take them"
      : messageOf(error).replace(/^The recording is damaged: |\.$/g, '');
    const refusal = new RetickError('damaged', `The snapshot is damaged: ${printable(detail)}.`);
    throw Object.assign(refusal, { cause: error });
  }
}

function checkSize(bytes: number, cells = 0): void {
  if (bytes <= MAX_BYTES && cells <= MAX_CELLS) return;
  throw new RetickError('limit', 'A snapshot may hold at most 32 MiB and 4,000,000 values.', {
    limit: 'snapshotBytes',
  });
}

function checkFields({
  name,
  version,
  ticksPerSecond,
  seed,
  startTime,
  tick,
  hash,
  coverage,
  generators,
  voices,
  tasks,
  copy,
}: PortableSnapshot): void {
  const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;
  checkHeaderFields({ name, version, ticksPerSecond, seed, startTime });
  checkTickLimit({ kind: 'module', ticksPerSecond }, tick);
  coverageIn([
    { kind: COVERAGE, name: 'options', value: coverage.options },
    { kind: COVERAGE, name: 'shapes', value: coverage.shapes },
  ]);
  const isGenerator = ([name, { words, index, blocks }]: [string, Mt19937State]): boolean =>
    typeof name === 'string' &&
    words instanceof Int32Array &&
    words.length === 624 &&
    isCount(index) &&
    index <= 624 &&
    isCount(blocks);
  const isVoice = ({ id, name, pitch, volume, startTick, endTick }: Voice): boolean =>
    typeof name === 'string' &&
    [id, startTick].every(isCount) &&
    [pitch, volume].every(Number.isFinite) &&
    pitch > 0 &&
    endTick >= 0;
  const isWellFormed =
    [tick, hash[0], hash[1], voices.lastId].every(isCount) &&
    generators instanceof Map &&
    [...generators].every(isGenerator) &&
    voices.playing.every(isVoice) &&
    tasks.every((label) => typeof label === 'string') &&
    copy.packed instanceof Uint8Array;
  if (!isWellFormed) throw new Error('a field is malformed');
}
