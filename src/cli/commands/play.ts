import type { Command } from 'commander';
import { RetickError } from '../../format/errors.ts';
import { type Target, targetOf } from '../../node/games/open-game.ts';
import type { Recorded } from '../../node/scripts/record-headless.ts';
import { addServingOptions, type ServingFlags, sessionOf } from '../options/serving.ts';
import { addPageOptions, GAME_HELP, json } from '../options/values.ts';
import { reportRecorded } from '../output/recorded.ts';

type Flags = ServingFlags & Pick<Target, 'root' | 'watch'> & { local?: unknown };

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
    .argument('[file]', "a recording (default: the game's newest time-stamped one, here)")
    .option(
      '--local <json>',
      "ctx.local, to watch as someone else (default: the recorder's)",
      json,
    );
  addPageOptions(addServingOptions(command))
    .option('--json', 'print { url }, and { file, ticks, result } for each take-over')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(game: string, file: string | undefined, flags: Flags): Promise<void> {
  const target = targetOf(game, flags);
  if (target.kind === 'page' && flags.local !== undefined) {
    throw new RetickError('usage', '--local is for module games, and this is a page.');
  }
  const session = sessionOf(flags);
  if (target.kind === 'page') {
    return (await import('../../node/games/page/play.ts')).playPage(target, file, session);
  }
  const { bundleGame } = await import('../../node/build/bundle.ts');
  const { playInBrowser } = await import('../../node/serve/serve-game.ts');
  const onRecorded = (recorded: Recorded): void => reportRecorded(recorded, flags);
  const bundle = await bundleGame(target.path);
  await playInBrowser(bundle, file, { ...session, local: flags.local, onRecorded });
}
