import type { Command } from 'commander';
import { printable } from '../../format/text.ts';
import { convertFile } from '../../node/inspect/convert.ts';
import { interruption } from '../options/interruption.ts';
import { count, print, printJson, say } from '../output/print.ts';
import { flagWords, shellWord } from '../output/shell-word.ts';

type Flags = { force?: boolean; json?: boolean };

const EXAMPLES = `
Examples:
  retick convert demo.dmo demo.json      to read or edit
  retick convert demo.json edited.dmo    and back, byte for byte if nothing was changed
  retick convert bug.retick bug.json     the whole recording, one way only
  retick convert bug.retick moves.jsonl   its input, for "record --script"

In a demo's JSON, "bit", idles, and "x" and "y" of a mouseDelta may be left out.`;

export function addConvert(program: Command): void {
  program
    .command('convert')
    .description('turn a recording or a .dmo demo into JSON, or JSON back into a .dmo')
    .argument('<in>', "a .retick or .dmo file, or a demo's JSON")
    .argument('<out>', 'the file to write')
    .option('--force', 'replace <out> if it exists')
    .option('--json', 'print { file, bytes, warnings } at the end')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(input: string, output: string, { force, json }: Flags): Promise<void> {
  const converted = await convertFile(input, output, { force, signal: interruption() });
  for (const warning of converted.warnings) say(warning);
  const flags = flagWords(converted.recordFlags ?? {});
  if (flags.length > 0) {
    const words = ['--script', output, ...flags].map(shellWord);
    say(`To play it: retick record <game> ${words.join(' ')}`);
  }
  if (json) printJson(converted);
  else print(`Wrote ${printable(converted.file, 500)}: ${count(converted.bytes, 'byte')}`);
}
