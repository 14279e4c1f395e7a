// The part of `record` that runs the game in Node.

import { statSync } from 'node:fs';
import { isRetickError, RetickError } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { formatLocation, type SourceLocation } from '../../format/source-location.ts';
import { loaderFor } from '../../node/build/load-bundle.ts';
import { bundleOf, type GameDriver } from '../../node/driver/driver.ts';
import { folderSaves } from '../../node/files/folder-saves.ts';
import { readRecording } from '../../node/files/read.ts';
import { type Destination, RecordingFile } from '../../node/files/recording-file.ts';
import { openScript } from '../../node/scripts/open-script.ts';
import { recordHeadless } from '../../node/scripts/record-headless.ts';
import type { Script } from '../../node/scripts/script.ts';
import { listenToSupervisor } from '../../node/scripts/supervision/supervised.ts';
import { evidenceObserver } from '../../run/evidence.ts';
import { BUILD } from '../../run/game.ts';
import { interruption } from '../options/interruption.ts';
import { type RecordFlags, startOptionsOf } from '../options/recording.ts';
import { describeError, Exit, noteExit, say } from '../output/print.ts';
import { reportRecorded } from '../output/recorded.ts';

export async function runHeadless(
  game: GameDriver,
  flags: RecordFlags,
  destination: Destination,
): Promise<void> {
  const supervision = listenToSupervisor();
  const script: Script =
    flags.script === undefined ? { events: [], ticks: 0 } : openScript(flags.script);
  const ticks = flags.ticks ?? script.ticks;
  for (const note of script.notes ?? []) say(note);
  if (script.ticks > ticks) {
    say(`The script goes on to tick ${script.ticks}; its rest is left out.`);
  }

  const loader = loaderFor(await bundleOf(game));
  const { locate } = loader[BUILD];
  // A browser would only log it, and so does verify.
  process.on('unhandledRejection', (error) => {
    say(`Uncaught, outside any tick: ${describeError(error, locate?.(error))}`);
  });
  const options = {
    ...startOptionsOf(flags),
    seed: flags.seed ?? script.seed,
    startTime: flags.startTime ?? script.startTime,
    host: { zone: script.zone, ...(flags.saves && folderSaves(flags.saves)) },
  };
  const observer = flags.evidence ? evidenceObserver() : undefined;
  const signal = AbortSignal.any([interruption(), supervision.signal]);
  const play = { script, ticks, drawEvery: flags.drawEvery, observer, signal };
  const file = new RecordingFile(destination);
  try {
    const recorded = await Promise.race([
      recordHeadless(loader, options, file, play),
      supervision.unwound,
    ]);
    if (recorded instanceof Error) return finishUnwound(file, locate?.(recorded), flags);
    reportRecorded({ ...recorded, at: locate?.(recorded.thrown) }, flags);
  } catch (error) {
    if (isRetickError(error)) throw error;
    throw new RetickError('game-failed', describeError(error, locate?.(error)));
  }
}

/** The file ends with the last tick that did return. */
function finishUnwound(
  file: RecordingFile,
  at: SourceLocation | undefined,
  flags: RecordFlags,
): void {
  say(`The game did not return, and was stopped.${at ? `\n  at ${formatLocation(at)}` : ''}`);
  const path = file.finish();
  noteExit(path === undefined ? Exit.couldNotRun : Exit.found);
  if (path === undefined) return;
  // A pipe cannot be read back.
  if (!statSync(path).isFile()) return;
  const { lastTick } = new RecordingReader(readRecording(path));
  reportRecorded({ file: path, ticks: Math.max(0, lastTick) }, flags);
}
