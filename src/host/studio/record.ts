import type { Bundle } from '../bundle.ts';
import type { RecordSession } from '../session.ts';
import { serveGame } from './serve-game.ts';

/** Each page that is opened starts a game, and plays it back once it is stopped. */
export function recordInBrowser(bundle: Bundle, session: RecordSession): Promise<void> {
  const { options, evidence } = session;
  session.say('The game starts when its page opens. Close the tab, or press Ctrl+C, to end.');
  return serveGame(bundle, session, { record: { options, evidence } });
}
