import { basename } from 'node:path';
import { messageOf, RetickError } from '../../format/errors.ts';
import { FileReader } from '../../format/file-reader.ts';
import { checkGame, type Game, identityOf } from '../../run/game.ts';
import { compareBuilds, describeChanges } from '../../run/policy.ts';
import type { Bundle } from '../build/bundle.ts';
import { loaderFor } from '../build/load-bundle.ts';
import { readInput } from '../files/read.ts';
import { newestRecording } from '../files/recording-names.ts';

type Opened = {
  path: string;
  recording: { name: string; bytes: Uint8Array };
  /** Undefined if its module code needs a browser. The page then makes the same checks. */
  game: Game | undefined;
};

/** Reads a recording, the game's newest unless one is named, and refuses one that cannot play. */
export async function openRecording(
  bundle: Bundle,
  file: string | undefined,
  say: (message: string) => void,
): Promise<Opened> {
  const game = await loaderFor(bundle)().then(checkGame, (error): undefined => {
    if (file !== undefined) return;
    const why = `The game does not load outside a browser (${messageOf(error)})`;
    throw new RetickError('usage', `${why}, so its name is unknown. Name the recording.`);
  });
  const path = file ?? newestRecording('.', identityOf(game as Game).name);
  const bytes = readInput(path);
  try {
    const { header, complete, lastTick } = new FileReader(bytes);
    if (header.kind !== 'module') {
      throw new RetickError('usage', 'This is a recording of a web page, not of a module game.');
    }
    const changes = game ? compareBuilds(header, { ...bundle, ...identityOf(game) }) : [];
    if (changes.length > 0) {
      say(`Warning: the build differs from that of ${path}: ${describeChanges(changes)}.`);
    }
    if (!complete) {
      say(`Warning: ${path} was cut short. It plays up to tick ${Math.max(0, lastTick)}.`);
    }
  } catch (error) {
    throw new RetickError('usage', `Cannot play ${path}. ${messageOf(error)}`);
  }
  return { path, recording: { name: basename(path), bytes }, game };
}
