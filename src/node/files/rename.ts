import { renameSync } from 'node:fs';
import { errorCode } from './file-errors.ts';

const HELD = ['EPERM', 'EACCES', 'EBUSY'];
const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1600];

/** On Windows a virus scanner or an indexer may hold either file for a moment, so it tries again. */
export function renameOver(from: string, to: string): void {
  for (const pause of process.platform === 'win32' ? PAUSES_MS : []) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (!HELD.includes(String(errorCode(error)))) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  renameSync(from, to);
}
