import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { defined } from '../../format/assert.ts';
import { isRetickError, messageOf, RetickError } from '../../format/errors.ts';
import { checkLimit } from '../../format/limits.ts';

/** The system's code, such as ENOENT. retick's own errors have codes of another kind. */
export function errorCode(error: unknown): string | undefined {
  if (isRetickError(error)) return undefined;
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Why a file operation failed, in the system's words and without this machine's paths. */
export function reasonOf(error: unknown): string {
  const known = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0);
  if (known?.[0] === 'EISDIR') return 'it is a folder';
  return known ? `${known[1]} (${known[0]})` : messageOf(error);
}

/** Runs a file operation, and turns its failure into a message that names the file. */
export function withFile<Result>(verb: string, path: string, run: () => Result): Result {
  try {
    return run();
  } catch (error) {
    if (!errorCode(error)) throw error;
    throw fileError(verb, path, error);
  }
}

export function fileError(verb: string, path: string, error: unknown, advice = ''): RetickError {
  const message = `Cannot ${verb} ${path}: ${reasonOf(error)}. ${advice}`.trimEnd();
  return new RetickError('file', message, { path, systemCode: errorCode(error) });
}

export function readInput(path: string): Buffer {
  return withFile('read', path, () => {
    checkLimit('totalBytes', statSync(path).size);
    return readFileSync(path);
  });
}

/** TextDecoder drops the byte order mark that Windows editors add. */
export function readText(path: string): string {
  return new TextDecoder().decode(readInput(path));
}

/** The lines of a text file, read a block at a time. */
export function* readLines(path: string): Generator<string, void> {
  const descriptor = withFile('read', path, () => openSync(path, 'r'));
  const decoder = new TextDecoder();
  const block = new Uint8Array(65_536);
  try {
    let rest = '';
    for (let size = 1; size > 0; ) {
      size = withFile('read', path, () => readSync(descriptor, block));
      const text = decoder.decode(block.subarray(0, size), { stream: size > 0 });
      rest += text;
      checkLimit('chunkBytes', rest.length);
      if (size > 0 && !/[\r\n]/.test(text)) continue;
      // A CR that ends a block may be the first half of a CRLF.
      const lines = rest.split(/\r?\n|\r(?=.|\r)/);
      rest = defined(lines.pop(), 'a split gives at least one part');
      yield* lines;
    }
    yield rest;
  } finally {
    closeSync(descriptor);
  }
}
