// A replay whose result is not the recorded one is no match, whatever the hashes could not see.
import type { StoredResult } from '../format/recording-writer.ts';
import { show } from '../format/text.ts';
import { encodeValue } from '../format/values.ts';
import { sameDigest } from '../state/digest.ts';
import { Hasher } from '../state/hasher.ts';
import { sendable } from './remote.ts';

const MAX_STORED_BYTES = 1024;

export function storedResultOf(result: unknown, maxBytes = MAX_STORED_BYTES): StoredResult {
  const value = sendable(result);
  const digest = new Hasher({}).hash(value);
  return encodeValue(value).length <= maxBytes ? { digest, value } : { digest };
}

/** How a result differs from the stored one, if it does. */
export function resultMismatch(stored: StoredResult, result: unknown): string | undefined {
  if (sameDigest(stored.digest, storedResultOf(result).digest)) return undefined;
  const recorded = 'value' in stored ? show(stored.value) : 'another';
  return (
    `The result is ${show(result)}, and was ${recorded} when recorded. Every check of the state ` +
    'passed, so result() has changed, or reads something that no check sees.'
  );
}
