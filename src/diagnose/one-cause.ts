// One fault shows in several values, and under several conditions. It is still told once.

import { sameLocation } from '../format/source-location.ts';
import { type Cause, distinct } from './diagnosis.ts';
import { wordCause } from './wording.ts';

/** Merges the causes that the same lines of the game's own code stand behind. */
export function oneCausePerFault(causes: readonly Cause[]): Cause[] {
  const faults: Cause[][] = [];
  for (const cause of causes) {
    const fault = faults.find(([first]) => isSameFault(first, cause));
    if (fault) fault.push(cause);
    else faults.push([cause]);
  }
  return distinct(faults.map(merged));
}

function isSameFault(first: Cause, second: Cause): boolean {
  const areComparable = [first, second].every(
    ({ proven, readAt, kind }) => proven && readAt && kind !== 'caller',
  );
  if (!areComparable || !sameLocation(first.readAt, second.readAt)) return false;
  if (first.expression === second.expression) return true;
  return sameLocation(first.writtenAt, second.writtenAt) && holderOf([first, second]) !== undefined;
}

/** The longest path that leads to all of their values, unless that is the whole state. */
function holderOf(causes: readonly Cause[]): string | undefined {
  const [first, ...others] = causes.map(({ expression = '' }) => expression.split(/(?=[.[])/));
  const differsAt = first.findIndex((step, index) => others.some((other) => other[index] !== step));
  const holder = (differsAt < 0 ? first : first.slice(0, differsAt)).join('');
  return /^(|state|ctx|ctx\.local)$/.test(holder) ? undefined : holder;
}

function merged(fault: Cause[]): Cause {
  const [first] = fault;
  if (fault.length === 1) return first;
  const expression = holderOf(fault) ?? first.expression;
  const alsoKinds = [
    ...new Set(fault.flatMap(({ kind, alsoKinds = [] }) => [kind, ...alsoKinds])),
  ].slice(1);
  // What was said before the cause itself, such as that a global was replaced, still holds.
  const lead = first.message.slice(0, Math.max(0, first.message.indexOf(wordCause(first))));
  const message =
    expression === first.expression
      ? first.message
      : lead + wordCause({ ...first, expression }, first.expression);
  return { ...first, expression, message, ...(alsoKinds.length > 0 && { alsoKinds }) };
}
