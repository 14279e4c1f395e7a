import type { Command } from 'commander';
import { printable } from '../../format/text.ts';
import { type ExportOptions, exportPage } from '../../node/games/module/export.ts';
import { gameFor } from '../options/game.ts';
import { json } from '../options/values.ts';
import { print, printJson, say, shownName } from '../output/print.ts';

const EXAMPLES = `
Examples:
  retick export game.ts best.retick -o best.html
  retick export game.ts best.retick --include sprites/

The page holds the game's code, its sounds and each file that a string in the code names.`;

export function addExport(program: Command): void {
  program
    .command('export')
    .description('put a game and a recording into one HTML file that plays offline')
    .argument('<game>', 'a .ts, .js, .mjs or .lua module')
    .argument('[file]', "a recording (default: the game's newest time-stamped one, here)")
    .option('-o, --output <file>', "where to write (default: the recording's name, with .html)")
    .option('--force', 'replace the file if it exists')
    .option('--include <paths...>', 'more files or folders that the game loads as it runs')
    .option('--local <json>', "ctx.local, to watch as someone else (default: the recorder's)", json)
    .option('--json', 'print { file, bytes, assets }')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(
  path: string,
  file: string | undefined,
  flags: ExportOptions & { json?: boolean },
): Promise<void> {
  const exported = await exportPage(await gameFor('export', path, {}), file, flags, say);
  if (flags.json) return printJson(exported);
  const { assets, bytes } = exported;
  const held = assets.length > 0 ? `, with ${printable(assets.join(', '), 2000)}` : '';
  print(
    `Exported ${shownName(exported.file)}: ${Math.ceil(bytes / 1000).toLocaleString('en-US')} KB${held}`,
  );
}
