import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { RetickError } from '../../format/errors.ts';
import { toJson } from '../../format/json.ts';
import { formatLocation, type SourceLocation } from '../../format/source-location.ts';
import { printable } from '../../format/text.ts';
import type { GameDriver, QueryOptions } from '../../node/driver/driver.ts';
import { readRecording } from '../../node/files/read.ts';
import { type LocatedAnswer, queryRecording } from '../../node/query/query-file.ts';
import type { QueryProgress } from '../../query/query.ts';
import { playedToEnd } from '../../run/verdict.ts';
import { addBuildsOption, gameOfFile } from '../options/builds.ts';
import {
  addGameOptions,
  commandLine,
  GAME_HELP,
  type GameFlags,
  gameFor,
} from '../options/game.ts';
import { fileAndLine, json, oneEngine, wholeNumber } from '../options/values.ts';
import { Exit, noteExit, say } from '../output/print.ts';

type Flags = GameFlags &
  QueryOptions & {
    at?: number;
    changes?: boolean;
    line?: SourceLocation;
    from?: number;
    to?: number;
    json?: boolean;
  };

const EXAMPLES = `
Examples:
  retick query game.ts bug.retick state.gold --changes      when did it change, and at which line?
  retick query game.ts bug.retick 'state.units[3]' --at 900
  retick query game.ts bug.retick '[item.name, price]' --line shop.ts:12

The expression sees "state" in a module game and the globals of a page. In a Lua game it is Lua.
With --line it also sees that line's variables, just before the line runs. What it writes goes to copies.
Exit codes: 0 answered; 1 the replay diverged before the last tick asked for; 2 could not run.`;

export function addQuery(program: Command): void {
  const at = new Option('--at <tick>', 'the value after this tick (default: the last)');
  const changes = new Option('--changes', 'each change of the value, with the line that wrote it');
  const command = program
    .command('query')
    .description("ask a replay for a value, its history, or a line's variables")
    .argument('<game>', GAME_HELP)
    .argument('<file>', 'a recording')
    .argument('<expression>', 'such as state.gold')
    .addOption(at.argParser(wholeNumber(0)).conflicts(['changes', 'line', 'from', 'to']))
    .addOption(changes.conflicts('line'))
    .option('--line <file:n>', 'the value each time that this line runs', fileAndLine)
    .option('--from <tick>', 'with --changes or --line: the first tick', wholeNumber(0))
    .option('--to <tick>', 'with --changes or --line: the last tick', wholeNumber(0))
    .option('--local <json>', "ctx.local (default: the recorder's)", json)
    .option('--engine <name>', 'page games: the browser (default: chromium)', oneEngine);
  addBuildsOption(addGameOptions(command))
    .option('--json', 'print { tick, value } on each line, and with --changes writtenAt too')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(path: string, file: string, expression: string, flags: Flags): Promise<void> {
  const game = await gameOfFile(await gameFor('query', path, flags, ['local']), file, flags);
  const { changes, line, from, to = flags.at, engine, local } = flags;
  const kind = line ? 'line' : changes ? 'changes' : 'at';
  if (kind === 'at' && (from ?? flags.to) !== undefined) {
    const message = '--from and --to go with --changes or --line.';
    throw new RetickError('usage', message, { argument: '--from' });
  }
  const request = { kind, expression, line, from, to, engine, local } as const;
  const batches = queryRecording(game, readRecording(file), request);
  let [total, defined] = [0, 0];
  let next = await batches.next();
  for (; !next.done; next = await batches.next()) {
    total += next.value.length;
    defined += next.value.filter(({ value }) => value !== undefined).length;
    const text = next.value.map((answer) => `${flags.json ? toJson(answer) : lineOf(answer)}\n`);
    if (!process.stdout.write(text.join(''))) await once(process.stdout, 'drain');
  }
  if (total > 0 && defined === 0) say('It has no value in any tick. Is it spelt as in the game?');
  if (total === 0 && line) {
    say('That line did not run in these ticks. A replay does not call draw().');
  }
  reportStop(next.value, game, file, kind === 'at' && total === 0);
}

function lineOf({ tick, value, error, writtenAt }: LocatedAnswer): string {
  const shown =
    error === undefined ? (value === undefined ? 'undefined' : toJson(value)) : `(${error})`;
  return `tick ${tick}: ${shown}${writtenAt ? `  written at ${formatLocation(writtenAt)}` : ''}`;
}

function reportStop(
  stop: QueryProgress['stop'],
  game: GameDriver,
  file: string,
  isUnanswered: boolean,
): void {
  if (!stop || (playedToEnd(stop.status) && !isUnanswered)) return;
  say(`The replay ended at tick ${stop.tick}: ${stop.status}. ${printable(stop.message, 1000)}`);
  if (stop.status === 'diverged') {
    say(`To ask today's code, first: ${commandLine('rerun', game.spec, file)} -o new.retick`);
  }
  noteExit(stop.status === 'diverged' ? Exit.found : Exit.couldNotRun);
}
