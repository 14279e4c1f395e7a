import { messageOf } from '../../format/errors.ts';
import type { RerunOptions } from '../../run/rerun.ts';
import { failedOutcome, type RerunOutcome } from '../../run/rerun-outcome.ts';
import { openGame } from '../games/open-game.ts';
import { Pool } from '../verify/pool/pool.ts';
import { DEFAULT_LIMITS } from '../verify/pool/protocol.ts';

/** A process that reruns one file at a time, within the commands' usual limits. */
export async function openRerunPool(path: string, options: RerunOptions): Promise<Pool> {
  const game = await openGame(path, options);
  const engine = options.engine ?? game.defaultEngine;
  return new Pool({ game, jobs: 1, limits: DEFAULT_LIMITS }, engine);
}

export async function rerunPath(
  path: string,
  bytes: Uint8Array,
  options: RerunOptions,
): Promise<RerunOutcome> {
  let pool: Pool | undefined;
  try {
    pool = await openRerunPool(path, options);
    return await pool.rerun(bytes);
  } catch (error) {
    return failedOutcome(messageOf(error));
  } finally {
    await pool?.close();
  }
}
