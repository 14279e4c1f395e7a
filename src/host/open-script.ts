import { statSync } from 'node:fs';
import { withFile } from './file-errors.ts';
import { formatOf } from './file-format.ts';
import { readScript } from './read-script.ts';
import { type StreamedScript, streamLinesScript } from './script.ts';

const WORTH_STREAMING = 4 * 1024 * 1024;

/** For one pass over a script. A long one would take many times its size as objects. */
export function openScript(path: string): StreamedScript {
  const long = withFile('read', path, () => statSync(path).size) > WORTH_STREAMING;
  return long && formatOf(path) !== 'dmo' ? streamLinesScript(path) : readScript(path);
}
