import type { Command } from 'commander';
import { formatLocation } from '../../format/source-location.ts';
import { printable } from '../../format/text.ts';
import type { Engine } from '../../node/browsers/engines.ts';
import { filesToSpare } from '../../node/driver/game-files.ts';
import { writeOutput } from '../../node/files/atomic-write.ts';
import { checkDestination } from '../../node/files/destination.ts';
import { printablePath } from '../../node/files/paths.ts';
import { readRecording } from '../../node/files/read.ts';
import { withoutExtension } from '../../node/files/recording-names.ts';
import { minimizeFile } from '../../node/minimize/minimize-file.ts';
import type { PlaySize } from '../../node/minimize/minimizer.ts';
import { DEFAULT_LIMITS, type Limits } from '../../node/verify/pool/protocol.ts';
import { addBuildsOption, gameOfFile } from '../options/builds.ts';
import { addGameOptions, GAME_HELP, type GameFlags, gameFor } from '../options/game.ts';
import { interruption } from '../options/interruption.ts';
import { oneEngine, seconds } from '../options/values.ts';
import { count, Exit, noteExit, print, printJson, say } from '../output/print.ts';

type Flags = GameFlags &
  Pick<Limits, 'tickTimeout'> & {
    output?: string;
    force?: boolean;
    until?: string;
    engine?: Engine;
    json?: boolean;
  };

const SAY_EVERY_MS = 2000;

const EXAMPLES = `
Examples:
  retick minimize game.ts crash.retick -o small.retick
  retick minimize ./my-game/ run.retick -o small.retick --until 'game.gold < 0'

It takes input and time out of the play for as long as the same crash comes at the same line.
Ctrl+C ends it early, and keeps the smallest play so far.

Exit codes: 0 done; 2 the file does not fail, or could not run; 3 stopped early.`;

export function addMinimize(program: Command): void {
  const command = program
    .command('minimize')
    .description('shrink a recording to the least input and time that still shows its bug')
    .argument('<game>', GAME_HELP)
    .argument('<file>', 'a recording')
    .option(
      '-o, --output <file>',
      "where to write (default: the recording's name, with .min.retick)",
    )
    .option('--force', 'replace the file if it exists')
    .option('--until <expression>', 'keep this becoming true, in place of a crash')
    .option('--engine <name>', 'page games: the browser (default: chromium)', oneEngine)
    .option(
      '--tick-timeout <seconds>',
      'give up on a trial in which one tick hangs',
      seconds,
      DEFAULT_LIMITS.tickTimeout,
    );
  addBuildsOption(addGameOptions(command))
    .option('--json', "print {file, before, after, reruns}, and a crash's message and line")
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(path: string, file: string, flags: Flags): Promise<void> {
  const game = await gameOfFile(await gameFor('minimize', path, flags), file, flags);
  const {
    output = `${withoutExtension(file)}.min.retick`,
    force,
    until,
    engine = game.defaultEngine,
    tickTimeout,
  } = flags;
  checkDestination({ output, force }, [path, file, ...(await filesToSpare(game, output))]);
  let dueAt = 0;
  const onProgress = (size: PlaySize, reruns: number): void => {
    if (performance.now() < dueAt) return;
    dueAt = performance.now() + SAY_EVERY_MS;
    say(`After ${count(reruns, 'rerun')}: ${inWords(size)}`);
  };
  const plan = { game, engines: [engine], limits: { ...DEFAULT_LIMITS, tickTimeout } };
  const { bytes, isComplete, ...found } = await minimizeFile(plan, readRecording(file), {
    until,
    signal: interruption(),
    onProgress,
  });
  writeOutput(output, bytes);
  if (!isComplete) {
    say('Stopped. This is the smallest play so far.');
    noteExit(Exit.incomplete);
  }
  if (flags.json) return printJson({ file: output, ...found });
  print(`Wrote ${printablePath(output)}: ${inWords(found.after)}, from ${inWords(found.before)}`);
  if (until !== undefined) return;
  const where = found.at ? ` at ${formatLocation(found.at)}` : '';
  print(`It crashes${where}: ${printable(found.message ?? '')}`);
}

function inWords({ events, ticks, seconds }: PlaySize): string {
  return `${count(events, 'event')} in ${count(ticks, 'tick')} (${seconds.toFixed(2)} s)`;
}
