// What two replays did differently in one tick.

import type { Locate } from '../../format/source-location.ts';
import { joinPath, show } from '../../format/text.ts';
import { sameValue } from '../../format/values.ts';
import type { ShownList, TickInspection, TraceTarget } from '../../page/runtime/inspect-tick.ts';
import type { Difference } from '../../run/verdict.ts';
import { diffStates } from '../../state/diff.ts';

/** What one replay did in the tick, and the way from its stacks to the user's lines. */
export type InspectedTick = { seen: TickInspection; locate: Locate };

/** `traceTarget` is set where it takes another replay to find the line. */
export type PageDifference = Difference & { traceTarget?: TraceTarget };

const MAX_FIELDS = 20;

export function differencesOf(expected: InspectedTick, actual: InspectedTick): PageDifference[] {
  return [watchedFields, randomCalls, drawCall, shown('text'), shown('elements')].flatMap(
    (compare) => compare(expected, actual),
  );
}

function firstDifferent<Item>(a: Item[], b: Item[], same: (a: Item, b: Item) => boolean): number {
  const index = a.findIndex((item, i) => i >= b.length || !same(item, b[i]));
  return index < 0 && b.length > a.length ? a.length : index;
}

function watchedFields(expected: InspectedTick, actual: InspectedTick): PageDifference[] {
  const [before, after] = [expected, actual].map(({ seen }) => ({ watch: seen.watched }));
  return diffStates(before, after, {}, MAX_FIELDS).differences.map(
    ({ path, expected, actual, trail }) => {
      const keys = trail.slice(1).map(({ keys }) => keys[1] as string | number);
      // A field of a watched object goes by its own name.
      return { path: path.replace(/^watch\./, ''), expected, actual, traceTarget: { keys } };
    },
  );
}

function drawCall(expected: InspectedTick, actual: InspectedTick): PageDifference[] {
  const [before, after] = [expected.seen.draws, actual.seen.draws];
  const visible = firstDifferent(
    before,
    after,
    (a, b) => a.name === b.name && sameValue(a.args, b.args),
  );
  const index = visible < 0 ? firstDifferent(before, after, (a, b) => a.hash === b.hash) : visible;
  if (index < 0) return [];
  const [was, is] = [before[index], after[index]];
  const writtenAt = is ? actual.locate(is) : expected.locate(was);
  const [left, right] = [was, is].map((call) =>
    call ? `${call.name}(${call.args.map((arg) => show(arg, 80)).join(', ')})` : '(no call)',
  );
  const path = joinPath('draws', index);
  // A long list may differ past what is shown of it.
  const deep =
    left === right
      ? diffStates({ args: was.args }, { args: is.args }, {}, 1).differences[0]
      : undefined;
  if (!deep) return [{ path, expected: left, actual: right, writtenAt }];
  const inner = `${path}.${is.name}.${deep.path}`;
  return [{ path: inner, expected: deep.expected, actual: deep.actual, writtenAt }];
}

/** Lines move between builds, so the line is that of the first call that has no like in the other. */
function randomCalls(expected: InspectedTick, actual: InspectedTick): PageDifference[] {
  const [before, after] = [expected, actual].map(({ seen, locate }) =>
    seen.randoms.map((stack) => locate({ stack })),
  );
  if (before.length === after.length) return [];
  const index = firstDifferent(before, after, (a, b) => a?.line === b?.line);
  const writtenAt = after.length > before.length ? after[index] : before[index];
  return [{ path: 'random.calls', expected: before.length, actual: after.length, writtenAt }];
}

function shown(list: ShownList): typeof differencesOf {
  return ({ seen: { [list]: before } }, { seen: { [list]: after } }) => {
    const index = firstDifferent(before, after, Object.is);
    if (index < 0) return [];
    const path = joinPath(list, index);
    return [{ path, expected: before[index], actual: after[index], traceTarget: { list, index } }];
  };
}
