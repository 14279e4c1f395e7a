// The wording of a question is its name in the journal, and so is part of the file format.
import { typeName } from '../../format/text.ts';
import type { DeterministicGlobals } from '../deterministic-globals.ts';

const { getTime } = Date.prototype;
/** Arguments, then a list or options, then a value. */
const MAX_DEPTH = 2;

/** The recorder's answer to `subject(...args)`. */
export function recallAnswer<Answer>(
  runGlobals: DeterministicGlobals,
  subject: string,
  args: unknown[],
  ask: () => Answer,
): Answer {
  return runGlobals.recall('locale', describeCall(subject, args), ask);
}

export function describeCall(subject: string, args: unknown[]): string {
  const given = args.slice(0, args.findLastIndex((each) => each !== undefined) + 1);
  return `${subject}(${given.map((each) => describe(each, 1))})`;
}

/** The same on every engine, and different for any two values that may get different answers. */
function describe(value: unknown, depth: number): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'function';
  if (typeof value !== 'object' || value === null) {
    return Object.is(value, -0) ? '-0' : String(value);
  }
  if (typeName(value) === 'Date') return String(getTime.call(value as Date));
  if (depth > MAX_DEPTH) return '…';
  if (Array.isArray(value)) return `[${value.map((item) => describe(item, depth + 1))}]`;
  const parts: string[] = [];
  // Options may be inherited, so not only own keys count.
  for (const key in value) parts.push(`${key}:${describe(Reflect.get(value, key), depth + 1)}`);
  // An Intl.Locale or a decimal is what it turns into.
  if (value.toString && value.toString !== Object.prototype.toString) parts.push(`${value}`);
  // Temporal's objects throw if they are asked for that.
  const inner = typeName(value).startsWith('Temporal.') ? undefined : value.valueOf?.();
  if (inner !== undefined && typeof inner !== 'object') parts.push(describe(inner, depth));
  return `{${parts}}`;
}
