import type { Entry } from '../format/entries.ts';
import { asRecorded } from '../format/values.ts';

/** Returns what is to be stored in place of `value`. */
type Redactor = (answer: Entry) => unknown;

/** What a replay finds in a password field that was not empty. */
export const MASK = '********';
const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-/;
const SHORTEST_SOUGHT = 6;
const ECHOING_KINDS = /^(network|message|storage|database)/;

export const redactors: Redactor[] = [];
const secretFields = new WeakSet<object>();
const secrets = new Map<object, string>();

/** A field stays secret when a "show password" button changes its type. */
export function isSecretField(field: unknown): boolean {
  if (!(field instanceof HTMLInputElement)) return false;
  const autocomplete = field.getAttribute('autocomplete') ?? '';
  if (field.type === 'password' || SECRET_AUTOCOMPLETE.test(autocomplete)) secretFields.add(field);
  return secretFields.has(field);
}

/** The game may put a password into storage, and a server may send it back. */
export function noteSecret(field: object, text: string): void {
  if (text.length >= SHORTEST_SOUGHT) secrets.set(field, text);
}

export function redact({ kind, name, value }: Entry): unknown {
  let stored = value;
  if (typeof value === 'string' && ECHOING_KINDS.test(kind)) {
    stored = [...secrets.values()].reduce((text, secret) => text.replaceAll(secret, MASK), value);
  }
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
