import type { Command } from 'commander';
import { RetickError } from '../../format/errors.ts';
import {
  FEATURES,
  type Feature,
  type GameDriver,
  type GameSpec,
} from '../../node/driver/driver.ts';
import { openGame } from '../../node/games/open-game.ts';
import { say } from '../output/print.ts';
import { flagWords, shellWord } from '../output/shell-word.ts';

export const GAME_HELP = 'a .ts, .js, .mjs or .lua module, or an .html file or a folder';
export const NEWEST_FILE_HELP = "a recording (default: the game's newest time-stamped one, here)";

export type GameFlags = Pick<GameSpec, 'root' | 'watch' | 'builds'>;

const INSTEAD: Partial<Record<Feature, string>> = {
  check: 'Record the page, and run "retick verify --repeat 5" on the file.',
};

export function addGameOptions(command: Command): Command {
  return command
    .option('--root <dir>', "page games: the site's root, if it lies above the HTML file")
    .option('--watch <expr>', 'page games: an expression whose value is checked on every tick');
}

/**
 * Opens the game for a command, and refuses the command or a flag if this kind of game lacks it.
 * A flag among `ignorable` gets a warning instead, and is taken out of `flags`.
 */
export async function gameFor(
  command: string,
  path: string,
  flags: Partial<Record<Feature, unknown>> & GameFlags,
  ignorable: Feature[] = [],
): Promise<GameDriver> {
  const game = await openGame(path, flags);
  for (const feature of Object.keys(FEATURES) as Feature[]) {
    const isUsed = feature === command || flags[feature] !== undefined;
    if (!isUsed || game.supports.has(feature)) continue;
    const flag = `--${feature.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`)}`;
    const name = feature === command ? command : flag;
    const problem = `${name} is for ${FEATURES[feature]}, and this is a ${game.spec.kind}`;
    if (!ignorable.includes(feature)) {
      const message = `${problem}. ${INSTEAD[feature] ?? ''}`.trimEnd();
      throw new RetickError('unsupported', message, { feature: name });
    }
    say(`Warning: ${problem}, so it is ignored.`);
    flags[feature] = undefined;
  }
  return game;
}

/** A command for this game and file, as it can be pasted into a shell. */
export function commandLine(
  command: string,
  { path, root, watch, builds }: GameSpec,
  file: string,
  { engine, local }: { engine?: string; local?: string } = {},
): string {
  const asPath = (name: string): string => (name.startsWith('-') ? `./${name}` : name);
  const flags = flagWords({ engine, root, watch, builds, local });
  return ['retick', command, asPath(path), asPath(file), ...flags].map(shellWord).join(' ');
}
