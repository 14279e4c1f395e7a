import { show } from '../format/text.ts';
import type { Recorded } from '../host/record-headless.ts';
import { count, describeError, Exit, noteExit, print, printJson, say } from './output.ts';

export function reportRecorded(
  { file, ticks, result, thrown, drawing, at }: Recorded,
  flags: { json?: boolean },
): void {
  if (thrown !== undefined) {
    const who = drawing ? 'draw() threw after' : 'The game threw at';
    say(`${who} tick ${ticks}. ${describeError(thrown, at)}`);
    noteExit(Exit.found);
  }
  if (flags.json) printJson({ file, ticks, result });
  else {
    const outcome = result === undefined ? '' : `, result ${show(result)}`;
    print(`Recorded ${file}: ${count(ticks, 'tick')}${outcome}`);
  }
}
