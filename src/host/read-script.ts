import { dmoScript } from './dmo-script.ts';
import { formatOf, naming, readWithFormat } from './file-format.ts';
import { readLinesScript, type Script } from './script.ts';

/** A `.dmo` demo, or else JSON Lines. */
export function readScript(path: string): Script {
  if (formatOf(path) !== 'dmo') return readLinesScript(path);
  const { bytes } = readWithFormat(path);
  try {
    return dmoScript(bytes);
  } catch (error) {
    throw naming(path, error);
  }
}
