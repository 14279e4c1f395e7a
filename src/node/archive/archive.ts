import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Bundle } from '../build/bundle.ts';
import type { GameDriver } from '../driver/driver.ts';
import { BuildStore } from '../files/build-store.ts';
import { withFile } from '../files/file-errors.ts';
import { portablePath } from '../files/paths.ts';

export type Archived = { build: string; folder: string; files: number; addedBytes: number };

/** Keeps the game as it is now. */
export async function archiveGame(
  game: GameDriver,
  folder: string,
  include: readonly string[],
  say: (message: string) => void,
): Promise<Archived> {
  const store = new BuildStore(folder);
  const { kind, bundle } = await game.build();
  // First, so that a folder of builds within the game's is known for one.
  store.create();
  const { root, entry, files, packages, ...facts } = await game.filesToKeep(include, say);
  const all = [...new Set([entry, ...files])].sort();
  // A page is named after its folder, so that is kept too.
  let base = dirname(root);
  while (all.some((file) => portablePath(base, file).startsWith('../'))) base = dirname(base);
  const inBase = (path: string): string => portablePath(base, path);
  const movable = (each: Bundle): Bundle => ({
    ...each,
    entry: inBase(each.entry),
    root: inBase(each.root),
    publicFolder: each.publicFolder && inBase(each.publicFolder),
    version1: each.version1 && movable(each.version1),
  });
  const putFile = (file: string): string =>
    store.put(withFile('read', file, () => readFileSync(file)));
  const build = store.add({
    kind,
    ...facts,
    archivedAt: Date.now(),
    root: inBase(root),
    entry: inBase(entry),
    files: Object.fromEntries(all.map((file) => [inBase(file), putFile(file)])),
    bundle: bundle && store.put(JSON.stringify(movable(bundle))),
    usesPackages: packages !== undefined,
  });
  if (packages) {
    say(
      'Note: a Vite project is kept without its packages, and runs with those that are installed then.',
    );
  }
  return { build, folder, files: all.length, addedBytes: store.addedBytes };
}
