import { type Command, InvalidArgumentError } from 'commander';
import {
  CONDITION_NAMES,
  type ConditionName,
  USUAL_CONDITIONS,
} from '../../diagnose/module/runs/condition.ts';
import type { Engine } from '../../node/browsers/engines.ts';
import { openScript } from '../../node/scripts/open-script.ts';
import { gameFor } from '../options/game.ts';
import { addReportOptions } from '../options/report.ts';
import { engineList, isoTime, json, wholeNumber, wordList } from '../options/values.ts';
import { type ReportFlags, reportDiagnosis, sayProgress } from '../output/diagnosis.ts';
import { say } from '../output/print.ts';

type Flags = ReportFlags & {
  ticks?: number;
  script?: string;
  seed?: number;
  startTime?: number;
  params?: unknown;
  local?: unknown[];
  engine?: Engine[];
  conditions?: ConditionName[];
  skip?: ConditionName[];
  pairs?: boolean;
};

const DEFAULT_TICKS = 1800;
// What a script's last event sets off may take a while to show.
const TICKS_AFTER_SCRIPT = 120;
// Fixed, so that a check in CI gives the same answer every day.
const DEFAULT_SEED = 1;
const DEFAULT_START = Date.UTC(2026, 0, 1, 12);

const EXAMPLES = `
Examples:
  retick check game.ts                                  seeded random keys and clicks
  retick check game.ts --skip snapshot                  for a game that is never joined late
  retick check game.ts --script moves.jsonl --local '{"player":0}' --local '{"player":1}'

It plays once, and replays that with and without drawing, as other viewers, after an earlier match,
and through snapshots restored into fresh module instances. It finds only what the play reaches.

Exit codes: 0 nothing found; 1 a finding; 2 could not run.`;

export function addCheck(program: Command): void {
  const viewers = (text: string, earlier: unknown[] = []): unknown[] => [...earlier, json(text)];
  const command = program
    .command('check')
    .description('hunt for nondeterminism, with no recording needed')
    .argument('<game>', 'a .ts, .js, .mjs or .lua module')
    .option(
      '--ticks <n>',
      `how long to play (default: ${DEFAULT_TICKS}, or ${TICKS_AFTER_SCRIPT} past the script)`,
      wholeNumber(0),
    )
    .option('--script <file>', 'the input: JSON Lines, or a .dmo file (default: random)')
    .option(
      '--seed <n>',
      `of the game and the random input (default: ${DEFAULT_SEED})`,
      wholeNumber(0, 0xffffffff),
    )
    .option('--start-time <iso>', "what the game's clock starts at (default: a fixed day)", isoTime)
    .option('--params <json>', 'ctx.params', json)
    .option('--local <json>', 'a viewer to try; give it once for each', viewers)
    .option('--conditions <list>', `only these of ${CONDITION_NAMES.join(', ')}`, conditionList)
    .option('--skip <list>', 'all conditions but these', conditionList)
    .option('--pairs', 'Lua games: also give pairs() another order, as stock Lua may')
    .option('--engine <list>', 'browsers to try too (default: none)', engineList);
  addReportOptions(command).addHelpText('after', EXAMPLES).action(run);
}

function conditionList(text: string, earlier?: ConditionName[]): ConditionName[] {
  const names = wordList(text.toLowerCase(), earlier) as ConditionName[];
  if (names.length > 0 && names.every((name) => CONDITION_NAMES.includes(name))) return names;
  throw new InvalidArgumentError(`It must be a list of ${CONDITION_NAMES.join(', ')}.`);
}

async function run(path: string, flags: Flags): Promise<void> {
  const game = await gameFor('check', path, {});
  const script = flags.script === undefined ? undefined : openScript(flags.script);
  for (const note of script?.notes ?? []) say(note);
  const { check } = await import('../../node/diagnose/check.ts');
  const request = {
    game,
    tickTimeout: flags.tickTimeout,
    script,
    ticks: flags.ticks ?? (script ? script.ticks + TICKS_AFTER_SCRIPT : DEFAULT_TICKS),
    seed: flags.seed ?? script?.seed ?? DEFAULT_SEED,
    startTime: flags.startTime ?? script?.startTime ?? DEFAULT_START,
    params: flags.params,
    locals: flags.local ?? [],
    engines: flags.engine ?? [],
    conditions: [
      ...(flags.conditions ?? USUAL_CONDITIONS),
      ...(flags.pairs ? ['pairs' as const] : []),
    ].filter((name) => !flags.skip?.includes(name)),
    say: sayProgress,
  };
  await reportDiagnosis(() => check(request), flags);
}
