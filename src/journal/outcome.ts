import type { Entry } from '../format/entries.ts';
import { damaged, isRetickError, messageOf } from '../format/errors.ts';
import { asRecorded } from '../format/values.ts';

// The kind of a failed call ends in this, and its value is the error's name and message.
const FAILED = '!';
const ERROR_CLASSES = [TypeError, RangeError, SyntaxError];

/** Calls `ask` and gives an entry for whatever came of it. */
export function attempt(kind: string, name: string, ask: () => unknown): Entry {
  try {
    return { kind, name, value: asRecorded(ask(), `The result of ${kind} "${name}"`) };
  } catch (error) {
    const errorName = error instanceof Error && !isRetickError(error) ? error.name : 'Error';
    return { kind: kind + FAILED, name, value: [String(errorName), messageOf(error)] };
  }
}

export function baseKind(kind: string): string {
  return kind.endsWith(FAILED) ? kind.slice(0, -1) : kind;
}

/** Returns the entry's answer, or throws the failure that it holds. */
export function outcomeOf<Answer>({ kind, value }: Entry): Answer {
  if (!kind.endsWith(FAILED)) return value as Answer;
  const [name, message] = Array.isArray(value) ? value : [];
  if (typeof name !== 'string' || typeof message !== 'string') {
    throw damaged('a recorded failure is malformed');
  }
  const ErrorClass = ERROR_CLASSES.find((each) => each.name === name) ?? Error;
  throw Object.defineProperty(new ErrorClass(message), 'name', { value: name, writable: true });
}
