import { toJson } from '../../format/json.ts';
import { show } from '../../format/text.ts';
import type { Verdict } from '../../run/verdict.ts';
import { inOrder } from './in-order.ts';

/** With `--repeat`: how many runs there were, and how many of them diverged. */
export type Repeats = { runs: number; diverged: number };

const BEST_TO_WORST: Verdict['status'][] = [
  'match',
  'incomplete',
  'crashed',
  'error',
  'rejected',
  'diverged',
];

/** One verdict for several runs of one file: the worst, and of divergences the earliest. */
export async function repeated(
  times: number,
  lanes: number,
  run: () => Promise<Verdict>,
): Promise<Verdict & { repeats?: Repeats }> {
  const first = await run();
  if (times === 1 || first.status === 'error' || first.status === 'rejected') return first;
  let worst: Verdict = first;
  let diverged = Number(first.status === 'diverged');
  await inOrder(Array.from({ length: times - 1 }), lanes, run, (each) => {
    const verdict = comparedWith(first, each);
    if (verdict.status === 'diverged') diverged++;
    if (isWorse(verdict, worst)) worst = verdict;
  });
  const repeats = { runs: times, diverged };
  if (worst.status !== 'diverged') return { ...worst, repeats };
  return { ...worst, message: `${diverged} of ${times} runs diverged. ${worst.message}`, repeats };
}

/** With the checks off, or through a `result` that reads more than the state, only this shows it. */
function comparedWith(first: Verdict, verdict: Verdict): Verdict {
  const agrees = verdict.status !== first.status || toJson(verdict.result) === toJson(first.result);
  if (agrees) return verdict;
  const { result, ...rest } = verdict;
  const message = `One run's result is ${show(first.result)}, and another's is ${show(result)}.`;
  return { ...rest, status: 'diverged', tick: verdict.ticks, message };
}

function isWorse(verdict: Verdict, than: Verdict): boolean {
  const rank = BEST_TO_WORST.indexOf(verdict.status) - BEST_TO_WORST.indexOf(than.status);
  return rank > 0 || (rank === 0 && verdict.ticks < than.ticks);
}
