import { typeName } from '../../format/text.ts';
import type { Anything } from '../runtime/patch.ts';

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-/;
const secretFields = new WeakSet<object>();

/** A field stays secret when a "show password" button changes its type. */
export function isSecretField(field: Anything): boolean {
  if (typeName(field) !== 'HTMLInputElement') return false;
  const autocomplete = field.getAttribute('autocomplete') ?? '';
  if (field.type === 'password' || SECRET_AUTOCOMPLETE.test(autocomplete)) secretFields.add(field);
  return secretFields.has(field);
}
