import type { TickRecord } from '../../../format/block-reader.ts';
import type { FileReader } from '../../../format/file-reader.ts';
import { show } from '../../../format/text.ts';
import { sameValue } from '../../../format/values.ts';
import { BOOKMARK, describeEntry } from '../../../journal/journal.ts';
import { CHECK } from '../../../page/runtime/schema.ts';
import type { Finding } from '../../../run/verdict.ts';

type Parting = { tick: number; finding: Finding };

const START = ['seed', 'startTime'] as const;

/** Where two recordings of one page first differ: in their start, in what came in, or in a check. */
export function compareFiles(first: FileReader, second: FileReader): Parting | undefined {
  const parting = (tick: number, kind: string, message: string): Parting => ({
    tick,
    finding: { kind, message, proven: false },
  });
  const field = START.find((each) => first.header[each] !== second.header[each]);
  if (field) {
    const values = `${first.header[field]} and ${second.header[field]}`;
    return parting(0, 'header', `The two files have different values of ${field}: ${values}.`);
  }
  for (let tick = 0; tick <= Math.min(first.lastTick, second.lastTick); tick++) {
    const records = [first.read(tick), second.read(tick)];
    const [a, b] = records.map(({ entries }) =>
      entries.filter(({ kind }) => kind !== CHECK && kind !== BOOKMARK),
    );
    for (let i = 0; i < Math.max(a.length, b.length); i++) {
      if (sameValue(a[i], b[i])) continue;
      const [one, other] = [a[i], b[i]].map((entry) =>
        entry ? `${describeEntry(entry)} ${show(entry.value, 80)}` : 'nothing',
      );
      return parting(
        tick,
        'inputs',
        `At tick ${tick} the first file has ${one}, and the second has ${other}.`,
      );
    }
    if (!sameValue(checksOf(records[0]), checksOf(records[1]))) {
      return parting(
        tick,
        'build',
        `The two files have the same inputs, but their checks differ at tick ${tick}.`,
      );
    }
  }
  return undefined;
}

/** The watched value is left out, since each file may watch another. */
function checksOf({ entries, check }: TickRecord): unknown {
  return [check, entries.filter(({ kind, name }) => kind === CHECK && !name.startsWith('watch'))];
}
