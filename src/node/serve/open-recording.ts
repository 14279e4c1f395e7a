import { basename, join } from 'node:path';
import { isRetickError, reworded } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import type { NamedRecording } from '../../player/setup.ts';
import { checkKind, describeChanges } from '../../run/policy.ts';
import type { GameDriver } from '../driver/driver.ts';
import { printablePath } from '../files/paths.ts';
import { readRecording } from '../files/read.ts';
import { DEV_RECORDINGS, newestRecording } from '../files/recording-names.ts';

/** Reads a recording, the game's newest unless one is named, and refuses one that cannot play. */
export async function openRecording(
  game: GameDriver,
  file: string | undefined,
  say: (message: string) => void,
): Promise<NamedRecording & { path: string }> {
  const folders = ['.', join(game.spec.path, DEV_RECORDINGS)];
  const path = file ?? newestRecording(folders, await nameOf(game), game.spec.path);
  const shown = printablePath(path);
  const bytes = readRecording(path);
  // A game that does not build is no fault of the file's.
  await game.build();
  try {
    const { header, complete, lastTick } = new RecordingReader(bytes);
    checkKind(header, game.spec.kind);
    const changes = await game.changesSince(header);
    if (changes.length > 0) {
      say(`Warning: the build differs from that of ${shown}: ${describeChanges(changes)}.`);
    }
    if (!complete) {
      say(`Warning: ${shown} was cut short. It plays up to tick ${Math.max(0, lastTick)}.`);
    }
  } catch (error) {
    throw reworded(error, (message) => `Cannot play ${shown}. ${message}`);
  }
  return { path, name: basename(path), bytes };
}

async function nameOf(game: GameDriver): Promise<string> {
  try {
    return (await game.identify()).name;
  } catch (error) {
    if (!isRetickError(error) || error.code !== 'game-failed') throw error;
    throw reworded(error, (message) => `${message}\nSo its name is unknown. Name the recording.`);
  }
}
