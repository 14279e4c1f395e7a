import { fromBase64 } from '../format/bytes.ts';
import { decodeValue } from '../format/values.ts';

export const SETUP_ID = 'retick-setup';

export type NamedRecording = { name: string; bytes: Uint8Array };

/** What the command has told this page. It stands there as base64 of the recording format's values. */
export function readSetup<Setup>(): Setup {
  return decodeValue(fromBase64(document.getElementById(SETUP_ID)?.textContent ?? '')) as Setup;
}
