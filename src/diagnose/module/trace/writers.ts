// Which line gave a field of the state the value that it has after a tick.
import type { Place } from '../../../run/game.ts';
import { MAIN_STREAM } from '../../../sources/random.ts';
import type { TrailStep } from '../../../state/diff.ts';
import { type Pictured, pictureOf } from '../../../state/tree.ts';
import type { Log, Touch } from '../heap/access-logger.ts';
import { inDependency, ownFrame } from '../runs/debug-build.ts';
import { isTickStep, stepOfTick, type Trial } from '../runs/trial.ts';
import { ANY_KEY, lastWriter, type Target } from './accesses.ts';
import type { Timeline } from './timeline.ts';

/** What a run has after a tick: all that its hash counts. */
export type Still = { state: Pictured; rolls: Record<string, number> };

export function stillOf({ simulation }: Trial): Still {
  const { state, game, generators } = simulation;
  return { state: pictureOf(state, game.types), rolls: generators.positions() };
}

type Taking = { step: number; frames: Place[] };

/** One tick of an instrumented run, with what came just before it. */
export type Watched = {
  run: Timeline;
  still: Still;
  outcome: string;
  /** The tick's own log first. */
  logs: { step: number; log: Log }[];
  /** For each stream, the calls behind each number that was taken from it. */
  rolls: Map<string, Taking[]>;
};

export async function watchTick(run: Timeline, tick: number): Promise<Watched> {
  const step = stepOfTick(tick);
  // Any wait after the tick before would let the promises that it settled run unlogged.
  const trial = await run.goTo(Math.max(0, step - 2));
  if (tick > 0) trial.step();
  const before = await run.logStep();
  const logs = [
    { step, log: await run.logStep() },
    { step: step - 1, log: before },
  ];
  const still = stillOf(trial);
  const rolls: Watched['rolls'] = new Map();
  for (const name of Object.keys(still.rolls)) {
    const stream = trial.simulation.generators.get(name);
    const own = logs
      .toReversed()
      .flatMap(({ step, log }) =>
        log.rolls
          .filter(({ generator }) => generator === stream)
          .map(({ stack }) => ({ step, frames: run.side.subject.framesIn(stack) })),
      );
    rolls.set(name, own);
  }
  return { run, still, outcome: trial.outcome, logs, rolls };
}

/** The tick's first use of an object of this sort. */
export function firstUse(
  { run, logs: [{ step, log }] }: Watched,
  isOfSort: (object: object) => boolean,
): Place | undefined {
  const touches = [...log.touches.values()].flat().sort((a, b) => a.index - b.index);
  const first = touches.findIndex(({ object }) => isOfSort(object));
  // A bundler's getters stand between the game and a module, and have no place of their own.
  const own = touches.slice(0, first + 1).findLast(({ site }) => run.placeIn(step, site.offset));
  return own && run.placeIn(step, own.site.offset);
}

/** One touch of one run's step. `order` is small for what was written early. */
export type Written = { place: Place; order: number; run: Timeline; step: number; index: number };

/** One run's last write of a field, and the writes of that step that changed it. */
type Writing = Written & { isOwn: boolean; changes: Touch[] };

export function writerOfField(
  trail: readonly TrailStep[],
  expected: Watched | undefined,
  actual: Watched | undefined,
): Written | undefined {
  const sides = [expected, actual].map((watched, side) => {
    const targets = trail.flatMap((step) => targetOf(step, side));
    const writings = watched ? writingsOf(watched, targets) : [];
    if (trail.at(-1)?.keys[side] !== -1) return writings;
    // Adding other entities to a list does not explain why this one is missing from it.
    return writings.filter(({ changes }) => changes.some(({ key }) => key !== 'push'));
  });
  const betweenTicks = sides.flatMap((side) => side.filter(({ step }) => !isTickStep(step)));
  if (betweenTicks.length === 1) return betweenTicks[0];
  const [[first], [second]] = sides;
  if (!first || !second) return first ?? second;
  if (first.isOwn !== second.isOwn) return first.isOwn ? first : second;
  return changeOnlyIn(second, first) ?? changeOnlyIn(first, second) ?? second;
}

/** The tick's own first. */
function writingsOf({ run, logs }: Watched, targets: Target[]): Writing[] {
  return logs.flatMap(({ step, log }) => {
    const write = lastWriter(log, targets);
    const written = write && writtenBy(run, step, write.touch, write.offset);
    return written ? { ...written, isOwn: write.isOwn, changes: write.changes } : [];
  });
}

/** A line that changed the field in one run only is the news, whatever both went on to do. */
function changeOnlyIn({ run, step, changes }: Writing, other: Writing): Written | undefined {
  const offsets = new Set(other.changes.map(({ site }) => site.offset));
  const sameCode = run.side.subject === other.run.side.subject;
  const touch = sameCode ? changes.findLast(({ site }) => !offsets.has(site.offset)) : undefined;
  return touch && writtenBy(run, step, touch, touch.site.offset);
}

function writtenBy(
  run: Timeline,
  step: number,
  { index }: Touch,
  offset: number,
): Written | undefined {
  const place = run.placeIn(step, offset);
  return place && { place, order: step * 2 ** 24 + index, run, step, index };
}

/** Puts the game's own call in the place of each line that is in a dependency. */
export async function blameOwnCalls(writes: readonly Written[]): Promise<void> {
  let left = writes.filter(({ place }) => inDependency(place));
  while (left.length > 0) {
    const [{ run, step }] = left;
    const some = left.filter((each) => each.run === run && each.step === step);
    const callers = await run.callersOf(step, ...some.map(({ index }) => index));
    for (const [nth, write] of some.entries()) {
      write.place = { ...write.place, ...ownFrame([write.place, ...callers[nth]]) };
    }
    left = left.filter((each) => !some.includes(each));
  }
}

function targetOf({ expected, actual, keys }: TrailStep, side: number): Target[] {
  const { source, type } = side === 0 ? expected : actual;
  if (!source) return [];
  const key = keys[side];
  const isWhole = key === -1 || (type !== 'Object' && (key === 'length' || key === 'size'));
  const isKeyed = source instanceof Map || source instanceof Set;
  const byPosition = isKeyed && typeof key === 'number' && !source.has(key);
  return [{ holder: source, key: isWhole || byPosition ? ANY_KEY : key }];
}

/** The first call that took a number in one run and not in the other. */
export function takerOfRolls(
  stream: string,
  expected: Watched | undefined,
  actual: Watched | undefined,
): Place | undefined {
  const rollsOf = (watched: Watched | undefined): Taking[] => watched?.rolls.get(stream) ?? [];
  const text = (value: unknown): string => JSON.stringify(value);
  if (!expected || !actual) {
    const only = expected ?? actual;
    const lines = new Set(rollsOf(only).map(({ frames }) => text(frames[0])));
    return only && lines.size === 1 ? placeOf(only, rollsOf(only)[0]) : undefined;
  }
  const [fewer, more] = [expected, actual].sort((a, b) => rollsOf(a).length - rollsOf(b).length);
  const extra = rollsOf(more).find((roll, index) => text(roll) !== text(rollsOf(fewer)[index]));
  return extra && placeOf(more, extra);
}

function placeOf({ run }: Watched, { step, frames }: Taking): Place | undefined {
  return run.inPhase(step, ownFrame(frames));
}

/** A generator as the game's code names it. */
export function streamPath(name: string): string {
  if (name !== MAIN_STREAM && !name.startsWith('/')) return name;
  return `ctx.random${name.replace(/\/("(?:[^"\\]|\\.)*")/g, '.stream($1)')}`;
}
