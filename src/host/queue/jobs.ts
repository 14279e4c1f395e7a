import { messageOf, RetickError } from '../../format/errors.ts';
import { checkGame, identityOf } from '../../run/game.ts';
import type { VerifyOptions } from '../../run/verify.ts';
import type { Engine } from '../browsers/engines.ts';
import type { Bundle } from '../bundle.ts';
import { loaderFor } from '../evaluate.ts';
import { pageName } from '../page/site.ts';
import type { Target } from '../target.ts';

/** A job holds data only. The game, `--watch` and the limits are always the worker's own. */
export type JobData = { recording: string; options: VerifyOptions };

/** Each game has its own queues, so that several games can share one Redis. */
export function queueName(gameName: string, engine: Engine): string {
  return `retick-${encodeURIComponent(gameName)}-${engine}`;
}

/** The name that the game's recordings carry, wherever this copy of it lies. */
export async function gameNameOf(target: Target, bundle: Bundle | undefined): Promise<string> {
  if (!bundle) return pageName(target);
  try {
    return identityOf(checkGame(await loaderFor(bundle)())).name;
  } catch (error) {
    throw new RetickError('usage', `${target.path} does not load: ${messageOf(error)}`);
  }
}
