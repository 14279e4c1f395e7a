import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { defined } from '../../format/assert.ts';
import { compact } from '../../format/compact.ts';
import { type Header, readHeader } from '../../format/header.ts';
import { writeAtomically } from './atomic-write.ts';
import { alreadyThere, checkDestination } from './destination.ts';
import { errorCode, fileError, withFile } from './file-errors.ts';
import { markFor, readOrigin, withMark } from './origin.ts';
import { readInput } from './read.ts';
import { nextStampedName, pruneRecordings } from './recording-names.ts';

export type Destination = {
  /** With none, the file gets a time-stamped name in the working folder. */
  output?: string;
  /** Where time-stamped files go, if not there. It must exist. */
  folder?: string;
  /** Lets `output` replace a file. */
  force?: boolean;
  /** How many time-stamped recordings of the game to keep. */
  keep?: number;
  /** The game's path, which tells its time-stamped files from those of a namesake. */
  gamePath?: string;
  /** Told of each file that `keep` deletes. */
  onPruned?(path: string): void;
};

/** Files that this process is still writing, which no other recording may prune. */
const growing = new Set<string>();

/** A recording on disk that grows while play goes on. It is made when its first piece comes. */
export class RecordingFile {
  path: string | undefined;
  private readonly destination: Destination;
  private descriptor: number | undefined;
  private mark: Uint8Array | undefined;

  constructor(destination: Destination) {
    checkDestination(destination);
    this.destination = destination;
  }

  /** Takes the pieces of `onChunk` in order. Each is with the system when this returns the path. */
  append(piece: Uint8Array): string {
    const isFirst = this.descriptor === undefined;
    this.descriptor ??= this.create(readHeader(piece));
    const path = defined(this.path, 'an open file has a path');
    try {
      appendFileSync(this.descriptor, isFirst ? withMark(piece, this.mark) : piece);
      return path;
    } catch (error) {
      throw fileError('write', path, error, 'What was written before still plays.');
    }
  }

  /**
   * Replaces the pieces by the finished file, which is made from them unless it is given. Returns
   * the path, or undefined if no piece ever came.
   */
  finish(bytes?: Uint8Array): string | undefined {
    const { path, descriptor } = this;
    if (path === undefined || descriptor === undefined) return path;
    // A pipe or a device has had the pieces, and must not be replaced by a file.
    const replaceable = fstatSync(descriptor).isFile();
    closeSync(descriptor);
    this.descriptor = undefined;
    growing.delete(path);
    if (replaceable) {
      const finished = bytes ? withMark(bytes, this.mark) : compact(readInput(path));
      withFile('compress', path, () => writeAtomically(path, finished));
    }
    const { output, keep, onPruned } = this.destination;
    if (!keep || output !== undefined) return path;
    const origin = readOrigin(path);
    if (origin) pruneRecordings(origin, [path, ...growing], keep - 1, onPruned);
    return path;
  }

  private create(header: Header): number {
    const { output, force, gamePath, folder } = this.destination;
    if (output === undefined && gamePath) this.mark = markFor(header, gamePath);
    // Another command may take a stamped name first.
    for (;;) {
      const path = output ?? nextStampedName(header.name, folder);
      const descriptor = withFile('write', path, () => openNew(path, Boolean(output && force)));
      if (descriptor !== undefined) {
        this.path = path;
        growing.add(path);
        return descriptor;
      }
      if (output !== undefined) throw alreadyThere(output);
    }
  }
}

function openNew(path: string, replace: boolean): number | undefined {
  mkdirSync(dirname(path), { recursive: true });
  try {
    return openSync(path, replace ? 'w' : 'wx');
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return undefined;
    throw error;
  }
}
