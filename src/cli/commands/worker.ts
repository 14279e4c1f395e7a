import type { Command } from 'commander';
import { printable } from '../../format/text.ts';
import { workOnQueue } from '../../node/verify/queue/worker.ts';
import { GAME_HELP, gameFor } from '../options/game.ts';
import { interruption } from '../options/interruption.ts';
import { addPoolOptions, type PoolFlags, planOf } from '../options/pool.ts';
import { count, print, printJson, say } from '../output/print.ts';
import { describeVerdict } from '../output/verdict.ts';

type Flags = PoolFlags & { queue: string; json?: boolean };

const EXAMPLES = `
Example:
  retick worker game.ts --queue redis://127.0.0.1:6379            on each machine
  retick verify game.ts replays/ --queue redis://127.0.0.1:6379   wherever the files are

A worker runs only its own copy of the game, as it was when the worker started. SIGINT or SIGTERM
stops it, and other workers take over its unfinished files.`;

export function addWorker(program: Command): void {
  const command = program
    .command('worker')
    .description('verify the recordings that "verify --queue" sends, until stopped')
    .argument('<game>', GAME_HELP)
    .requiredOption('--queue <url>', 'the Redis server, such as redis://127.0.0.1:6379');
  addPoolOptions(command)
    .option('--json', 'print one verdict a line, with its job and engine')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  const game = await gameFor('worker', path, flags);
  await workOnQueue(
    { ...planOf(game, flags), queue: flags.queue },
    {
      signal: interruption(),
      onReady(queue, jobs) {
        say(
          `Ready: waiting for jobs on the queue ${printable(queue)}, ${count(jobs, 'file')} at a time.`,
        );
      },
      onVerdict(job, verdict) {
        if (flags.json) printJson({ job, ...verdict });
        else print(describeVerdict(`job ${job}`, verdict).join('\n'));
      },
      onTrouble: (message) => say(`Warning: ${printable(message)}`),
    },
  );
}
