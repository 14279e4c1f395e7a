import { messageOf } from '../format/errors.ts';
import { RecordingReader } from '../format/recording-reader.ts';
import type { GameSource } from './game.ts';
import { failedOutcome, type RerunOutcome } from './rerun-outcome.ts';
import { localReplayer, type Replayer, type RerunControl } from './session.ts';

/** For a game that is given by its path. */
export type RerunOptions = {
  /** For a page: the expression whose value is compared. */
  watch?: string;
  /** For a page: the site's root, if it lies above the HTML file. */
  root?: string;
  /** For a page: `chromium` unless given. */
  engine?: 'chromium' | 'firefox' | 'webkit';
};

/** The package's Node entry puts the commands' own means here. */
export const byPath = {
  rerun: async (_path: string, _bytes: Uint8Array, _options: RerunOptions): Promise<RerunOutcome> =>
    failedOutcome('Only Node can open a game by its path. Pass the game itself.'),
};

/**
 * Plays a recording's input on today's code, and says what came out otherwise. Whatever the file
 * holds, this gives an outcome. In Node, `game` may also be a path, as the commands take it.
 */
export function rerun(
  game: GameSource | string,
  bytes: Uint8Array,
  options: RerunOptions = {},
): Promise<RerunOutcome> {
  return typeof game === 'string'
    ? byPath.rerun(game, bytes, options)
    : rerunWith(localReplayer(game), bytes);
}

export async function rerunWith(
  replayer: Replayer,
  bytes: Uint8Array,
  control?: RerunControl,
): Promise<RerunOutcome> {
  try {
    return await replayer.rerun(new RecordingReader(bytes), control);
  } catch (error) {
    return failedOutcome(messageOf(error), replayer.locate(error));
  }
}
