import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { RetickError } from '../../format/errors.ts';
import { withFile } from './file-errors.ts';
import { isSameGame, markOf, type Origin, readOrigin } from './origin.ts';

export const EXTENSION = '.retick';
/** Where a dev server keeps its recordings, from the project's folder. */
export const DEV_RECORDINGS = '.retick/recordings';
const STAMPED = /^(.+)-(\d{8}-\d{6})Z(?:-(\d+))?\.retick$/;

type Stamped = { path: string; stamp: string; number: number };

export function withoutExtension(path: string): string {
  return path.replace(/\.retick$/i, '');
}

/** A game's name as part of a file name. */
export function fileStem(gameName: string): string {
  return (
    gameName
      .replace(/[^\p{L}\p{N}_]+/gu, '-')
      .replace(/^-|-$/g, '')
      .slice(0, 60) || 'game'
  );
}

/** The stamp is in UTC, so that the order of names survives a change of zone or of the clocks. */
export function nextStampedName(gameName: string, folder = '.'): string {
  const stamp = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  // Pruning frees low numbers within a second, and a new file must still sort as the newest.
  const latest = stampedRecordings(folder, gameName).find((each) => each.stamp === stamp);
  const number = latest ? `-${latest.number + 1}` : '';
  return join(folder, `${fileStem(gameName)}-${stamp}Z${number}${EXTENSION}`);
}

/** The first free name of `run-2.retick`, `run-3.retick` and so on, for `run.retick`. */
export function nextNumberedName(path: string): string {
  const extension = extname(path);
  for (let number = 2; ; number++) {
    const numbered = `${path.slice(0, path.length - extension.length)}-${number}${extension}`;
    if (!existsSync(numbered)) return numbered;
  }
}

/** The recordings that retick named after a game of this name, newest first. */
function stampedRecordings(folder: string, gameName: string): Stamped[] {
  return withFile('read', folder, () => readdirSync(folder))
    .flatMap((name) => {
      const [, stem, stamp, number = 1] = STAMPED.exec(name) ?? [];
      if (stem !== fileStem(gameName)) return [];
      return { path: join(folder, name), stamp, number: Number(number) };
    })
    .sort(newestFirst);
}

function newestFirst(a: Stamped, b: Stamped): number {
  return a.stamp === b.stamp ? b.number - a.number : a.stamp < b.stamp ? 1 : -1;
}

/** A namesake's file is the last resort: the game may have moved since. */
export function newestRecording(folders: string[], gameName: string, gamePath: string): string {
  const own = markOf(gamePath);
  const all = folders
    .filter(existsSync)
    .flatMap((folder) => stampedRecordings(folder, gameName))
    .sort(newestFirst);
  const newest =
    all.find(({ path }) => Buffer.compare(readOrigin(path)?.mark ?? own, own) === 0) ?? all[0];
  if (newest) return newest.path;
  throw new RetickError(
    'file',
    `This folder has no ${fileStem(gameName)}-<time>${EXTENSION}. Name a file, or run "retick record".`,
    { path: folders[0] },
  );
}

/** Keeps each of `spared`, whatever its stamp, and the newest `count` of the game's others beside the first. */
export function pruneRecordings(
  own: Origin,
  spared: string[],
  count: number,
  onPruned?: (path: string) => void,
): void {
  const others = stampedRecordings(dirname(spared[0]), own.header.name).filter(
    ({ path }) => !spared.includes(path) && mayPrune(path, own),
  );
  for (const { path } of others.slice(count)) {
    // Another recorder may be pruning too.
    withFile('remove', path, () => rmSync(path, { force: true }));
    onPruned?.(path);
  }
}

function mayPrune(path: string, own: Origin): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return false;
  const origin = readOrigin(path);
  // An empty file is what a kill or a full disk left of a recording.
  return origin ? isSameGame(own, origin) : stats.size === 0;
}
