import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { RetickError } from '../../format/errors.ts';
import { checkDestination } from './destination.ts';
import { withFile } from './file-errors.ts';
import { renameOver } from './rename.ts';

/**
 * The file has all of its old contents or all of the new, whenever the process fails. With `flush`
 * that holds for a power cut too, at the price of waiting for the disk.
 */
export function writeAtomically(
  path: string,
  data: Uint8Array | string,
  { flush = true } = {},
): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  // A device or a link must not be replaced by a file.
  if (stats && !stats.isFile()) {
    writeFileSync(path, data);
    return;
  }
  const target = stats ? realpathSync.native(path) : path;
  const temporary = temporaryBeside(target);
  try {
    writeFileSync(temporary, data, { flag: 'wx', flush });
    renameOver(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** The same for a file that takes a while to make. `write` gets the path to write to. Gives the size. */
export async function writeWhole(
  output: string,
  force: boolean | undefined,
  write: (path: string) => Promise<void>,
): Promise<number> {
  const path = existsSync(output) ? realpathSync.native(output) : output;
  const temporary = temporaryBeside(path);
  mkdirSync(dirname(path), { recursive: true });
  try {
    await write(temporary);
    checkDestination({ output, force });
    renameOver(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
  return statSync(path).size;
}

/** For a command that was stopped during `writeWhole`. */
export function nothingWritten(): RetickError {
  return new RetickError('interrupted', 'Stopped. Nothing was written.');
}

/** For a command's result: it makes the folder, and a failure names the file. */
export function writeOutput(path: string, data: Uint8Array | string): void {
  withFile('write', path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeAtomically(path, data);
  });
}

function temporaryBeside(path: string): string {
  return `${path}.${randomBytes(4).toString('hex')}.tmp`;
}
