import type { Command } from 'commander';
import { show } from '../../format/text.ts';
import { ENGINES, type Engine } from '../../host/browsers/engines.ts';
import { readInput } from '../../host/file-errors.ts';
import { targetOf } from '../../host/target.ts';
import { defaultEngine, openVerifier } from '../../host/verifier.ts';
import { describeChanges } from '../../run/admission.ts';
import { addPageOptions, GAME_HELP } from '../arguments.ts';
import { count, describePlace, noteVerdict, print, printJson, say } from '../output.ts';

type Flags = { json?: boolean; strict?: boolean; engine?: string; root?: string; watch?: string };

export function addVerify(program: Command): void {
  const command = program
    .command('verify')
    .description('replay recordings with no screen, and say whether they match')
    .argument('<game>', GAME_HELP)
    .argument('<files...>', 'recordings')
    .option('--engine <list>', ENGINES.join(','))
    .option('--strict', 'reject a recording of another build')
    .option('--json', 'print one verdict a line');
  addPageOptions(command).action(run);
}

async function run(game: string, files: string[], flags: Flags): Promise<void> {
  const target = targetOf(game, flags);
  for (const engine of (flags.engine?.split(',') as Engine[]) ?? [defaultEngine(target)]) {
    const verifier = await openVerifier(target, engine);
    try {
      for (const file of files) {
        const verdict = await verifier.verify(
          readInput(file),
          { strict: flags.strict },
          (changed) =>
            say(`Warning: the build differs from that of ${file}: ${describeChanges(changed)}.`),
        );
        noteVerdict(verdict);
        const { status, ticks, message, result, at } = verdict;
        if (flags.json) printJson({ file, ...verdict, engine });
        else {
          const place = at ? ` at ${describePlace(at)}` : '';
          print(`${status} ${file}: ${count(ticks, 'tick')}, ${message ?? show(result)}${place}`);
        }
      }
    } finally {
      await verifier.close();
    }
  }
}
