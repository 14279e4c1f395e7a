import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { defined } from '../../format/assert.ts';
import { compact } from '../../format/compact.ts';
import { RetickError } from '../../format/errors.ts';
import { readHeader } from '../../format/header.ts';
import { writeAtomically } from './atomic-write.ts';
import { errorCode, fileError, readInput, withFile } from './read.ts';
import { nextStampedName, pruneRecordings } from './recording-names.ts';

export type Destination = {
  /** With none, the file gets a time-stamped name in the working folder. */
  output?: string;
  /** Lets `output` replace a file. */
  force?: boolean;
  /** How many time-stamped recordings of the game to keep. */
  keep?: number;
};

/** Files that this process is still writing, which no other recording may prune. */
const growing = new Set<string>();

/** Refuses a destination before anyone has played for nothing. Not even `force` replaces an input. */
export function checkDestination({ output, force }: Destination, inputs: string[] = []): void {
  if (output === undefined || !existsSync(output)) return;
  if (statSync(output).isDirectory()) {
    throw new RetickError('file', `${output} is a folder. Name a file in it.`, { path: output });
  }
  if (inputs.some((input) => existsSync(input) && realpathSync(input) === realpathSync(output))) {
    throw new RetickError('file', `${output} is what this command reads. Name another file.`, {
      path: output,
    });
  }
  if (!force) throw alreadyThere(output);
}

function alreadyThere(path: string): RetickError {
  return new RetickError(
    'file-exists',
    `${path} exists already. Name another file, or add --force.`,
    { path },
  );
}

/** A recording on disk that grows while play goes on. It is made when its first piece comes. */
export class RecordingFile {
  path: string | undefined;
  private readonly destination: Destination;
  private descriptor: number | undefined;
  private gameName = '';

  constructor(destination: Destination) {
    checkDestination(destination);
    this.destination = destination;
  }

  /** Takes the pieces of `onChunk` in order. Each is with the system when this returns the path. */
  append(piece: Uint8Array): string {
    this.descriptor ??= this.create(readHeader(piece).name);
    const path = defined(this.path, 'an open file has a path');
    try {
      appendFileSync(this.descriptor, piece);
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
      const finished = bytes ?? compact(readInput(path));
      withFile('compress', path, () => writeAtomically(realpathSync(path), finished));
    }
    const { output, keep } = this.destination;
    if (keep && output === undefined) pruneRecordings(this.gameName, [path, ...growing], keep - 1);
    return path;
  }

  private create(gameName: string): number {
    const { output, force } = this.destination;
    // Another command may take a stamped name first.
    for (;;) {
      const path = output ?? nextStampedName(gameName);
      const descriptor = withFile('write', path, () => openNew(path, Boolean(output && force)));
      if (descriptor !== undefined) {
        this.path = path;
        this.gameName = gameName;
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
