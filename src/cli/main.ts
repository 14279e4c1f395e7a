#!/usr/bin/env node
import { Console } from 'node:console';
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { RetickError } from '../format/errors.ts';
import { errorCode } from '../node/files/file-errors.ts';
import { describeError, Exit, escapeLines, say } from './output/print.ts';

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
  .configureOutput({ outputError: (text, write) => write(escapeLines(text)) })
  .exitOverride();
const commands = new Map<string, () => Promise<(program: Command) => void>>([
  ['record', async () => (await import('./commands/record.ts')).addRecord],
  ['play', async () => (await import('./commands/play.ts')).addPlay],
  ['verify', async () => (await import('./commands/verify.ts')).addVerify],
  ['rerun', async () => (await import('./commands/rerun.ts')).addRerun],
  ['query', async () => (await import('./commands/query.ts')).addQuery],
  ['debug', async () => (await import('./commands/debug.ts')).addDebug],
  ['diagnose', async () => (await import('./commands/diagnose.ts')).addDiagnose],
  ['check', async () => (await import('./commands/check.ts')).addCheck],
  ['inspect', async () => (await import('./commands/inspect.ts')).addInspect],
  ['convert', async () => (await import('./commands/convert.ts')).addConvert],
  ['export', async () => (await import('./commands/export.ts')).addExport],
  ['minimize', async () => (await import('./commands/minimize.ts')).addMinimize],
  ['trim', async () => (await import('./commands/trim.ts')).addTrim],
  ['archive', async () => (await import('./commands/archive.ts')).addArchive],
  ['worker', async () => (await import('./commands/worker.ts')).addWorker],
]);

async function main(): Promise<void> {
  // Loading every command would slow the one that is asked for.
  const named = commands.get(process.argv[2]);
  for (const load of named ? [named] : commands.values()) (await load())(program);
  await program.parseAsync();
}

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
// Node has run out of things to wait for, and would exit with 13 and no word.
process.once('beforeExit', () => {
  const suspects = 'Look at its load() and at any top-level await.';
  fail(
    new RetickError('game-failed', `The game waits for a promise that never settles. ${suspects}`),
  );
  exitWhenWritten();
});

void main().catch(fail).then(exitWhenWritten);
