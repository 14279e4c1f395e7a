import type { RecordOptions } from '../../run/record.ts';

/** Hidden names are never served from a game's folder, so these cannot clash with its files. */
export const ROUTES = {
  /** An event stream that is open for as long as the page is. A message on it means "stop". */
  presence: '/.retick/presence',
  /** Takes a `Delivery`, and answers with a `Receipt`. */
  pieces: '/.retick/pieces',
  /** Takes a `Thrown`, and answers with its `file:line`, or with nothing. */
  locate: '/.retick/locate',
} as const;

/** The name that the game's code has in a stack. */
export const GAME_SCRIPT = 'retick-game.js';
export const SETUP_ID = 'retick-setup';

/** What a page is told. It stands in the page as base64 of the recording format's values. */
export type Setup = {
  game: { code: string; entry: string; files: Record<string, string>; lowered: boolean };
  /** With one, the page opens as a player. With none, it starts a game. */
  recording?: { name: string; bytes: Uint8Array };
  /** `ctx.local` for playback, in place of the recorder's. */
  local?: unknown;
  /** Present under `retick record`. */
  record?: {
    options: Pick<RecordOptions, 'seed' | 'startTime' | 'params' | 'local' | 'checkEvery'>;
    evidence: boolean;
  };
  /** Present in an exported page, which has no server: the game's files by their paths. */
  assets?: [path: string, type: string, bytes: Uint8Array][];
};

export type Thrown = { name: string; message: string; stack: string; place?: unknown };

export type Outcome = { result?: unknown; thrown?: Thrown; thrownBy?: 'draw' | 'result' };

/** A stretch of a recording. It may overlap what was sent before, but leaves no gap. */
export type Delivery = {
  page: string;
  /** Tells this page's recordings apart. */
  id: string;
  takenOver: boolean;
  offset: number;
  bytes: Uint8Array;
  /** Comes with the last bytes. */
  outcome?: Outcome;
};

export type Receipt = { file: string };
