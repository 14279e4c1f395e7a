import { type SourceLocation, sameLocation } from '../../../format/source-location.ts';
import type { Access } from '../heap/access-logger.ts';
import type { HeapDifference } from '../heap/compare.ts';
import { readsOf } from './accesses.ts';
import { targetsOf } from './origin.ts';
import type { RewindableRun } from './rewindable-run.ts';

/** `locations` begins with the first read, and `order` is small if that came early in the step. */
export type FirstRead = {
  item: HeapDifference;
  locations: SourceLocation[];
  callers: SourceLocation[];
  order: number;
};

/** Of a group's items, the one that the step reads first, and the lines that read the group. */
export async function firstRead(
  runs: readonly RewindableRun[],
  group: HeapDifference[],
  step: number,
): Promise<FirstRead> {
  const depth = group.reduce((most, { heapPath }) => Math.max(most, heapPath.length), 0);
  const logs = [];
  for (const run of runs.toReversed()) {
    const trial = await run.goTo(step);
    const targets = group.map(({ heapPath, whole }) =>
      targetsOf(trial, heapPath).slice(0, whole ? undefined : heapPath.length),
    );
    logs.push({ run, targets, log: await run.logStep() });
  }
  // A value that only native code reads is found by the read of what holds it.
  for (let up = 1; up <= depth; up++) {
    for (const { run, targets, log } of logs) {
      const reads = group
        .flatMap((item, index) => {
          const target = targets[index].at(-up);
          return target ? readsOf(log, target).map((access) => ({ item, access })) : [];
        })
        .filter(({ access }) => run.locationIn(step, access.site.offset))
        .sort((first, second) => rank(first.access) - rank(second.access));
      if (reads.length === 0) continue;
      const [{ item, access }] = reads;
      const sites = new Set(reads.map((read) => read.access.site));
      const locations = [...sites]
        .map(({ offset }) => run.locationIn(step, offset) as SourceLocation)
        .filter(
          (location, index, all) => all.findIndex((each) => sameLocation(each, location)) === index,
        );
      const [callers] = await run.callersOf(step, access.index);
      return { item, locations, callers, order: access.index };
    }
  }
  return { item: group[0], locations: [], callers: [], order: Number.MAX_SAFE_INTEGER };
}

/** `heat += 1` reads the value only to keep it, so any other read tells more. */
function rank({ index, site }: Access): number {
  return site.accessKind === 'adjust' ? index + 2 ** 32 : index;
}
