import { type Command, Option } from 'commander';
import { ENGINES, type Engine } from '../../node/browsers/engines.ts';
import type { GameDriver } from '../../node/driver/driver.ts';
import type { Plan } from '../../node/verify/pool/pool.ts';
import { DEFAULT_LIMITS, type Limits, MAX_JOBS } from '../../node/verify/pool/protocol.ts';
import { addGameOptions, type GameFlags } from './game.ts';
import { engineList, seconds, wholeNumber } from './values.ts';

export type PoolFlags = Limits & GameFlags & { engine?: Engine[]; jobs?: number };

/** The flags of the commands that replay in a pool of processes. */
export function addPoolOptions(command: Command): Command {
  const { tickTimeout, maxMemory } = DEFAULT_LIMITS;
  const engines = `any of ${ENGINES.join(',')} (default: node, or chromium for a page)`;
  const memory = new Option('--max-memory <mb>', 'reject a file whose replay needs more memory');
  return addGameOptions(command)
    .option('--engine <list>', engines, engineList)
    .option('-j, --jobs <n>', 'files at a time (default: by the cores)', wholeNumber(1, MAX_JOBS))
    .option('--timeout <seconds>', 'reject a file that takes longer in all', seconds)
    .option('--tick-timeout <seconds>', 'reject a file if one tick hangs', seconds, tickTimeout)
    .addOption(memory.argParser(wholeNumber(128, 1_000_000)).default(maxMemory));
}

export function planOf(game: GameDriver, flags: PoolFlags): Plan {
  const { engine: engines = [game.defaultEngine], jobs, timeout, tickTimeout, maxMemory } = flags;
  return { game, engines, jobs, limits: { timeout, tickTimeout, maxMemory } };
}
