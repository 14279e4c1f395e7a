import { RetickError } from '../../format/errors.ts';
import type { Session } from '../session.ts';
import type { Target } from '../target.ts';

/** With no `file`, it plays the newest recording of the game in the working folder. */
export async function playPage(
  _target: Target,
  _file: string | undefined,
  _session: Session,
): Promise<void> {
  throw new RetickError('usage', 'Page games are not built yet.');
}
