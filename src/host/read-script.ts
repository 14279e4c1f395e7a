import { readLinesScript, type Script } from './script.ts';

export function readScript(path: string): Script {
  return readLinesScript(path);
}
