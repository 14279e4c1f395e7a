import { type Command, Option } from 'commander';
import { RetickError } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { filesToSpare } from '../../node/driver/game-files.ts';
import { writeOutput } from '../../node/files/atomic-write.ts';
import { checkDestination } from '../../node/files/destination.ts';
import { printablePath } from '../../node/files/paths.ts';
import { readRecording } from '../../node/files/read.ts';
import { withoutExtension } from '../../node/files/recording-names.ts';
import { checkTickRange } from '../../node/query/tick-range.ts';
import { trimmed } from '../../node/rerun/trimmed.ts';
import { addBuildsOption, gameOfFile } from '../options/builds.ts';
import { type GameFlags, gameFor } from '../options/game.ts';
import { aboveZero, wholeNumber } from '../options/values.ts';
import { count, print, printJson } from '../output/print.ts';

type Flags = GameFlags & {
  output?: string;
  force?: boolean;
  from?: number;
  minutes?: number;
  json?: boolean;
};

const EXAMPLES = `
Examples:
  retick trim game.ts long.retick --minutes 2 -o last.retick
  retick trim game.ts long.retick --from 90000

The new file starts from a snapshot, so it proves nothing of the play before.`;

export function addTrim(program: Command): void {
  const command = program
    .command('trim')
    .description('keep only the end of a recording, from a snapshot')
    .argument('<game>', 'a .ts, .js or .mjs module')
    .argument('<file>', 'a recording')
    .option(
      '-o, --output <file>',
      "where to write (default: the recording's name, with .trim.retick)",
    )
    .option('--force', 'replace the file if it exists')
    .addOption(
      new Option('--minutes <n>', 'keep the last so many minutes')
        .argParser(aboveZero('minutes'))
        .conflicts('from'),
    )
    .option('--from <tick>', 'keep the play from this tick on', wholeNumber(0));
  addBuildsOption(command)
    .option('--json', 'print {file, startTick, ticks, bytes}')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(path: string, file: string, flags: Flags): Promise<void> {
  const game = await gameOfFile(await gameFor('trim', path, flags), file, flags);
  const { output = `${withoutExtension(file)}.trim.retick`, force, from, minutes } = flags;
  if ((from ?? minutes) === undefined) {
    throw new RetickError('usage', 'Say what to keep, with --minutes or --from.', {
      argument: '--minutes',
    });
  }
  checkDestination({ output, force }, [path, file, ...(await filesToSpare(game, output))]);
  const whole = readRecording(file);
  const { header, firstTick, lastTick } = new RecordingReader(whole);
  const startTick = Math.max(
    firstTick,
    from ?? lastTick - Math.ceil(60 * Number(minutes) * header.ticksPerSecond),
  );
  checkTickRange(startTick, lastTick, lastTick);
  const bytes = await trimmed(game, whole, startTick);
  writeOutput(output, bytes);
  if (flags.json) {
    return printJson({ file: output, startTick, ticks: lastTick, bytes: bytes.length });
  }
  const size = count(bytes.length, 'byte');
  print(`Wrote ${printablePath(output)}: ticks ${startTick} to ${lastTick}, ${size}`);
}
