// When a value came to differ between two runs, and which line wrote it.
import type { Place } from '../../../run/game.ts';
import { isOwned, Scope } from '../heap/hidden.ts';
import { fingerprint, follow, type Route } from '../heap/path.ts';
import { inDependency } from '../runs/debug-build.ts';
import { GENERATORS } from '../runs/roots.ts';
import { isTickStep, type Trial } from '../runs/trial.ts';
import { ANY_KEY, lastWriter, readsOf, type Target } from './accesses.ts';
import type { Timeline } from './timeline.ts';

export type Writer = {
  step: number;
  place: Place;
  callers: Place[];
  /** Whether the step read the value and then wrote it, as a generator or a counter does. */
  advances: boolean;
};

// A value also seems to change when what holds it moves, so several changes may need a look.
const MAX_CHANGES = 6;

export function printAt(trial: Trial, route: Route, depth?: number): number {
  return fingerprint(follow(trial.roots, route).value, depth);
}

/** The slots on the way to a value, and then the value itself if it is an object. */
export function targetsOf(trial: Trial, route: Route): Target[] {
  const { slots, value } = follow(trial.roots, route);
  return isOwned(value) ? [...slots, { holder: value, key: ANY_KEY }] : slots;
}

/** The stretches between a run's marks that lead up to `position`, latest first. */
function stretchesTo({ marks }: Timeline, position: number): [first: number, last: number][] {
  const earlier = marks.filter((mark) => mark < position);
  return earlier.map((mark, index) => [mark, earlier[index - 1] ?? position]);
}

/** The value's fingerprint at each position from `first` to `last`. */
async function history(
  run: Timeline,
  print: (trial: Trial) => number,
  first: number,
  last: number,
): Promise<number[]> {
  const trial = await run.goTo(first);
  const prints = [print(trial)];
  while (trial.position < last) {
    const waiting = trial.step();
    if (waiting) await waiting;
    prints.push(print(trial));
  }
  return prints;
}

/**
 * The last step before `position` at whose start the value was the same in both runs, and the runs
 * in which that step changed it. Undefined if it differed from the start, or does not seem to now.
 */
export async function partingOf(
  runs: readonly [Timeline, Timeline],
  route: Route,
  position: number,
): Promise<{ step: number; changed: Timeline[] } | undefined> {
  const print = (trial: Trial): number => printAt(trial, route);
  for (const [first, last] of stretchesTo(runs[0], position)) {
    if (print(await runs[0].goTo(first)) !== print(await runs[1].goTo(first))) continue;
    const prints: number[][] = [];
    for (const run of runs) prints.push(await history(run, print, first, last));
    const index = prints[0].findLastIndex((each, at) => each === prints[1][at]);
    if (first + index === last) return undefined;
    const changed = runs.filter((_, side) => prints[side][index] !== prints[side][index + 1]);
    return { step: first + index, changed };
  }
  return undefined;
}

/**
 * The last write before `position` that changed the value. With `afterFrame`, only the steps
 * between ticks that come after that one count.
 */
export async function lastChange(
  run: Timeline,
  route: Route,
  position: number,
  afterFrame?: number,
): Promise<Writer | undefined> {
  const counts = (step: number): boolean =>
    afterFrame === undefined || (step > afterFrame && !isTickStep(step));
  const search = async (depth?: number): Promise<Writer | undefined> => {
    const print = (trial: Trial): number => printAt(trial, route, depth);
    const final = print(await run.goTo(position));
    let looks = 0;
    for (const [first, last] of stretchesTo(run, position)) {
      if (last <= (afterFrame ?? -1)) break;
      if (looks === 0 && print(await run.goTo(first)) === final) continue;
      const prints = await history(run, print, first, last);
      for (let index = prints.length - 2; index >= 0; index--) {
        if (prints[index] === prints[index + 1] || !counts(first + index)) continue;
        const writer = await writerIn(run, route, first + index);
        if (writer || ++looks === MAX_CHANGES) return writer;
      }
    }
    return undefined;
  };
  // Members that change in every tick hide the line that put them into their list.
  return (await search()) ?? search(1);
}

/** The line that wrote the value in this step. */
export async function writerIn(
  run: Timeline,
  route: Route,
  step: number,
): Promise<Writer | undefined> {
  const trial = await run.goTo(step);
  run.save();
  const log = await run.logStep();
  if (route[0].key === GENERATORS) {
    const { generators } = trial.simulation;
    const own = Object.keys(generators.positions()).map((name) => generators.get(name));
    const roll = log.rolls.find(({ generator }) => own.includes(generator));
    const [first, ...callers] = run.side.subject.framesIn(roll?.stack);
    const place = run.inPhase(step, first);
    return place && { step, place, callers, advances: true };
  }
  const write = lastWriter(log, targetsOf(trial, route));
  const place = write && run.placeIn(step, write.offset);
  if (!write || !place) return undefined;
  const { index, object, key, site } = write.touch;
  const isNumber = typeof follow(trial.roots, route).value === 'number';
  const isField = site.key !== undefined && key === route.at(-1)?.key;
  const advances = isNumber && isField && readsOf(log, { holder: object, key }).length > 0;
  const [callers] = await run.callersOf(step, index);
  return { step, place, callers, advances };
}

/** Where the last variable on the way is declared. */
export function declarationOf(run: Timeline, route: Route): Place | undefined {
  const slot = follow(run.trial.roots, route).slots.findLast(({ kind }) => kind === 'variables');
  if (!(slot?.holder instanceof Scope)) return undefined;
  const { names, offsets } = slot.holder.layout;
  const offset = offsets[names.indexOf(slot.key as string)];
  const place = offset === undefined ? undefined : run.side.subject.placeAt(offset);
  return place && { ...place, phase: 'module' };
}

/** The caller to blame for what a shared helper or a library did. */
export function callerToBlame(place: Place, callers: readonly Place[]): Place | undefined {
  const own = callers.filter((caller) => !inDependency(caller));
  const caller = own.find(({ file }) => file !== place.file) ?? own.at(-1);
  return caller && { ...caller, phase: place.phase };
}
