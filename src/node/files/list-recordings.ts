import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { RetickError } from '../../format/errors.ts';
import { withFile } from './file-errors.ts';
import { EXTENSION } from './recording-names.ts';

/** The named files, and the recordings at any depth in the named folders, each once. */
export function listRecordings(paths: readonly string[]): string[] {
  const files = new Map<string, string>();
  for (const path of paths) {
    const found = isFolder(path) ? [...walk(path, new Set())] : [path];
    // A typing error in a CI script must not pass as "nothing failed".
    if (found.length === 0) {
      throw new RetickError('file', `${path} holds no ${EXTENSION} files.`, { path });
    }
    for (const file of found) files.set(resolve(file), file);
  }
  return [...files.values()];
}

function* walk(folder: string, visited: Set<string>): Generator<string, void> {
  const entries = withFile('read', folder, () => {
    // Links may lead in a circle.
    const real = realpathSync.native(folder);
    if (visited.has(real)) return [];
    visited.add(real);
    return readdirSync(folder, { withFileTypes: true });
  });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    const path = join(folder, entry.name);
    const isLink = entry.isSymbolicLink();
    if (isLink ? isFolder(path) : entry.isDirectory()) yield* walk(path, visited);
    else if ((isLink || entry.isFile()) && entry.name.toLowerCase().endsWith(EXTENSION)) yield path;
  }
}

/** What cannot be looked at counts as a file, and gets a verdict that says why. */
function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
