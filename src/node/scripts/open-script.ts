import { statSync } from 'node:fs';
import { RetickError } from '../../format/errors.ts';
import { formatOf, prefixFileName, readWithFormat } from '../files/formats.ts';
import { dmoScript } from './dmo-script.ts';
import { readLinesScript, streamLinesScript } from './json-lines.ts';
import type { Script } from './script.ts';

/** A longer script would take many times its size as objects. A pipe, read only once, has size 0. */
const WORTH_STREAMING = 4 * 1024 * 1024;

/** A `.dmo` demo, or else JSON Lines. */
export function openScript(path: string): Script {
  const format = formatOf(path);
  if (format === 'retick') {
    const problem = `${path} is a recording, but a script is JSON Lines or a .dmo demo`;
    throw new RetickError('file', `${problem}. To replay it, use verify or play.`, { path });
  }
  if (format !== 'dmo') {
    return statSync(path).size > WORTH_STREAMING ? streamLinesScript(path) : readLinesScript(path);
  }
  const { bytes } = readWithFormat(path);
  try {
    return dmoScript(bytes);
  } catch (error) {
    throw prefixFileName(path, error);
  }
}
