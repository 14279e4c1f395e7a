import { RetickError } from '../format/errors.ts';
import type { Witness } from './recorder.ts';

export function evidenceWitness(): Witness {
  throw new RetickError('usage', '--evidence is not built yet.');
}
