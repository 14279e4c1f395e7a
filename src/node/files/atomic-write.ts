import { randomBytes } from 'node:crypto';
import { realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';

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
  const temporary = `${target}.${randomBytes(4).toString('hex')}.tmp`;
  try {
    writeFileSync(temporary, data, { flag: 'wx', flush });
    renameSync(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}
