// Which line gave a field of the state the value that it has after a tick.

import { inDependency, ownFrame, type SourceLocation } from '../../../format/source-location.ts';
import { MAIN_STREAM } from '../../../sources/random.ts';
import type { TrailStep } from '../../../state/diff.ts';
import type { Access, Log } from '../heap/access-logger.ts';
import { isTickStep, stepOfTick, type TickState, tickStateOf } from '../runs/trial.ts';
import { type AccessTarget, ANY_KEY, lastWriter } from './accesses.ts';
import type { RewindableRun } from './rewindable-run.ts';

type RandomCall = { step: number; frames: SourceLocation[] };

/** One tick of an instrumented run, with what came just before it. */
export type TracedTick = {
  run: RewindableRun;
  tickState: TickState;
  outcome: string;
  /** The tick's own log first. */
  logs: { step: number; log: Log }[];
  /** For each stream, the calls behind each number that was taken from it. */
  randomDraws: Map<string, RandomCall[]>;
};

export async function traceTick(run: RewindableRun, tick: number): Promise<TracedTick> {
  const step = stepOfTick(tick);
  // Any wait after the tick before would let the promises that it settled run unlogged.
  const trial = await run.goTo(Math.max(0, step - 2));
  if (tick > 0) trial.step();
  const before = await run.logStep();
  const logs = [
    { step, log: await run.logStep() },
    { step: step - 1, log: before },
  ];
  const tickState = tickStateOf(trial);
  const randomDraws: TracedTick['randomDraws'] = new Map();
  for (const name of Object.keys(tickState.randomDraws)) {
    const stream = trial.simulation.generators.get(name);
    const own = logs
      .toReversed()
      .flatMap(({ step, log }) =>
        log.randomDraws
          .filter(({ generator }) => generator === stream)
          .map(({ stack }) => ({ step, frames: run.config.debugBuild.framesIn(stack) })),
      );
    randomDraws.set(name, own);
  }
  return { run, tickState, outcome: trial.outcome, logs, randomDraws };
}

/** The tick's first use of an object of this sort. */
export function firstUse(
  { run, logs: [{ step, log }] }: TracedTick,
  isOfSort: (object: object) => boolean,
): SourceLocation | undefined {
  const accesses = [...log.accesses.values()].flat().sort((a, b) => a.index - b.index);
  const first = accesses.findIndex(({ object }) => isOfSort(object));
  // A bundler's getters stand between the game and a module, and have no place of their own.
  const own = accesses
    .slice(0, first + 1)
    .findLast(({ site }) => run.locationIn(step, site.offset));
  return own && run.locationIn(step, own.site.offset);
}

/** One access of one run's step. `order` is small for what was written early. */
export type Written = {
  location: SourceLocation;
  order: number;
  run: RewindableRun;
  step: number;
  index: number;
};

/** One run's last write of a field, and the writes of that step that changed it. */
type Writing = Written & { isOwn: boolean; changes: Access[] };

export function writerOfField(
  trail: readonly TrailStep[],
  expected: TracedTick | undefined,
  actual: TracedTick | undefined,
): Written | undefined {
  const sides = [expected, actual].map((traced, side) => {
    const targets = trail.flatMap((step) => targetOf(step, side));
    const writings = traced ? writingsOf(traced, targets) : [];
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
function writingsOf({ run, logs }: TracedTick, targets: AccessTarget[]): Writing[] {
  return logs.flatMap(({ step, log }) => {
    const write = lastWriter(log, targets);
    const written = write && writtenBy(run, step, write.access, write.offset);
    return written ? { ...written, isOwn: write.isOwn, changes: write.changes } : [];
  });
}

/** A line that changed the field in one run only is the news, whatever both went on to do. */
function changeOnlyIn({ run, step, changes }: Writing, other: Writing): Written | undefined {
  const offsets = new Set(other.changes.map(({ site }) => site.offset));
  const sameCode = run.config.debugBuild === other.run.config.debugBuild;
  const access = sameCode ? changes.findLast(({ site }) => !offsets.has(site.offset)) : undefined;
  return access && writtenBy(run, step, access, access.site.offset);
}

function writtenBy(
  run: RewindableRun,
  step: number,
  { index }: Access,
  offset: number,
): Written | undefined {
  const location = run.locationIn(step, offset);
  return location && { location, order: step * 2 ** 24 + index, run, step, index };
}

/** Puts the game's own call in the place of each line that is in a dependency. */
export async function blameOwnCalls(writes: readonly Written[]): Promise<void> {
  let left = writes.filter(({ location }) => inDependency(location));
  while (left.length > 0) {
    const [{ run, step }] = left;
    const some = left.filter((each) => each.run === run && each.step === step);
    const callers = await run.callersOf(step, ...some.map(({ index }) => index));
    for (const [nth, write] of some.entries()) {
      write.location = { ...write.location, ...ownFrame([write.location, ...callers[nth]]) };
    }
    left = left.filter((each) => !some.includes(each));
  }
}

function targetOf({ expected, actual, keys }: TrailStep, side: number): AccessTarget[] {
  const { source, type } = side === 0 ? expected : actual;
  if (!source) return [];
  const key = keys[side];
  const isWhole = key === -1 || (type !== 'Object' && (key === 'length' || key === 'size'));
  const isKeyed = source instanceof Map || source instanceof Set;
  const byPosition = isKeyed && typeof key === 'number' && !source.has(key);
  return [{ holder: source, key: isWhole || byPosition ? ANY_KEY : key }];
}

/** The first call that took a number in one run and not in the other. */
export function extraRandomCall(
  stream: string,
  expected: TracedTick | undefined,
  actual: TracedTick | undefined,
): SourceLocation | undefined {
  const randomDrawsOf = (traced: TracedTick | undefined): RandomCall[] =>
    traced?.randomDraws.get(stream) ?? [];
  const text = (value: unknown): string => JSON.stringify(value);
  if (!expected || !actual) {
    const only = expected ?? actual;
    const lines = new Set(randomDrawsOf(only).map(({ frames }) => text(frames[0])));
    return only && lines.size === 1 ? locationOf(only, randomDrawsOf(only)[0]) : undefined;
  }
  const [fewer, more] = [expected, actual].sort(
    (a, b) => randomDrawsOf(a).length - randomDrawsOf(b).length,
  );
  const extra = randomDrawsOf(more).find(
    (randomDraw, index) => text(randomDraw) !== text(randomDrawsOf(fewer)[index]),
  );
  return extra && locationOf(more, extra);
}

function locationOf({ run }: TracedTick, { step, frames }: RandomCall): SourceLocation | undefined {
  return run.inPhase(step, ownFrame(frames));
}

/** A generator as the game's code names it. */
export function streamPath(name: string): string {
  if (name !== MAIN_STREAM && !name.startsWith('/')) return name;
  return `ctx.random${name.replace(/\/("(?:[^"\\]|\\.)*")/g, '.stream($1)')}`;
}
