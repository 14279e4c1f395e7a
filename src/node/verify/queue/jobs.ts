import { messageOf, RetickError } from '../../../format/errors.ts';
import { checkGame, identityOf } from '../../../run/game.ts';
import type { Verdict } from '../../../run/verdict.ts';
import type { VerifyOptions } from '../../../run/verify.ts';
import type { Engine } from '../../browsers/engines.ts';
import type { Bundle } from '../../build/bundle.ts';
import { loaderFor } from '../../build/load-bundle.ts';
import { fingerprint } from '../../files/fingerprints.ts';
import type { Target } from '../../games/open-game.ts';

/** A job holds data only. The game, `--watch` and the limits are always the worker's own. */
export type JobData = { recording: string; options: VerifyOptions };
export type JobResult = { verdict: Verdict; build?: string };

/** The name that a game's recordings carry, and for a module, one fingerprint of all its files. */
export type GameCopy = { name: string; build?: string };

/** Each game has its own queues, so that several games can share one Redis. */
export function queueName({ name }: GameCopy, engine: Engine): string {
  return `retick-${encodeURIComponent(name)}-${engine}`;
}

export async function copyOf(target: Target, bundle: Bundle | undefined): Promise<GameCopy> {
  if (!bundle) return { name: (await import('../../games/page/site.ts')).pageName(target) };
  try {
    const { name } = identityOf(checkGame(await loaderFor(bundle)()));
    return { name, build: fingerprint(Buffer.from(JSON.stringify(bundle.files))) };
  } catch (error) {
    throw new RetickError('usage', `${target.path} does not load: ${messageOf(error)}`);
  }
}
