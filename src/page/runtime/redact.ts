import type { Entry } from '../../format/entries.ts';
import { asRecorded, isPlainObject } from '../../format/values.ts';
import { CRASH, isFact } from '../../journal/journal.ts';
import { baseKind } from '../../journal/outcome.ts';
import { fieldsOfWhole } from './event-fields.ts';
import type { Wire } from './runtime.ts';
import { perThread } from './thread.ts';

/** Returns what is to be stored in place of `value`. */
type Redactor = (answer: Entry) => unknown;

/** What a replay finds in a password field that was not empty. */
export const MASK = '********';

const SHORTEST_SOUGHT = 6;

export const redactors = perThread('redactors', (): Redactor[] => []);

/** Each secret field's text: as it is, as in JSON and as in a URL. */
const secrets = perThread('secrets', () => new Map<object, string[]>());

/** The game may put a password into storage, and a server may send it back. */
export function noteSecret(field: object, text: string): void {
  if (text.length < SHORTEST_SOUGHT) return;
  const inUrl = String(new URLSearchParams([['', text]])).slice(1);
  secrets.set(field, [text, JSON.stringify(text).slice(1, -1), inUrl]);
}

/** The value with no secret field's text left in it, at any depth. */
function masked(value: unknown): unknown {
  if (secrets.size === 0) return value;
  if (Array.isArray(value)) return value.map(masked);
  if (isPlainObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(item)]));
  }
  if (typeof value !== 'string') return value;
  return [...secrets.values()].flat().reduce((text, each) => text.replaceAll(each, MASK), value);
}

export function redact({ kind, name, value }: Entry): unknown {
  let stored = masked(value);
  for (const redactor of redactors) {
    try {
      stored = asRecorded(redactor({ kind, name, value: asRecorded(stored) }));
    } catch (error) {
      // A broken hook must not let through what it was meant to hide.
      console.error('retick: a redact hook failed, so the value is left out.', error);
      stored = undefined;
    }
  }
  return stored;
}

/** What to store of an answer. */
export function redactWire(kind: string, name: string, wire: Wire): Wire {
  if (wire.length === 1) return [redact({ kind, name, value: wire[0] })];
  if (kind !== 'input' || !name.endsWith('.whole')) return wire.map(masked);
  // A hook hides a field of a whole event as it would hide a read of that field.
  const fields = fieldsOfWhole(name, wire).map(([key, value]) =>
    redact({ kind, name: `event.${key}`, value }),
  );
  return [...wire.slice(0, 3).map(masked), ...fields];
}

/** A worker knows neither the page's secrets nor its hooks, so its entries pass through here. */
export function redactEntry(entry: Entry): Entry {
  const { kind, name, value } = entry;
  if (kind === CRASH) return { kind, name, value: redact(entry) };
  if (!Array.isArray(value) || isFact(baseKind(kind))) return entry;
  return { kind, name, value: [value[0], ...redactWire(kind, name, value.slice(1))] };
}
