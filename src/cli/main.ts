#!/usr/bin/env node
import { Console } from 'node:console';
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { errorCode } from '../host/file-errors.ts';
import { addCheck } from './commands/check.ts';
import { addConvert } from './commands/convert.ts';
import { addDiagnose } from './commands/diagnose.ts';
import { addExport } from './commands/export.ts';
import { addInspect } from './commands/inspect.ts';
import { addPlay } from './commands/play.ts';
import { addRecord } from './commands/record.ts';
import { addVerify } from './commands/verify.ts';
import { addWorker } from './commands/worker.ts';
import { describeError, Exit, say } from './output.ts';

const EXIT_CODES = `
Exit codes:
  0  match                                    2  could not run
  1  diverged, crashed, rejected, a finding   3  incomplete

"retick <command> --help" tells more.`;

const program = new Command('retick')
  .description('Deterministic record and replay for games.')
  .version(createRequire(import.meta.url)('../../package.json').version)
  .addHelpText('after', EXIT_CODES)
  .showHelpAfterError('Add --help to see how it is used.')
  .exitOverride();
const commands = [
  addRecord,
  addPlay,
  addVerify,
  addDiagnose,
  addCheck,
  addInspect,
  addConvert,
  addExport,
  addWorker,
];
for (const add of commands) add(program);

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? Exit.ok : Exit.couldNotRun;
    return;
  }
  say(`retick: ${describeError(error)}`);
  if (process.env.RETICK_DEBUG) console.error(error);
  process.exitCode = Exit.couldNotRun;
}

/** A game's timer or unfinished task must not keep the command alive. */
function exitWhenWritten(): void {
  process.stderr.write('', () => process.stdout.write('', () => process.exit()));
}

// A game's own logging must not mix with the results on stdout.
globalThis.console = new Console(process.stderr);
// A reader such as `head` may have seen enough.
process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') fail(error);
  process.exit();
});
process.on('uncaughtException', (error) => {
  fail(error);
  exitWhenWritten();
});

await program.parseAsync().catch(fail);
exitWhenWritten();
