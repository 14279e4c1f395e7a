import { existsSync, readdirSync, rmSync } from 'node:fs';
import { extname, join } from 'node:path';
import { RetickError } from '../../format/errors.ts';
import { withFile } from './read.ts';

export const EXTENSION = '.retick';
const STAMPED = /^(.+)-(\d{8}-\d{6})Z(?:-(\d+))?\.retick$/;

type Stamped = { path: string; stamp: string; number: number };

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
export function nextStampedName(gameName: string): string {
  const stamp = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  // Pruning frees low numbers within a second, and a new file must still sort as the newest.
  const latest = stampedRecordings('.', gameName).find((each) => each.stamp === stamp);
  return `${fileStem(gameName)}-${stamp}Z${latest ? `-${latest.number + 1}` : ''}${EXTENSION}`;
}

/** The first free name of `run-2.retick`, `run-3.retick` and so on, for `run.retick`. */
export function nextNumberedName(path: string): string {
  const extension = extname(path);
  for (let number = 2; ; number++) {
    const numbered = `${path.slice(0, path.length - extension.length)}-${number}${extension}`;
    if (!existsSync(numbered)) return numbered;
  }
}

/** The recordings of this game that retick named itself, newest first. */
function stampedRecordings(folder: string, gameName: string): Stamped[] {
  return withFile('read', folder, () => readdirSync(folder))
    .flatMap((name) => {
      const [, stem, stamp, number = 1] = STAMPED.exec(name) ?? [];
      if (stem !== fileStem(gameName)) return [];
      return { path: join(folder, name), stamp, number: Number(number) };
    })
    .sort((a, b) => (a.stamp === b.stamp ? b.number - a.number : a.stamp < b.stamp ? 1 : -1));
}

export function newestRecording(folder: string, gameName: string): string {
  const [newest] = stampedRecordings(folder, gameName);
  if (newest) return newest.path;
  throw new RetickError(
    'file',
    `This folder has no ${fileStem(gameName)}-<time>${EXTENSION}. Name a file, or run "retick record".`,
    { path: folder },
  );
}

/** Keeps each of `spared`, whatever its stamp, and the newest `count` of the others. */
export function pruneRecordings(gameName: string, spared: string[], count: number): void {
  const others = stampedRecordings('.', gameName).filter(({ path }) => !spared.includes(path));
  for (const { path } of others.slice(count)) withFile('remove', path, () => rmSync(path));
}
