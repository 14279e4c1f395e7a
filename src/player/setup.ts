import { fromBase64 } from '../format/bytes.ts';
import { decodeValue } from '../format/values.ts';
import { digestToHex } from '../state/digest.ts';
import { Hasher } from '../state/hasher.ts';

export const SETUP_ID = 'retick-setup';

/** `id` is what a link calls it, if that is not the hash of its bytes. */
export type NamedRecording = { name: string; bytes: Uint8Array; id?: string };

export function idOf({ id, bytes }: NamedRecording): string {
  // A Buffer would hash otherwise.
  return id ?? digestToHex(new Hasher({}).hash(new Uint8Array(bytes)));
}

/** What the command has told this page. It stands there as base64 of the recording format's values. */
export function readSetup<Setup>(): Setup {
  return decodeValue(fromBase64(document.getElementById(SETUP_ID)?.textContent ?? '')) as Setup;
}
