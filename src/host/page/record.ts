import { RetickError } from '../../format/errors.ts';
import type { RecordSession } from '../session.ts';
import type { Target } from '../target.ts';

export async function recordPage(_target: Target, _session: RecordSession): Promise<void> {
  throw new RetickError('usage', 'Page games are not built yet.');
}
