import { RetickError } from '../../format/errors.ts';
import type { Bundle } from '../bundle.ts';
import type { Verifier } from '../verifier.ts';
import type { BrowserEngine } from './engines.ts';

export async function openBrowserVerifier(
  _bundle: Bundle,
  _engine: BrowserEngine,
): Promise<Verifier> {
  throw new RetickError('usage', 'Verifying in a browser is not built yet.');
}
