import { RetickError } from '../../format/errors.ts';
import type { Bundle } from '../bundle.ts';
import type { RecordSession } from '../session.ts';

export async function recordInBrowser(_bundle: Bundle, _session: RecordSession): Promise<void> {
  throw new RetickError('usage', 'Recording in a browser is not built yet.');
}
