import type { Command } from 'commander';
import type { Engine } from '../../node/browsers/engines.ts';
import { openOlderBuild } from '../../node/games/open-game.ts';
import { addBuildsOption, gameOfFile } from '../options/builds.ts';
import { addGameOptions, GAME_HELP, type GameFlags, gameFor } from '../options/game.ts';
import { addReportOptions } from '../options/report.ts';
import { engineList, json } from '../options/values.ts';
import { type ReportFlags, reportDiagnosis, sayProgress } from '../output/diagnosis.ts';

type Flags = ReportFlags & GameFlags & { against?: string; local?: unknown; engine?: Engine[] };

const EXAMPLES = `
Examples:
  retick diagnose game.ts run.retick                          why does it not replay?
  retick diagnose game.ts alice.retick bob.retick             two players of one match
  retick diagnose game.ts run.retick --against old/game.ts    what did the change break?

It replays the file under varied conditions until two runs disagree, and then names the tick, the
field, the line that wrote it and the cause. A cause is proven if undoing it ends the desync.

Exit codes: 0 nothing found; 1 diverged, crashed or a finding; 2 could not run; 3 incomplete.`;

export function addDiagnose(program: Command): void {
  const command = program
    .command('diagnose')
    .description('find the tick, the field, the line and the cause of a desync')
    .argument('<game>', GAME_HELP)
    .argument('<file>', 'a recording')
    .argument('[other]', "another player's recording of the same match")
    .option('--against <game>', 'an older build to compare with')
    .option('--local <json>', 'ctx.local for the plain replay (default: {})', json)
    .option(
      '--engine <list>',
      'browsers to try too, or node for none (default: all, as a last resort)',
      engineList,
    );
  addReportOptions(addBuildsOption(addGameOptions(command)))
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(
  path: string,
  file: string,
  otherFile: string | undefined,
  flags: Flags,
): Promise<void> {
  const game = await gameOfFile(await gameFor('diagnose', path, flags, ['local']), file, flags);
  const { against, local, engine: engines, tickTimeout } = flags;
  const older = against === undefined ? undefined : await openOlderBuild(game, against);
  const { diagnoseFiles } = await import('../../node/diagnose/diagnose-files.ts');
  const request = { game, file, otherFile, older, local, engines, tickTimeout, say: sayProgress };
  await reportDiagnosis(() => diagnoseFiles(request), flags);
}
