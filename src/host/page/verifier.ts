import { RetickError } from '../../format/errors.ts';
import type { Engine } from '../browsers/engines.ts';
import type { Target } from '../target.ts';
import type { Verifier } from '../verifier.ts';

export async function openPageVerifier(_target: Target, _engine: Engine): Promise<Verifier> {
  throw new RetickError('usage', 'Page games are not built yet.');
}
