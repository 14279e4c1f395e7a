import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { lineBatches } from '../../node/files/line-batches.ts';
import { inspectFile } from '../../node/inspect/inspect.ts';
import { jsonLines, textLines } from '../output/inspect/lines.ts';
import { say } from '../output/print.ts';

type Flags = { timeline?: boolean; json?: boolean };

const EXAMPLES = `
It shows the header, the length, the markers, the inputs and the outside data that the file holds,
such as saves. It needs no game and runs none. The exit code is 0 for any file that can be read,
also one that was cut short or ends in a crash.

Examples:
  retick inspect bug.retick
  retick inspect bug.retick --timeline | grep keydown
  retick inspect demo.dmo --json`;

export function addInspect(program: Command): void {
  program
    .command('inspect')
    .description('show what a recording or a .dmo demo holds')
    .argument('<file>', 'a .retick or .dmo file')
    .option('--timeline', 'also list every entry or command, with its tick')
    .option('--json', 'print one JSON object, and with --timeline one more for each entry')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(file: string, { timeline, json }: Flags): Promise<void> {
  const found = inspectFile(file);
  if (found.format === 'dmo') for (const warning of found.summary.warnings) say(warning);
  const lines = (json ? jsonLines : textLines)(file, found, timeline);
  await pipeline(lineBatches(lines), process.stdout, { end: false });
}
