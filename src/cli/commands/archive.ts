import type { Command } from 'commander';
import { archiveGame } from '../../node/archive/archive.ts';
import { DEFAULT_BUILDS } from '../../node/files/build-store.ts';
import { printablePath } from '../../node/files/paths.ts';
import { addGameOptions, GAME_HELP, type GameFlags, gameFor } from '../options/game.ts';
import { count, print, printJson, say } from '../output/print.ts';

type Flags = GameFlags & { builds: string; include?: string[]; json?: boolean };

const EXAMPLES = `
Examples:
  retick archive game.ts                                  each time that you ship a build
  retick verify game.ts crashes/ --builds .retick/builds  each file on the build that made it

Builds share the files that have not changed between them.`;

export function addArchive(program: Command): void {
  const command = program
    .command('archive')
    .description('keep this build, so that its recordings still replay after edits')
    .argument('<game>', GAME_HELP)
    .option('--builds <dir>', 'where builds are kept', DEFAULT_BUILDS)
    .option(
      '--include <paths...>',
      'module games: more files or folders that the game loads as it runs',
    );
  addGameOptions(command)
    .option('--json', 'print {build, folder, files, addedBytes}')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  const archived = await archiveGame(
    await gameFor('archive', path, flags),
    flags.builds,
    flags.include ?? [],
    say,
  );
  if (flags.json) return printJson(archived);
  const { build, folder, files, addedBytes } = archived;
  print(
    `Archived build ${build} in ${printablePath(folder)}: ${count(files, 'file')}, ${count(addedBytes, 'new byte')}`,
  );
}
