import { rmSync, statSync } from 'node:fs';
import { concatBytes } from '../../../format/bytes.ts';
import { compact } from '../../../format/compact.ts';
import { ChunkKind, encodeChunk, PREAMBLE } from '../../../format/container.ts';
import { FileReader } from '../../../format/file-reader.ts';
import { encodeHeader, readHeader } from '../../../format/header.ts';
import { isPersonsInput } from '../../../page/runtime/schema.ts';
import { type Destination, RecordingFile } from '../../files/recording-file.ts';
import { nextNumberedName } from '../../files/recording-names.ts';
import type { Recorded } from '../../scripts/record-headless.ts';

/** The recording of one load of the page. */
export class Take {
  /** Whether a person did anything in it. Known once it is finished. */
  played = false;
  private readonly file: RecordingFile;
  private readonly pieces: Uint8Array[] = [];
  private result: unknown;

  constructor(destination: Destination, isFirst: boolean) {
    const { output } = destination;
    const named = output && !isFirst ? nextNumberedName(output) : output;
    this.file = new RecordingFile({ ...destination, output: named });
  }

  add(piece: Uint8Array, result: unknown): void {
    this.file.append(piece);
    this.pieces.push(piece);
    this.result = result;
  }

  /** Only now is it known which files the game asked for, so the header is written anew. */
  finish(files: Record<string, string>): Recorded | undefined {
    const [first, ...rest] = this.pieces;
    if (!first) return undefined;
    const header = encodeChunk(ChunkKind.header, encodeHeader({ ...readHeader(first), files }));
    const bytes = compact(concatBytes([PREAMBLE, header, ...rest]));
    const reader = new FileReader(bytes);
    for (const { entries } of reader.records()) this.played ||= entries.some(isPersonsInput);
    return {
      file: this.file.finish(bytes),
      ticks: Math.max(0, reader.lastTick),
      result: this.result,
    };
  }

  discard(): void {
    const { path } = this.file;
    if (path !== undefined && statSync(path, { throwIfNoEntry: false })?.isFile()) rmSync(path);
  }
}
