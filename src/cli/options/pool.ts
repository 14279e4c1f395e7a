import { type Command, InvalidArgumentError, Option } from 'commander';
import { ENGINES, type Engine } from '../../node/browsers/engines.ts';
import type { GameDriver } from '../../node/driver/driver.ts';
import { checkReportPath } from '../../node/files/report-file.ts';
import type { Plan } from '../../node/verify/pool/pool.ts';
import { DEFAULT_LIMITS, type Limits } from '../../node/verify/pool/protocol.ts';
import { addGameOptions, type GameFlags } from './game.ts';
import { wholeNumber } from './values.ts';

export type PoolFlags = Limits & GameFlags & { engine?: Engine[]; jobs?: number };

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

export function oneEngine(text: string): Engine {
  const [engine, ...others] = engineList(text);
  if (others.length === 0) return engine;
  throw new InvalidArgumentError(`It must be one of ${ENGINES.join(', ')}.`);
}

export function aboveZero(unit: string): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (value > 0 && Number.isFinite(value)) return value;
    throw new InvalidArgumentError(`It must be a number of ${unit} above 0.`);
  };
}

export const seconds = aboveZero('seconds');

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

/** With the report's name left out, the next word would be overwritten, or a flag lost. */
export function junitPath(path: string): string {
  if (/^-|\.(retick|[cm]?[jt]sx?|lua|html?)$/i.test(path)) {
    throw new InvalidArgumentError('It names the report to write, such as report.xml.');
  }
  checkReportPath(path, 'junit');
  return path;
}
