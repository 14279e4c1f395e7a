import type { SourceLocation } from '../../format/source-location.ts';
import type { Destination } from '../files/recording-file.ts';
import type { Recorded } from '../scripts/record-headless.ts';

/** How a command serves a game to a person, and hears what comes of it. */
export type ServeOptions = {
  port?: number;
  /** Called once the page can be opened. */
  onListening(url: string): void | Promise<void>;
  /** A line for the person at the terminal. */
  say(message: string): void;
  /** Aborted by a signal such as Ctrl-C. */
  signal: AbortSignal;
  /** Where the recordings go that tabs send. */
  destination: Destination;
  /** Called for each file that is finished. */
  onRecorded(recorded: Recorded): void;
  /** Called for an uncaught error that the game lives through. */
  onGameError?(error: unknown, tick: number, at: SourceLocation | undefined): void;
};
