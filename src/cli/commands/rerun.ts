import { type Command, Option } from 'commander';
import { messageOf, RetickError } from '../../format/errors.ts';
import type { GameDriver } from '../../node/driver/driver.ts';
import { filesToSpare } from '../../node/driver/game-files.ts';
import { checkDestination } from '../../node/files/destination.ts';
import { listRecordings } from '../../node/files/list-recordings.ts';
import { printablePath } from '../../node/files/paths.ts';
import { type FileOutcome, rerunFiles } from '../../node/rerun/rerun-files.ts';
import { JUnitReport } from '../../node/verify/junit.ts';
import { describeOutcome, failedOutcome } from '../../run/rerun-outcome.ts';
import { addBuildsOption, filesByBuild } from '../options/builds.ts';
import { commandLine, GAME_HELP, gameFor } from '../options/game.ts';
import { interruption } from '../options/interruption.ts';
import { addPoolOptions, type PoolFlags, planOf } from '../options/pool.ts';
import { junitPath } from '../options/report.ts';
import { count, Exit, noteExit, print, printJson, say } from '../output/print.ts';
import { Progress } from '../output/progress.ts';
import { describeRun } from '../output/verdict.ts';

type Flags = PoolFlags & {
  output?: string;
  force?: boolean;
  update?: boolean;
  junit?: string;
  json?: boolean;
};

const EXAMPLES = `
Examples:
  retick rerun . crash.retick                 is the crash fixed?
  retick rerun game.ts tests/ --junit r.xml   recordings as regression tests
  retick rerun game.ts tests/ --update        accept what has changed

"verify" asks whether this is the same game. "rerun" asks what today's code does with that play:
it compares the result, the watched value and each assert, and nothing else.

Exit codes: 0 all passed, or were updated; 1 changed or crashed; 2 could not run.`;

export function addRerun(program: Command): void {
  const update = new Option(
    '--update',
    'replace each file that runs to its end by its new recording',
  );
  const command = program
    .command('rerun')
    .description("play recorded input on today's code, and say what came out otherwise")
    .argument('<game>', GAME_HELP)
    .argument('<files...>', 'recordings, or folders of them')
    .option(
      '-o, --output <file>',
      "write the play as a new recording, which verifies on today's code",
    )
    .option('--force', 'let --output replace a file')
    .addOption(update.conflicts('output'));
  addBuildsOption(addPoolOptions(command))
    .option('--junit <file>', 'also write a JUnit XML report', junitPath)
    .option('--json', 'print one outcome a line, with its file')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(path: string, paths: string[], flags: Flags): Promise<void> {
  const game = await gameFor('rerun', path, flags);
  const plan = planOf(game, flags);
  const files = listRecordings(paths);
  const { output, update, junit } = flags;
  if (plan.engines.length > 1) {
    throw new RetickError('usage', 'rerun takes one engine.', { argument: '--engine' });
  }
  if (output !== undefined && files.length > 1) {
    throw new RetickError('usage', '--output takes one recording. For several, use --update.', {
      argument: '--output',
    });
  }
  checkDestination(flags, [path, ...files, ...(await filesToSpare(game, output))]);
  const report = new JUnitReport('rerun');
  if (junit) report.writePlaceholder(junit);
  const progress = new Progress(files.length);
  const statuses = new Map<string, number>();
  let done = 0;
  const onOutcome = (outcome: FileOutcome, seconds: number): void => {
    const lines = describeRun(outcome.file, outcome, [
      ...describeOutcome(outcome),
      lastLine(outcome, game, flags),
    ]);
    const message = outcome.message ?? outcome.changes[0]?.message;
    report.add({ ...outcome, message }, seconds, lines);
    noteExit(exitFor(outcome, update));
    statuses.set(outcome.status, (statuses.get(outcome.status) ?? 0) + 1);
    done++;
    progress.advance();
    progress.clear();
    if (flags.json) printJson(outcome);
    else print(lines.join('\n'));
  };
  const onMissing = (file: string, error: unknown): void =>
    onOutcome({ file, ...failedOutcome(messageOf(error)), engine: plan.engines[0] }, 0);
  const signal = interruption();
  try {
    for (const [build, own] of await filesByBuild(game, files, flags, onMissing)) {
      if (signal.aborted) break;
      await rerunFiles({ ...plan, game: build }, { files: own, output, update, signal, onOutcome });
    }
  } finally {
    progress.stop();
    if (done > 1) {
      const shares = [...statuses].map(([status, amount]) => `${amount} ${status}`);
      say(`\n${count(done, 'file')}: ${shares.join(', ')}.`);
    }
    const unfinished =
      done < files.length ? `Stopped after ${done} of ${count(files.length, 'file')}.` : undefined;
    if (unfinished) noteExit(Exit.couldNotRun);
    if (unfinished && done > 0) say(unfinished);
    if (junit) report.write(junit, unfinished);
  }
}

function lastLine(
  { status, file, written }: FileOutcome,
  game: GameDriver,
  { update }: Flags,
): string | undefined {
  if (written !== undefined) return `${update ? 'Updated' : 'Wrote'} ${printablePath(written)}`;
  return status === 'changed'
    ? `To accept it: ${commandLine('rerun', game.spec, file)} --update`
    : undefined;
}

function exitFor({ status, written }: FileOutcome, update: boolean | undefined): number {
  if (status === 'error') return Exit.couldNotRun;
  const isAccepted = update && written !== undefined;
  return status === 'passed' || isAccepted ? Exit.ok : Exit.found;
}
