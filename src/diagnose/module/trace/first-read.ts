import type { Place } from '../../../run/game.ts';
import type { Touch } from '../heap/access-logger.ts';
import type { Item } from '../heap/compare.ts';
import { samePlace } from '../runs/debug-build.ts';
import { readsOf } from './accesses.ts';
import { targetsOf } from './origin.ts';
import type { Timeline } from './timeline.ts';

/** `places` begins with the first read, and `order` is small if that came early in the step. */
export type Reading = { item: Item; places: Place[]; callers: Place[]; order: number };

/** Of a group's items, the one that the step reads first, and the lines that read the group. */
export async function firstRead(
  runs: readonly Timeline[],
  group: Item[],
  step: number,
): Promise<Reading> {
  const depth = group.reduce((most, { route }) => Math.max(most, route.length), 0);
  const logs = [];
  for (const run of runs.toReversed()) {
    const trial = await run.goTo(step);
    const targets = group.map(({ route, whole }) =>
      targetsOf(trial, route).slice(0, whole ? undefined : route.length),
    );
    logs.push({ run, targets, log: await run.logStep() });
  }
  // A value that only native code reads is found by the read of what holds it.
  for (let up = 1; up <= depth; up++) {
    for (const { run, targets, log } of logs) {
      const reads = group
        .flatMap((item, index) => {
          const target = targets[index].at(-up);
          return target ? readsOf(log, target).map((touch) => ({ item, touch })) : [];
        })
        .filter(({ touch }) => run.placeIn(step, touch.site.offset))
        .sort((first, second) => rank(first.touch) - rank(second.touch));
      if (reads.length === 0) continue;
      const [{ item, touch }] = reads;
      const sites = new Set(reads.map((read) => read.touch.site));
      const places = [...sites]
        .map(({ offset }) => run.placeIn(step, offset) as Place)
        .filter((place, index, all) => all.findIndex((each) => samePlace(each, place)) === index);
      const [callers] = await run.callersOf(step, touch.index);
      return { item, places, callers, order: touch.index };
    }
  }
  return { item: group[0], places: [], callers: [], order: Number.MAX_SAFE_INTEGER };
}

/** `heat += 1` reads the value only to keep it, so any other read tells more. */
function rank({ index, site }: Touch): number {
  return site.access === 'adjust' ? index + 2 ** 32 : index;
}
