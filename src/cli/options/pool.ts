import { type Command, InvalidArgumentError, Option } from 'commander';
import { defaultEngine, ENGINES, type Engine } from '../../node/browsers/engines.ts';
import { targetOf } from '../../node/games/open-game.ts';
import type { Plan } from '../../node/verify/pool/pool.ts';
import { DEFAULT_LIMITS, type Limits } from '../../node/verify/pool/protocol.ts';
import { addPageOptions, wholeNumber } from './values.ts';

export type PoolFlags = Limits & {
  engine?: Engine[];
  jobs?: number;
  root?: string;
  watch?: string;
};

const MAX_JOBS = 1024;

/** Comma-separated words, added to those of an earlier use of the flag. */
export function wordList(text: string, earlier: string[] = []): string[] {
  const words = text.split(',').map((word) => word.trim());
  return [...new Set([...earlier, ...words.filter(Boolean)])];
}

export function engineList(text: string, earlier?: Engine[]): Engine[] {
  const names = wordList(text.toLowerCase(), earlier);
  if (names.length > 0 && names.every((name) => ENGINES.includes(name as Engine))) {
    return names as Engine[];
  }
  throw new InvalidArgumentError(`It must be a list of ${ENGINES.join(', ')}.`);
}

export function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError('It must be a number of seconds above 0.');
}

/** The flags of both commands that replay in a pool of processes. */
export function addPoolOptions(command: Command): Command {
  const { tickTimeout, maxMemory } = DEFAULT_LIMITS;
  const engines = `any of ${ENGINES.join(',')} (default: node, or chromium for a page)`;
  const memory = new Option('--max-memory <mb>', 'reject a file whose replay needs more memory');
  return addPageOptions(command)
    .option('--engine <list>', engines, engineList)
    .option('-j, --jobs <n>', 'files at a time (default: by the cores)', wholeNumber(1, MAX_JOBS))
    .option('--timeout <seconds>', 'reject a file that takes longer in all', seconds)
    .option('--tick-timeout <seconds>', 'reject a file if one tick hangs', seconds, tickTimeout)
    .addOption(memory.argParser(wholeNumber(128, 1_000_000)).default(maxMemory));
}

export function planOf(game: string, flags: PoolFlags): Plan {
  const { engine, jobs, timeout, tickTimeout, maxMemory } = flags;
  const target = targetOf(game, flags);
  const engines = engine ?? [defaultEngine(target)];
  return { target, engines, jobs, limits: { timeout, tickTimeout, maxMemory } };
}
