import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { PREAMBLE, readChunks } from '../../format/container.ts';
import { isRetickError } from '../../format/errors.ts';
import { checkLimit } from '../../format/limits.ts';
import { RecordingReader } from '../../format/recording-reader.ts';

const FIRST_BYTES = 2 * 1024 * 1024;

/** Reads twice as much each time, to the end of a file or a pipe, or until that `isEnough`. */
export function readUntil(path: string, isEnough: (start: Buffer) => boolean): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const { size } = fstatSync(descriptor);
    checkLimit('totalBytes', size);
    // A byte to spare shows the end. A pipe has no size, and a recording may be growing.
    const roomAfter = (length: number): number =>
      Math.min(Math.max(FIRST_BYTES, 2 * length), size > length ? size + 1 : Infinity);
    let bytes = Buffer.allocUnsafeSlow(roomAfter(0));
    for (let length = 0; ; ) {
      const read = readSync(descriptor, bytes, length, bytes.length - length, null);
      length += read;
      checkLimit('totalBytes', length);
      if (read === 0) return bytes.subarray(0, length);
      if (length < bytes.length) continue;
      if (isEnough(bytes)) return bytes;
      const larger = Buffer.allocUnsafeSlow(roomAfter(length));
      bytes.copy(larger);
      bytes = larger;
    }
  } finally {
    closeSync(descriptor);
  }
}

export function beginsAsRecording(bytes: Uint8Array): boolean {
  return PREAMBLE.subarray(0, -1).every((byte, i) => bytes[i] === byte);
}

/** Whether a recording that begins so cannot be opened, whatever follows. */
export function isRefused(start: Uint8Array): boolean {
  try {
    const hasHeader = !readChunks(start).next().done;
    if (hasHeader) new RecordingReader(start);
    return false;
  } catch (error) {
    if (isRetickError(error)) return true;
    throw error;
  }
}
