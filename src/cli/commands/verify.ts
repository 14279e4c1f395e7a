import { type Command, InvalidArgumentError, Option } from 'commander';
import { toJson } from '../../format/json.ts';
import { printable } from '../../format/text.ts';
import { isPlainObject } from '../../format/values.ts';
import type { Engine } from '../../node/browsers/engines.ts';
import type { GameSpec } from '../../node/driver/driver.ts';
import { listRecordings } from '../../node/files/list-recordings.ts';
import type { FileVerdict } from '../../node/verify/batch.ts';
import { verifyOnEngines } from '../../node/verify/engines.ts';
import type { VerifyOptions } from '../../run/playback.ts';
import { checkPolicy } from '../../run/policy.ts';
import { failedVerdict } from '../../run/verdict.ts';
import { addBuildsOption, filesByBuild } from '../options/builds.ts';
import { commandLine, GAME_HELP, gameFor } from '../options/game.ts';
import { interruption } from '../options/interruption.ts';
import { addPoolOptions, type PoolFlags, planOf } from '../options/pool.ts';
import { junitPath } from '../options/report.ts';
import { isoTime, json, wholeNumber, wordList } from '../options/values.ts';
import { describeError } from '../output/print.ts';
import { shellWord } from '../output/shell-word.ts';
import { VerifyReport } from '../output/verify-report.ts';

type Flags = PoolFlags &
  VerifyOptions & { repeat: number; queue?: string; junit?: string; json?: boolean };

const EXAMPLES = `
Examples:
  retick verify game.ts replays/ --junit report.xml     a folder, on all cores
  retick verify game.ts run.retick --engine node,firefox
  retick verify game.ts upload.retick --json --expect '{"seed":7,"params":{"level":2}}' \\
    --allow none --max-ticks 108000 --timeout 60        a file that may be forged

A match proves that these inputs give this result, and no more. Anyone can record with another
seed or a doctored save: pin those with --expect and --allow.

Exit codes: 0 all match; 1 diverged, crashed or rejected; 2 could not run; 3 incomplete.`;

export function addVerify(program: Command): void {
  const checks = new Option('--checks <which>', 'what must be as recorded (default: all)');
  const queue = new Option('--queue <url>', 'have "retick worker" processes do it, through Redis');
  const command = program
    .command('verify')
    .description('replay recordings with no screen, and say whether they match')
    .argument('<game>', GAME_HELP)
    .argument('<files...>', 'recordings, or folders of them')
    .addOption(checks.choices(['all', 'asserts', 'none']))
    .option(
      '--repeat <n>',
      'replay each file n times, for a fault that comes and goes',
      wholeNumber(1, 1_000_000),
      1,
    )
    .option('--local <json>', 'ctx.local (default: {})', json)
    .option('--strict', 'reject a recording of another build')
    .option('--expect <json>', 'reject another seed, params or startTime than these', expectation)
    .option(
      '--allow <list>',
      'reject other outside answers than these, such as storage:best,zone or none',
      allowList,
    )
    .option('--max-ticks <n>', 'reject a longer recording', wholeNumber(0));
  addBuildsOption(addPoolOptions(command))
    .addOption(queue.conflicts(['builds', 'watch', 'timeout', 'tickTimeout', 'maxMemory']))
    .option('--junit <file>', 'also write a JUnit XML report', junitPath)
    .option('--json', 'print one verdict a line, with its file and engine')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

function expectation(text: string, earlier?: object): object {
  const given = json(text);
  if (!isPlainObject(given)) throw new InvalidArgumentError(`It must be like '{"seed":7}'.`);
  if (typeof given.startTime === 'string') given.startTime = isoTime(given.startTime);
  return { ...earlier, ...given };
}

function allowList(text: string, earlier?: string[]): string[] {
  return wordList(text, earlier).filter((word) => word !== 'none');
}

async function run(path: string, paths: string[], flags: Flags): Promise<void> {
  const game = await gameFor('verify', path, flags, ['local']);
  const { checks, local, strict, expect, allow, maxTicks, repeat, queue } = flags;
  const options = { checks, local, strict, expect, allow, maxTicks };
  checkPolicy(options);
  const plan = planOf(game, flags);
  const files = listRecordings(paths);
  const signal = interruption();
  const report = new VerifyReport({
    ...flags,
    total: files.length * plan.engines.length,
    showEngine: flags.engine !== undefined,
    nextFor: (verdict) =>
      diagnoseCommand({ ...game.spec, builds: flags.builds }, game.defaultEngine, verdict, flags),
  });
  const onMissing = (file: string, error: unknown): void => {
    for (const engine of plan.engines) report.add({ file, ...failedVerdict(error), engine }, 0);
  };
  try {
    for (const [build, own] of await filesByBuild(game, files, flags, onMissing)) {
      await verifyOnEngines(
        { ...plan, game: build, queue },
        {
          files: own,
          options,
          repeat,
          signal,
          onChanged: (file, changed) => report.warnOfChanges(file, changed),
          onProgress: () => report.progress.advance(),
          onVerdict: (verdict, seconds) => report.add(verdict, seconds),
          onNoEngine: (error) => report.say(`retick: ${describeError(error)}`),
          onOtherBuild() {
            const remedy = "The verdicts are of the worker's copy: restart it to test this one.";
            report.warn(`a worker runs another build than ${printable(path)} here. ${remedy}`);
          },
          onNoWorker(name, engine) {
            const command = `retick worker ${shellWord(path)} --queue <url> --engine ${engine}`;
            report.say(`Waiting for a worker on the queue ${name}. To start one: ${command}`);
          },
        },
      );
    }
  } finally {
    report.finish(signal.aborted);
  }
}

function diagnoseCommand(
  spec: GameSpec,
  usual: Engine,
  { file, engine }: FileVerdict,
  { local }: Flags,
): string {
  return commandLine('diagnose', spec, file, {
    engine: engine === usual ? undefined : engine,
    local: local === undefined ? undefined : toJson(local),
  });
}
