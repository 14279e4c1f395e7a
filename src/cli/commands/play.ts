import type { Command } from 'commander';
import { playInBrowser } from '../../node/serve/game-server.ts';
import { addBuildsOption, gameOfFile } from '../options/builds.ts';
import {
  addGameOptions,
  GAME_HELP,
  type GameFlags,
  gameFor,
  NEWEST_FILE_HELP,
} from '../options/game.ts';
import { addServingOptions, type ServingFlags, serveOptionsOf } from '../options/serving.ts';
import { json } from '../options/values.ts';

type Flags = ServingFlags & GameFlags & { local?: unknown };

const EXAMPLES = `
Examples:
  retick play game.ts              the newest that "retick record" named, in this folder
  retick play game.ts best.retick

In the player, ? lists the keys. It keeps serving until Ctrl+C.`;

export function addPlay(program: Command): void {
  const command = program
    .command('play')
    .description('watch a recording in the browser: seek, step, look at the state, take over')
    .argument('<game>', GAME_HELP)
    .argument('[file]', NEWEST_FILE_HELP)
    .option(
      '--local <json>',
      "ctx.local, to watch as someone else (default: the recorder's)",
      json,
    );
  addBuildsOption(addGameOptions(addServingOptions(command)))
    .option('--json', 'print { url }, and { file, ticks, result } for each take-over')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(path: string, file: string | undefined, flags: Flags): Promise<void> {
  const game = await gameOfFile(await gameFor('play', path, flags), file, flags);
  await playInBrowser(game, file, { ...serveOptionsOf(flags), local: flags.local });
}
