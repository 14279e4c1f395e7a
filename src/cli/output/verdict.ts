import { formatLocation } from '../../format/source-location.ts';
import { printable, show } from '../../format/text.ts';
import type { Verdict } from '../../run/verdict.ts';
import { count } from './print.ts';

/** What a verdict and a rerun's outcome have in common. */
type RunFacts = { status: string } & Pick<Verdict, 'ticks' | 'startTick' | 'tick' | 'result'>;

const STATUS_WIDTH = 'incomplete '.length;
const INDENT = ' '.repeat(STATUS_WIDTH);

/** A verdict for people: one line about `subject`, and more where there is more to say. */
export function describeVerdict(subject: string, verdict: Verdict & { next?: string }): string[] {
  const { message, at, next } = verdict;
  const details = [
    message && printable(message, 2000),
    at && `at ${formatLocation(at)}`,
    next && `Next: ${next}`,
  ];
  return describeRun(subject, verdict, details);
}

export function describeRun(
  subject: string,
  run: RunFacts,
  details: (string | undefined)[],
): string[] {
  const { status, ticks, startTick, tick, result } = run;
  const facts = [
    tick === undefined
      ? (ticks > 0 || status === 'match') && count(ticks, 'tick')
      : `at tick ${tick}`,
    startTick !== undefined && `from a snapshot at tick ${startTick}`,
    result !== undefined && `result ${show(result)}`,
  ].filter(Boolean);

  const head = status.padEnd(STATUS_WIDTH) + printable(subject, 1000);
  return [
    facts.length > 0 ? `${head}: ${facts.join(', ')}` : head,
    ...details.filter(Boolean).map((detail) => INDENT + detail),
  ];
}
