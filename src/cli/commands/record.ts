import { type Command, Option } from 'commander';
import { RetickError } from '../../format/errors.ts';
import { filesToSpare } from '../../node/driver/game-files.ts';
import { checkDestination } from '../../node/files/destination.ts';
import { printablePath } from '../../node/files/paths.ts';
import { needsSupervisor, supervise } from '../../node/scripts/supervision/supervisor.ts';
import { addGameOptions, commandLine, GAME_HELP, gameFor } from '../options/game.ts';
import { interruption } from '../options/interruption.ts';
import { type RecordFlags, startOptionsOf } from '../options/recording.ts';
import { addServingOptions, serveOptionsOf } from '../options/serving.ts';
import { isoTime, json, share, wholeNumber } from '../options/values.ts';
import { say } from '../output/print.ts';

const EXAMPLES = `
Examples:
  retick record game.ts                                   play in the browser
  retick record game.ts --ticks 600 --script moves.jsonl  no browser
  retick record ./my-game/ --watch 'game.score'           any web page

A script has one input event on each line, with the tick that gets it:
  {"tick": 30, "type": "keydown", "code": "Space", "key": " "}`;

export function addRecord(program: Command): void {
  const command = program
    .command('record')
    .description('play a game in the browser, or from a script, and record it')
    .argument('<game>', GAME_HELP)
    .option('-o, --output <file>', 'where to write (default: <name>-<time>.retick, here)')
    .option('--force', 'let --output replace a file')
    .option('--keep <n>', 'afterwards keep only the newest n time-stamped files', wholeNumber(1))
    .option('--seed <n>', 'from 0 to 4294967295 (default: random)', wholeNumber(0, 0xffffffff))
    .option('--start-time <iso>', "what the game's clock starts at (default: now)", isoTime)
    .option('--params <json>', 'ctx.params', json)
    .option('--local <json>', 'ctx.local', json)
    .option('--check-every <n>', 'check the state every n ticks (default: 1)', wholeNumber(0))
    .addOption(
      new Option(
        '--check-budget <share>',
        'pick that interval, so that checks take this much of a tick, such as 10%',
      )
        .argParser(share)
        .conflicts('checkEvery'),
    )
    .option('--evidence', 'store some states too, so that diagnose needs no second run')
    .option('--ticks <n>', 'record this many ticks with no browser', wholeNumber(0))
    .option('--script <file>', 'input with no browser: JSON Lines, or a .dmo file')
    .option('--draw-every <n>', 'with no browser: call draw every n ticks', wholeNumber(1))
    .option('--saves <dir>', 'with no browser: the folder for saves (default: .retick/<name>)');
  addGameOptions(addServingOptions(command))
    .option('--json', 'print { file, ticks, result } at the end')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(path: string, flags: RecordFlags): Promise<void> {
  const isHeadless = flags.ticks !== undefined || flags.script !== undefined;
  if (isHeadless && needsSupervisor()) {
    process.exitCode = await supervise(interruption());
    return;
  }
  // Every game can be checked on every tick.
  if (flags.checkEvery === 1) flags.checkEvery = undefined;
  const game = await gameFor('record', path, flags);
  const { output, force, keep, script = path } = flags;
  checkDestination(flags, [path, script, ...(await filesToSpare(game, output))]);
  const onPruned = (file: string): void => say(`Deleted ${printablePath(file)} (--keep ${keep}).`);
  const destination = { output, force, keep, gamePath: path, onPruned };
  if (keep && output) say('--keep prunes nothing when --output names the file.');
  if (isHeadless) {
    const { runHeadless } = await import('./record-headless.ts');
    return runHeadless(game, flags, destination);
  }
  if (flags.drawEvery || flags.saves) {
    throw new RetickError('usage', '--draw-every and --saves go with --ticks or --script.', {
      argument: flags.saves ? '--saves' : '--draw-every',
    });
  }
  // Imported only now, so that recording with no browser starts quickly.
  const { recordInBrowser } = await import('../../node/serve/game-server.ts');
  const files = await recordInBrowser(game, {
    ...serveOptionsOf(flags),
    options: startOptionsOf(flags),
    evidence: Boolean(flags.evidence),
    destination,
  });
  const last = files.at(-1);
  if (last !== undefined) say(`Next: ${commandLine('play', game.spec, last)}`);
}
