// `retick/vitest`: a folder of recordings as tests.
import { basename, resolve } from 'node:path';
import { afterAll, test } from 'vitest';
import type { RerunOptions } from '../../run/rerun.ts';
import { describeOutcome, type RerunOutcome } from '../../run/rerun-outcome.ts';
import { listRecordings } from '../files/list-recordings.ts';
import { portablePath } from '../files/paths.ts';
import { readRecording } from '../files/read.ts';
import { openRerunPool } from '../rerun/rerun-path.ts';
import type { Pool } from '../verify/pool/pool.ts';

/** For `testRecordings`. */
export type RecordingTestOptions = RerunOptions & {
  /** Milliseconds for each recording: 120,000 unless given. */
  timeout?: number;
};

/**
 * Makes a test of each recording in the folder, which passes if `retick rerun` would. `game` is what
 * the commands take, such as `.` for a Vite project. Both paths start from the working folder.
 */
export function testRecordings(
  game: string,
  folder: string,
  { timeout = 120_000, ...options }: RecordingTestOptions = {},
): void {
  let opening: Promise<Pool> | undefined;
  afterAll(async () => (await opening?.catch(() => undefined))?.close(), timeout);
  for (const file of listRecordings([folder])) {
    const run = async (): Promise<void> => {
      opening ??= openRerunPool(game, options);
      const outcome = await (await opening).rerun(readRecording(file));
      if (outcome.status !== 'passed') throw failure(outcome, game, file);
      for (const note of outcome.notes) console.warn(`retick: ${note}`);
    };
    test(portablePath(folder, file) || basename(file), { timeout }, run);
  }
}

/** Its stack is the game's line, which the runner then shows. */
function failure(outcome: RerunOutcome, game: string, file: string): Error {
  const { status, tick, at } = outcome;
  const lines = [
    `${status}${tick === undefined ? '' : ` at tick ${tick}`}`,
    ...describeOutcome({ ...outcome, at: undefined }),
  ];
  if (status === 'changed') lines.push(`To accept it: retick rerun ${game} ${file} --update`);
  const error = new Error(lines.join('\n'));
  error.stack = `Error: ${error.message}${at ? `\n    at ${resolve(at.file)}:${at.line}:1` : ''}`;
  return error;
}
