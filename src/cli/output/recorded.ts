import { show } from '../../format/text.ts';
import { printablePath } from '../../node/files/paths.ts';
import type { Recorded } from '../../node/scripts/record-headless.ts';
import { count, describeError, Exit, noteExit, print, printJson, say } from './print.ts';

export function reportRecorded(
  { file, ticks, result, thrown, thrownBy, at }: Recorded,
  flags: { json?: boolean },
): void {
  if (file === undefined) {
    say(`The game did not start. ${describeError(thrown, at)}`);
    noteExit(Exit.couldNotRun);
    return;
  }
  if (thrown !== undefined) {
    const who = thrownBy ? `${thrownBy}() threw after` : 'The game threw at';
    say(`${who} tick ${ticks}. ${describeError(thrown, at)}`);
    noteExit(Exit.found);
  }
  const outcome = result === undefined ? '' : `, result ${show(result)}`;
  if (flags.json) printJson({ file, ticks, result });
  else print(`Recorded ${printablePath(file)}: ${count(ticks, 'tick')}${outcome}`);
}
