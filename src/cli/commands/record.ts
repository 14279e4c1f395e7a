import type { Command } from 'commander';
import { isRetickError, RetickError } from '../../format/errors.ts';
import { loaderFor } from '../../node/build/load-bundle.ts';
import { bundleOf, type GameDriver } from '../../node/driver/driver.ts';
import { folderSaves } from '../../node/files/folder-saves.ts';
import {
  checkDestination,
  type Destination,
  RecordingFile,
} from '../../node/files/recording-file.ts';
import type { Script } from '../../node/scripts/json-lines.ts';
import { openScript } from '../../node/scripts/open-script.ts';
import { recordHeadless } from '../../node/scripts/record-headless.ts';
import { evidenceObserver } from '../../run/evidence.ts';
import { BUILD } from '../../run/game.ts';
import type { StartOptions } from '../../run/record.ts';
import {
  addGameOptions,
  commandLine,
  GAME_HELP,
  type GameFlags,
  gameFor,
} from '../options/game.ts';
import {
  addServingOptions,
  interruption,
  type ServingFlags,
  serveOptionsOf,
} from '../options/serving.ts';
import { isoTime, json, wholeNumber } from '../options/values.ts';
import { describeError, say } from '../output/print.ts';
import { reportRecorded } from '../output/recorded.ts';

type Flags = ServingFlags &
  Destination &
  StartOptions &
  GameFlags & {
    ticks?: number;
    script?: string;
    drawEvery?: number;
    saves?: string;
    evidence?: boolean;
  };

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

async function run(path: string, flags: Flags): Promise<void> {
  // Every game can be checked on every tick.
  if (flags.checkEvery === 1) flags.checkEvery = undefined;
  const game = await gameFor('record', path, flags);
  checkDestination(flags, [path, flags.script ?? path]);
  if (flags.keep && flags.output) say('--keep prunes nothing when --output names the file.');
  if (flags.ticks !== undefined || flags.script !== undefined) return runHeadless(game, flags);
  if (flags.drawEvery || flags.saves) {
    throw new RetickError('usage', '--draw-every and --saves go with --ticks or --script.', {
      argument: flags.saves ? '--saves' : '--draw-every',
    });
  }
  // Imported only now, so that recording with no browser starts quickly.
  const { recordInBrowser } = await import('../../node/serve/game-server.ts');
  const files = await recordInBrowser(game, {
    ...serveOptionsOf(flags),
    options: optionsOf(flags),
    evidence: Boolean(flags.evidence),
    destination: flags,
  });
  const last = files.at(-1);
  if (last !== undefined) say(`Next: ${commandLine('play', game.spec, last)}`);
}

function optionsOf(flags: Flags): StartOptions {
  const { seed, startTime, params, local, checkEvery } = flags;
  return { seed, startTime, params, local, checkEvery };
}

async function runHeadless(game: GameDriver, flags: Flags): Promise<void> {
  const script: Script =
    flags.script === undefined ? { events: [], ticks: 0 } : openScript(flags.script);
  const ticks = flags.ticks ?? script.ticks;
  for (const note of script.notes ?? []) say(note);
  if (script.ticks > ticks) {
    say(`The script goes on to tick ${script.ticks}; its rest is left out.`);
  }

  const loader = loaderFor(await bundleOf(game));
  const { locate } = loader[BUILD];
  // A browser would only log it, and so does verify.
  process.on('unhandledRejection', (error) => {
    say(`Uncaught, outside any tick: ${describeError(error, locate?.(error))}`);
  });
  const options = {
    ...optionsOf(flags),
    seed: flags.seed ?? script.seed,
    startTime: flags.startTime ?? script.startTime,
    host: { zone: script.zone, ...(flags.saves && folderSaves(flags.saves)) },
  };
  const observer = flags.evidence ? evidenceObserver() : undefined;
  const play = { script, ticks, drawEvery: flags.drawEvery, observer, signal: interruption() };
  try {
    const recorded = await recordHeadless(loader, options, new RecordingFile(flags), play);
    reportRecorded({ ...recorded, at: locate?.(recorded.thrown) }, flags);
  } catch (error) {
    if (isRetickError(error)) throw error;
    throw new RetickError('game-failed', describeError(error, locate?.(error)));
  }
}
