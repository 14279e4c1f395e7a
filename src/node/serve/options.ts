import type { RecordOptions } from '../../run/record.ts';
import { digestText } from '../../state/digest.ts';
import type { Destination } from '../files/recording-file.ts';
import type { Recorded } from '../scripts/record-headless.ts';

/** A served page that a person uses, as the command line sees it. */
export type Session = {
  port?: number;
  /** Called once the page can be opened. */
  onListening(url: string): void | Promise<void>;
  /** A line for the person at the terminal. */
  say(message: string): void;
  /** Aborted by SIGINT or SIGTERM. */
  signal: AbortSignal;
};

export type RecordSession = Session & {
  options: Pick<RecordOptions, 'seed' | 'startTime' | 'params' | 'local' | 'checkEvery'>;
  evidence: boolean;
  destination: Destination;
  /** Called for each file that is finished. */
  onRecorded(recorded: Recorded): void;
};

/** The same port for the same game, so that it finds its localStorage again. */
export function preferredPort(gamePath: string): number {
  return 7200 + (digestText(gamePath)[0] % 700);
}
