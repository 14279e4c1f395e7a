import type { Bundle } from '../bundle.ts';
import type { RecordSession, Session } from '../session.ts';
import { openRecording } from './open-recording.ts';
import { serveGame } from './serve-game.ts';

export type PlaySession = Session & Pick<RecordSession, 'onRecorded'> & { local?: unknown };

/** Serves the player until it is interrupted. A take-over is saved under a time-stamped name. */
export async function playInBrowser(
  bundle: Bundle,
  file: string | undefined,
  session: PlaySession,
): Promise<void> {
  const { path, recording } = await openRecording(bundle, file, session.say);
  session.say(`Playing ${path}. Press Ctrl+C to end.`);
  await serveGame(bundle, { ...session, destination: {} }, { recording, local: session.local });
}
