import type { Command } from 'commander';
import { RetickError } from '../../format/errors.ts';
import { isLua } from '../../node/build/game-entry.ts';
import { bundleOf } from '../../node/driver/driver.ts';
import { debugInNode } from '../../node/query/debug.ts';
import { playInBrowser } from '../../node/serve/game-server.ts';
import { openRecording } from '../../node/serve/open-recording.ts';
import { addBuildsOption, gameOfFile } from '../options/builds.ts';
import {
  addGameOptions,
  GAME_HELP,
  type GameFlags,
  gameFor,
  NEWEST_FILE_HELP,
} from '../options/game.ts';
import { addServingOptions, type ServingFlags, serveOptionsOf } from '../options/serving.ts';
import { json, wholeNumber } from '../options/values.ts';
import { noteVerdict, print, printJson, say } from '../output/print.ts';
import { describeVerdict } from '../output/verdict.ts';

type Flags = GameFlags & ServingFlags & { at?: number; player?: boolean; local?: unknown };

const EXAMPLES = `
Examples:
  retick debug game.ts bug.retick --at 900    then attach VS Code, or open chrome://inspect
  retick debug ./my-game/ bug.retick --at 900 then open the browser's DevTools, and press Space

The game runs once, with no copy that looks ahead and no time limit, so each breakpoint and each
"debugger" stops once, in your own source. Ticks before --at run without stopping.`;

export function addDebug(program: Command): void {
  const command = program
    .command('debug')
    .description('replay under a debugger, such as DevTools or VS Code')
    .argument('<game>', GAME_HELP)
    .argument('[file]', NEWEST_FILE_HELP)
    .option('--at <tick>', 'stop as this tick begins', wholeNumber(0))
    .option('--player', 'module games: in the player, where draw() runs too, and not in Node')
    .option('--local <json>', "ctx.local (default: the recorder's)", json);
  addBuildsOption(addGameOptions(addServingOptions(command)))
    .option('--json', 'print { url }, and in Node the verdict')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(path: string, file: string | undefined, flags: Flags): Promise<void> {
  const game = await gameOfFile(await gameFor('debug', path, flags), file, flags);
  const { at, port, local } = flags;
  if (isLua(path)) {
    const message = 'A JavaScript debugger cannot step through Lua. Use "retick query --line".';
    throw new RetickError('unsupported', message, { feature: 'debug' });
  }
  if (flags.player || game.defaultEngine !== 'node') {
    say("Open the browser's DevTools, set your breakpoints, and press Space in the player.");
    const address = `?debug#tick=${Math.max(0, (at ?? 0) - 1)}`;
    return playInBrowser(game, file, { ...serveOptionsOf(flags), local, address });
  }
  const recording = await openRecording(game, file, say);
  const onListening = (url: string): void => {
    if (flags.json) printJson({ url });
    else print(url);
    say('Waiting for a debugger. Attach VS Code to this port, or open chrome://inspect in Chrome.');
  };
  const verdict = await debugInNode(await bundleOf(game), recording.bytes, {
    at,
    port,
    local,
    onListening,
  });
  noteVerdict(verdict);
  if (flags.json) printJson(verdict);
  else print(describeVerdict(recording.path, verdict).join('\n'));
}
