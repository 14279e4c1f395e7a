// When a value came to differ between two runs, and which line wrote it.

import { inDependency, type SourceLocation } from '../../../format/source-location.ts';
import { isOwned, Scope } from '../heap/hidden.ts';
import { fingerprint, follow, type HeapPath } from '../heap/path.ts';
import { GENERATORS } from '../runs/roots.ts';
import { isTickStep, type Trial } from '../runs/trial.ts';
import { type AccessTarget, ANY_KEY, lastWriter, readsOf } from './accesses.ts';
import type { RewindableRun } from './rewindable-run.ts';

export type Writer = {
  step: number;
  location: SourceLocation;
  callers: SourceLocation[];
  /** Whether the step read the value and then wrote it, as a generator or a counter does. */
  advances: boolean;
};

// A value also seems to change when what holds it moves, so several changes may need a look.
const MAX_CHANGES = 6;

export function fingerprintAt(trial: Trial, heapPath: HeapPath, depth?: number): number {
  return fingerprint(follow(trial.roots, heapPath).value, depth);
}

/** The slots on the way to a value, and then the value itself if it is an object. */
export function targetsOf(trial: Trial, heapPath: HeapPath): AccessTarget[] {
  const { slots, value } = follow(trial.roots, heapPath);
  return isOwned(value) ? [...slots, { holder: value, key: ANY_KEY }] : slots;
}

/** The stretches between a run's marks that lead up to `position`, latest first. */
function stretchesTo({ marks }: RewindableRun, position: number): [first: number, last: number][] {
  const earlier = marks.filter((mark) => mark < position);
  return earlier.map((mark, index) => [mark, earlier[index - 1] ?? position]);
}

/** The value's fingerprint at each position from `first` to `last`. */
async function history(
  run: RewindableRun,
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
export async function firstDifferingStep(
  runs: readonly [RewindableRun, RewindableRun],
  heapPath: HeapPath,
  position: number,
): Promise<{ step: number; changed: RewindableRun[] } | undefined> {
  const print = (trial: Trial): number => fingerprintAt(trial, heapPath);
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
  run: RewindableRun,
  heapPath: HeapPath,
  position: number,
  afterFrame?: number,
): Promise<Writer | undefined> {
  const counts = (step: number): boolean =>
    afterFrame === undefined || (step > afterFrame && !isTickStep(step));
  const search = async (depth?: number): Promise<Writer | undefined> => {
    const print = (trial: Trial): number => fingerprintAt(trial, heapPath, depth);
    const final = print(await run.goTo(position));
    let looks = 0;
    for (const [first, last] of stretchesTo(run, position)) {
      if (last <= (afterFrame ?? -1)) break;
      if (looks === 0 && print(await run.goTo(first)) === final) continue;
      const prints = await history(run, print, first, last);
      for (let index = prints.length - 2; index >= 0; index--) {
        if (prints[index] === prints[index + 1] || !counts(first + index)) continue;
        const writer = await writerIn(run, heapPath, first + index);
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
  run: RewindableRun,
  heapPath: HeapPath,
  step: number,
): Promise<Writer | undefined> {
  const trial = await run.goTo(step);
  run.save();
  const log = await run.logStep();
  if (heapPath[0].key === GENERATORS) {
    const { generators } = trial.simulation;
    const own = Object.keys(generators.positions()).map((name) => generators.get(name));
    const randomDraw = log.randomDraws.find(({ generator }) => own.includes(generator));
    const [first, ...callers] = run.config.debugBuild.framesIn(randomDraw?.stack);
    const location = run.inPhase(step, first);
    return location && { step, location, callers, advances: true };
  }
  const write = lastWriter(log, targetsOf(trial, heapPath));
  const location = write && run.locationIn(step, write.offset);
  if (!write || !location) return undefined;
  const { index, object, key, site } = write.access;
  const isNumber = typeof follow(trial.roots, heapPath).value === 'number';
  const isField = site.key !== undefined && key === heapPath.at(-1)?.key;
  const advances = isNumber && isField && readsOf(log, { holder: object, key }).length > 0;
  const [callers] = await run.callersOf(step, index);
  return { step, location, callers, advances };
}

/** Where the last variable on the way is declared. */
export function declarationOf(run: RewindableRun, heapPath: HeapPath): SourceLocation | undefined {
  const slot = follow(run.trial.roots, heapPath).slots.findLast(({ kind }) => kind === 'variables');
  if (!(slot?.holder instanceof Scope)) return undefined;
  const { names, offsets } = slot.holder.layout;
  const offset = offsets[names.indexOf(slot.key as string)];
  const location = offset === undefined ? undefined : run.config.debugBuild.locationAt(offset);
  return location && { ...location, phase: 'module' };
}

/** The caller to blame for what a shared helper or a library did. */
export function callerToBlame(
  location: SourceLocation,
  callers: readonly SourceLocation[],
): SourceLocation | undefined {
  const own = callers.filter((caller) => !inDependency(caller));
  const caller = own.find(({ file }) => file !== location.file) ?? own.at(-1);
  return caller && { ...caller, phase: location.phase };
}
