import { randomBytes } from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';

/**
 * The file has all of its old contents or all of the new, whenever the process fails. With `flush`
 * that holds for a power cut too, at the price of waiting for the disk.
 */
export function writeAtomically(
  path: string,
  data: Uint8Array | string,
  { flush = true } = {},
): void {
  const temporary = `${path}.${randomBytes(4).toString('hex')}.tmp`;
  try {
    writeFileSync(temporary, data, { flag: 'wx', flush });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}
