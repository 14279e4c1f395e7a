import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { RetickError } from '../format/errors.ts';
import { withFile } from './file-errors.ts';

export const EXTENSION = '.retick';
const STAMPED = /^(.+)-(\d{8}-\d{6})Z(?:-(\d+))?\.retick$/;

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
export function stampedName(gameName: string, time: Date, attempt: number): string {
  const stamp = time.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `${fileStem(gameName)}-${stamp}Z${attempt > 1 ? `-${attempt}` : ''}${EXTENSION}`;
}

/** The recordings of this game that retick named itself, newest first. */
export function stampedRecordings(folder: string, gameName: string): string[] {
  return withFile('read', folder, () => readdirSync(folder))
    .flatMap((name) => {
      const [, stem, stamp, attempt = '1'] = STAMPED.exec(name) ?? [];
      return stem === fileStem(gameName) ? { name, order: stamp + attempt.padStart(9, '0') } : [];
    })
    .sort((a, b) => (a.order < b.order ? 1 : -1))
    .map(({ name }) => join(folder, name));
}

export function newestRecording(folder: string, gameName: string): string {
  const [newest] = stampedRecordings(folder, gameName);
  if (newest) return newest;
  throw new RetickError(
    'usage',
    `This folder has no ${fileStem(gameName)}-<time>${EXTENSION}. Name a file, or run "retick record".`,
  );
}

/** Keeps `kept`, whatever its stamp, and the newest others up to `count` in all. */
export function pruneRecordings(
  folder: string,
  gameName: string,
  kept: string,
  count: number,
): void {
  const others = stampedRecordings(folder, gameName).filter((path) => path !== kept);
  for (const path of others.slice(count - 1)) withFile('remove', path, () => rmSync(path));
}
