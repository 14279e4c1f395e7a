import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { packageOf } from '../files/fingerprints.ts';
import { formatOf } from '../files/formats.ts';
import type { GameDriver } from './driver.ts';

/** The files of a game that writing to `output` must spare. */
export async function filesToSpare(game: GameDriver, output?: string): Promise<string[]> {
  if (output === undefined || !existsSync(output)) return [];
  const { bundle, path, root } = await game.build();
  if (bundle) {
    const files = Object.keys(bundle.files).map((name) => resolve(bundle.root, name));
    // An installed package is listed as a whole.
    const installed = packageOf(realpathSync.native(output));
    return installed && installed in bundle.files ? [output] : files;
  }
  // A page may load any file of its site, and tells which only as it runs.
  const folder = statSync(path).isDirectory() ? path : dirname(realpathSync.native(path));
  return isWithin(root ?? folder, output) && formatOf(output) !== 'retick' ? [output] : [];
}

function isWithin(folder: string, file: string): boolean {
  const path = relative(realpathSync.native(folder), realpathSync.native(file));
  return !isAbsolute(path) && !path.startsWith(`..${sep}`);
}
