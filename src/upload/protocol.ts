// What a tab and the command that served it say to each other, for every kind of game.
import type { ErrorData } from '../format/error-data.ts';

/** The path under which retick serves its own files. */
export const OWN_PATH = '/__retick/';

/** The script that a page's frames and workers start with. They take all else from their page. */
export const JOINING_PATH = `${OWN_PATH}joining.js`;

export const ROUTES = {
  /**
   * A WebSocket that is open for as long as the tab is, with `?tab=` and an id. It carries one
   * recording at a time. Firefox may drop what a closing tab sends on it, so those messages are
   * also posted here as beacons, with `&index=` and their number from 0.
   */
  upload: `${OWN_PATH}upload`,
  /**
   * Takes an `ErrorData`, and answers with its `file:line`, or with nothing.
   * `?traced` is for a copy whose writes are traced.
   */
  locate: `${OWN_PATH}locate`,
  /** Takes a recording and `?name=`, so that links to it work for as long as the command runs. */
  lend: `${OWN_PATH}lend`,
  /** Takes a recording, and answers with what `retick diagnose` prints. */
  diagnose: `${OWN_PATH}diagnose`,
  /** Takes a recording and `?format=`, `from`, `to` and `fps`, and answers with the video. */
  video: `${OWN_PATH}video`,
  /**
   * Under a dev server: takes a recording and `?name=`, saves it as a test, and
   * answers with its path.
   */
  keep: `${OWN_PATH}keep`,
} as const;

/** How play ended. Without `thrownBy`, what was thrown came from a tick. */
export type Outcome = { result?: unknown; thrown?: ErrorData; thrownBy?: 'draw' | 'result' };

/** Sent as values of the recording format. */
export type TabMessage =
  | { type: 'begin'; takenOver: boolean }
  /** `result` is for the case that `end` never comes. */
  | { type: 'piece'; bytes: Uint8Array; result?: unknown }
  | { type: 'end'; outcome: Outcome }
  | { type: 'warning'; message: string }
  /** An uncaught error that the game lives through. */
  | { type: 'error'; tick: number; error: ErrorData };

/** Sent as JSON. Each recording is answered by one `saved` or one `failed`. */
export type CommandMessage =
  /** The tab finishes any recording, and then closes the connection. */
  | { type: 'stop' }
  /** The game's source has changed. With `failure`, it does not build. */
  | { type: 'edited'; failure?: string }
  | { type: 'saving'; file: string; id: string }
  | { type: 'saved' }
  | { type: 'failed'; message: string };
