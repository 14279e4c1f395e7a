import type { Command } from 'commander';
import { RetickError } from '../../format/errors.ts';
import { readHeader } from '../../format/header.ts';
import type { Builds } from '../../node/archive/builds.ts';
import type { GameDriver } from '../../node/driver/driver.ts';
import { prefixFileName } from '../../node/files/formats.ts';
import { readRecording } from '../../node/files/read.ts';

type BuildsFlags = { builds?: string };

export function addBuildsOption(command: Command): Command {
  return command.option(
    '--builds <dir>',
    'use the build that each recording names, from "retick archive"',
  );
}

async function buildsIn(game: GameDriver, folder: string): Promise<Builds> {
  return new (await import('../../node/archive/builds.ts')).Builds(game, folder);
}

/** The build to use for one recording. */
export async function gameOfFile(
  game: GameDriver,
  file: string | undefined,
  { builds }: BuildsFlags,
): Promise<GameDriver> {
  if (builds === undefined) return game;
  if (file === undefined) {
    throw new RetickError('usage', 'With --builds, name the recording.', { argument: '--builds' });
  }
  const found = await buildsIn(game, builds);
  const header = readHeader(readRecording(file));
  return found.gameFor(header).catch((error) => Promise.reject(prefixFileName(file, error)));
}

/** The files of each build. `onMissing` is told of a file that has none. */
export async function filesByBuild(
  game: GameDriver,
  files: string[],
  { builds }: BuildsFlags,
  onMissing: (file: string, error: unknown) => void,
): Promise<Map<GameDriver, string[]>> {
  if (builds === undefined) return new Map([[game, files]]);
  const found = await buildsIn(game, builds);
  const groups = new Map<GameDriver, string[]>();
  for (const file of files) {
    try {
      const build = await found.gameFor(readHeader(readRecording(file)));
      if (!groups.get(build)?.push(file)) groups.set(build, [file]);
    } catch (error) {
      onMissing(file, error);
    }
  }
  return groups;
}
