// What the command tells a module game's page.
import type { Build } from '../../run/game.ts';
import type { VerifyOptions } from '../../run/playback.ts';
import type { StartOptions } from '../../run/record.ts';
import { OWN_PATH } from '../../upload/protocol.ts';
import type { NamedRecording } from '../setup.ts';

/** The name that the game's code has in a stack. */
export const GAME_SCRIPT = 'retick-game.js';

/** A copy of it in which no debugger stops. The traced one hands each write to a hook. */
export const UNSEEN_SCRIPTS = { plain: 'retick-unseen.js', traced: 'retick-traced.js' };

export type BuildFields = Pick<Build, 'files' | 'lowered'> & { entry: string };

export type ModuleSetup = {
  /** Only an exported page has `code`. Any other loads it as a script, or Safari would name no line. */
  game: BuildFields & { code?: string };
  /** With one, the page opens as a player. With none, it starts a game. */
  recording?: NamedRecording;
  /** Set for a game with a `debugger` statement, which must stop only in the run that is shown. */
  isDebugged?: boolean;
  /** `ctx.local` for playback, in place of the recorder's. */
  local?: unknown;
  /** Present under `retick record`. */
  record?: { options: StartOptions; evidence: boolean };
  /** Present in an exported page, which has no server: the game's files by their paths. */
  assets?: [path: string, type: string, bytes: Uint8Array][];
};

/** A script that the command serves sets this global to the game. */
export const GAME_GLOBAL = '__retickBundle';
export const HEADLESS_ROUTES = { job: `${OWN_PATH}job`, recording: `${OWN_PATH}recording` };
export type HeadlessJob = { game: BuildFields; options: VerifyOptions };
