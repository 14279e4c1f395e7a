import type { VerifyOptions } from '../../../run/playback.ts';
import type { Verdict } from '../../../run/verdict.ts';
import type { Engine } from '../../browsers/engines.ts';
import type { GameDriver } from '../../driver/driver.ts';

/** A job holds data only. The game, `--watch` and the limits are always the worker's own. */
export type JobData = { recording: string; options: VerifyOptions };
export type JobResult = { verdict: Verdict; build?: string };

export type GameCopy = Awaited<ReturnType<GameDriver['identify']>>;

/** Each game has its own queues, so that several games can share one Redis. */
export function queueName({ name }: GameCopy, engine: Engine): string {
  return `retick-${encodeURIComponent(name)}-${engine}`;
}
