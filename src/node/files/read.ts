import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { defined } from '../../format/assert.ts';
import { RetickError } from '../../format/errors.ts';
import { checkLimit } from '../../format/limits.ts';
import { errorCode, withFile } from './file-errors.ts';
import { beginsAsRecording, isRefused, readUntil } from './read-until.ts';

/** At most `length` bytes, from `start` on. */
export function readRange(path: string, start: number, length: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
  } finally {
    closeSync(descriptor);
  }
}

/** A file's first bytes. A pipe gives none, since what is read from it is gone. */
export function readHead(path: string, length: number): Buffer {
  return withFile('read', path, () =>
    statSync(path).isFile() ? readRange(path, 0, length) : Buffer.alloc(0),
  );
}

/** A whole file. Of a damaged recording, it may be only enough to give the reader's error. */
export function readInput(path: string): Buffer {
  return withFile('read', path, () =>
    readUntil(path, (start) => beginsAsRecording(start) && isRefused(start)),
  );
}

/** As `readInput`, but it also stops early if the file is no recording at all. */
export function readRecording(path: string): Buffer {
  return withFile('read', path, () => readUntil(path, isRefused));
}

/** TextDecoder drops the byte order mark that Windows editors add. */
export function readText(path: string): string {
  return new TextDecoder().decode(readInput(path));
}

/** For settings, which any other encoding would garble without a word. */
export function readUtf8(path: string, shownAs = path): string {
  const bytes = readInput(path);
  if (!isUtf8(bytes)) throw notUtf8(shownAs);
  return new TextDecoder().decode(bytes);
}

function notUtf8(path: string): RetickError {
  return new RetickError('syntax', `${path} is not UTF-8 text. Save it as UTF-8.`, { path });
}

/** The lines of a UTF-8 file, read a block at a time. */
export function* readLines(path: string): Generator<string, void> {
  const descriptor = withFile('read', path, () => openSync(path, 'r'));
  const decoder = new TextDecoder('utf-8', { fatal: true });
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
  } catch (error) {
    throw errorCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? notUtf8(path) : error;
  } finally {
    closeSync(descriptor);
  }
}
