import {
  inDependency,
  type SourceLocation,
  sameLocation,
} from '../../../format/source-location.ts';
import { toPlainData, toStateTree } from '../../../state/tree.ts';
import type { Cause } from '../../diagnosis.ts';
import { oneCausePerFault } from '../../one-cause.ts';
import { wordCause } from '../../wording.ts';
import type { HeapDifference } from '../heap/compare.ts';
import { entityOn, follow, formatPath, type HeapPath } from '../heap/path.ts';
import { ABSENT } from '../heap/stores.ts';
import { GENERATORS, LOCAL, REPLACED } from '../runs/roots.ts';
import { isTickStep, stepOfTick, type Trial, tickOfStep } from '../runs/trial.ts';
import { type FirstRead, firstRead } from './first-read.ts';
import {
  callerToBlame,
  declarationOf,
  fingerprintAt,
  firstDifferingStep,
  lastChange,
  type Writer,
  writerIn,
} from './origin.ts';
import type { RewindableRun } from './rewindable-run.ts';
import { type Goal, swapTest } from './swap.ts';

type Runs = readonly [expected: RewindableRun, actual: RewindableRun];
/** `carriedIn` is the step of an earlier tick that made the value differ, for a cause of its own. */
type ValueOrigin = Pick<Cause, 'kind' | 'snapshotTick'> & { writer?: Writer; carriedIn?: number };

const HASHED = ['fields', 'items', 'entries', 'members', 'time'];
const MAX_LINKS = 8;
const MAX_CULPRITS = 4;
const MAX_OTHER_READS = 3;

/** The proven causes of the difference at `tick`, each chain from its root to that tick. */
export async function traceCauses(runs: Runs, tick: number): Promise<Cause[]> {
  const budget = { links: MAX_LINKS };
  return oneCausePerFault(await causesOf(runs, stepOfTick(tick), (trial) => trial.outcome, budget));
}

async function causesOf(
  runs: Runs,
  step: number,
  goal: Goal,
  budget: { links: number },
): Promise<Cause[]> {
  if (budget.links-- <= 0) return [];
  const [expected, actual] = runs;
  let groups = await swapTest(expected, actual, step, goal);
  // A closure that only one run has made cannot be copied, but it can be taken away.
  if (groups.length === 0) groups = await swapTest(actual, expected, step, goal);
  groups = await withoutInsidesOfTypes(actual, step, groups);
  const readings: FirstRead[] = [];
  for (const group of groups.slice(0, MAX_CULPRITS)) {
    readings.push(await firstRead(runs, group, step));
  }
  const causes: Cause[] = [];
  for (const reading of readings.sort((first, second) => first.order - second.order)) {
    const { heapPath } = reading.item;
    const origin = await originOf(runs, heapPath, step);
    const [cause, ...callers] = await describe(runs, reading, origin, step);
    const { carriedIn, writer } = origin;
    const valueThen = (trial: Trial): number => fingerprintAt(trial, heapPath);
    const earlier =
      carriedIn === undefined ? [] : await causesOf(runs, carriedIn, valueThen, budget);
    const moved = !writer && earlier.findLast(({ kind }) => kind !== 'caller');
    // Nothing wrote it: it only moved, as when an entity before it in a list was removed.
    if (moved) Object.assign(moved, { readAt: cause.readAt, tick: cause.tick });
    causes.push(...earlier, ...(moved ? [] : [cause, ...callers]));
  }
  return causes;
}

/** A restored object of one of the game's `types` has other insides, such as pointers, by design. */
async function withoutInsidesOfTypes(
  run: RewindableRun,
  step: number,
  groups: HeapDifference[][],
): Promise<HeapDifference[][]> {
  const { roots, simulation } = await run.goTo(step);
  const types = Object.values(simulation.game.types ?? {});
  const isInside = ({ heapPath }: HeapDifference): boolean =>
    heapPath[0].key === 'state' &&
    follow(roots, heapPath).slots.some(({ holder }) =>
      types.some((type) => holder instanceof type.class),
    );
  const others = groups.filter((group) => !group.every(isInside));
  return others.length > 0 ? others : groups;
}

async function originOf(runs: Runs, heapPath: HeapPath, step: number): Promise<ValueOrigin> {
  const divergence = await firstDifferingStep(runs, heapPath, step);
  const restored = runs.find(({ config }) => config.condition.restoresAt);
  // With no divergence to be seen, the values look alike but are other objects.
  if (restored && (!divergence || restored.trial.restoresIn(divergence.step))) {
    const ticks = restored.config.condition.restoresAt ?? [];
    const snapshotTick = ticks.findLast((tick) => tick < tickOfStep(divergence?.step ?? step)) ?? 0;
    const unbroken = runs[runs[0] === restored ? 1 : 0];
    const writer = await lastChange(unbroken, heapPath, stepOfTick(snapshotTick) + 1);
    return { kind: 'missing-from-snapshot', snapshotTick, writer };
  }
  if (!divergence) return originBeforeStart(runs, heapPath);
  let writer: Writer | undefined;
  // A later frame may have changed the value again, by another line, to the one that did the harm.
  for (const run of isTickStep(divergence.step) ? [] : divergence.changed) {
    writer ??= await lastChange(run, heapPath, step, divergence.step);
  }
  for (const run of divergence.changed) writer ??= await writerIn(run, heapPath, divergence.step);
  if (isTickStep(divergence.step))
    return { kind: 'hidden-state', writer, carriedIn: divergence.step };
  const { collects, yields } = divergence.changed[0].config.condition;
  if (collects) return { kind: 'weak-reference', writer };
  if (yields) return { kind: 'between-ticks', writer };
  if (heapPath[0].key === GENERATORS) return { kind: 'generator-in-draw', writer };
  const inState =
    heapPath[0].key === 'state' && heapPath.slice(1).every(({ kind }) => HASHED.includes(kind));
  return { kind: inState ? 'draw-changes-state' : 'draw-changes-hidden-state', writer };
}

async function originBeforeStart(runs: Runs, heapPath: HeapPath): Promise<ValueOrigin> {
  if (heapPath[0].key === LOCAL) return { kind: 'local' };
  const used = runs.find(({ config }) => config.condition.earlierTicks !== undefined);
  if (!used) return { kind: 'hidden-state' };
  // The earlier match did just what the fresh run does.
  const fresh = runs[runs[0] === used ? 1 : 0];
  const end = stepOfTick(used.config.condition.earlierTicks as number) + 1;
  return { kind: 'left-over-state', writer: await lastChange(fresh, heapPath, end) };
}

/** The finding, and then one for the caller, where the line itself is a shared helper's. */
async function describe(
  runs: Runs,
  reading: FirstRead,
  origin: ValueOrigin,
  step: number,
): Promise<Cause[]> {
  const { heapPath } = reading.item;
  const { kind, writer, snapshotTick, carriedIn } = origin;
  const values = [];
  for (const run of runs) values.push(await valueAround(run, heapPath, step, kind));
  const [, run] = runs;
  const { slots } = follow((await run.goTo(step)).roots, heapPath);
  const [readAt, ...others] = reading.locations;
  const isOldNews = carriedIn === undefined && kind !== 'weak-reference';
  const facts: Omit<Cause, 'message'> = {
    kind,
    proven: true,
    expression: formatPath(heapPath, run.config.debugBuild.nameOf),
    readAt,
    writtenAt: writer?.location ?? (isOldNews ? declarationOf(run, heapPath) : undefined),
    tick: tickOfStep(step),
    writtenTick: writer && tickOfStep(writer.step),
    snapshotTick,
    entity: entityOn(slots),
    expected: values[0],
    actual: values[1],
    readCallers: reading.callers,
    writeCallers: writer?.callers,
    alsoReadAt: others.slice(0, MAX_OTHER_READS),
  };
  const cause = inOwnCode({ ...facts, message: wordCause(facts) });
  if (heapPath[0].key === REPLACED && heapPath.length > 1) {
    cause.message =
      `The game has replaced \`${String(heapPath[1].key)}\` with a function of its own. ` +
      `${cause.message}`;
  }
  const isShared =
    writer?.advances && writer.location.phase === 'draw' && !inDependency(writer.location);
  const writtenAt = isShared && callerToBlame(writer.location, writer.callers);
  if (!writtenAt) return [cause];
  const { expression, tick } = facts;
  const isReadInHelper = readAt && (inDependency(readAt) || sameLocation(readAt, writer.location));
  const ownRead = (isReadInHelper && callerToBlame(readAt, reading.callers)) || readAt;
  const message = `This call is what changes \`${expression}\`.`;
  return [
    cause,
    { kind: 'caller', message, proven: true, expression, readAt: ownRead, writtenAt, tick },
  ];
}

/** Puts the game's own calls in the place of a library's lines. */
function inOwnCode(cause: Cause): Cause {
  const ownCall = (location: SourceLocation | undefined, callers: SourceLocation[] = []) => {
    const [call, ...outer] = callers.filter((caller) => !inDependency(caller));
    return location && inDependency(location) && call
      ? { at: { ...call, phase: location.phase }, outer }
      : undefined;
  };
  const read = ownCall(cause.readAt, cause.readCallers);
  const write = ownCall(cause.writtenAt, cause.writeCallers);
  const alsoReadAt = cause.alsoReadAt?.filter((location) => !inDependency(location));
  return {
    ...cause,
    ...(read && {
      readAt: read.at,
      readCallers: read.outer,
      alsoReadAt,
      libraryReadAt: cause.readAt,
    }),
    ...(write && {
      writtenAt: write.at,
      writeCallers: write.outer,
      libraryWrittenAt: cause.writtenAt,
    }),
  };
}

/** The value before the step. For a cache that a restore has emptied, what it is filled with. */
async function valueAround(
  run: RewindableRun,
  heapPath: HeapPath,
  step: number,
  kind: Cause['kind'],
): Promise<unknown> {
  const trial = await run.goTo(step);
  const { generators, game } = trial.simulation;
  if (heapPath[0].key === GENERATORS) return generators.drawn;
  const isEmpty = (value: unknown): boolean =>
    value === ABSENT || value === undefined || value === null;
  let { value } = follow(trial.roots, heapPath);
  if (isEmpty(value) && kind === 'missing-from-snapshot') {
    const refilled = follow((await run.goTo(step + 1)).roots, heapPath).value;
    if (!isEmpty(refilled)) value = refilled;
  }
  if (value === ABSENT) return heapPath.at(-1)?.kind === 'members' ? false : undefined;
  return toPlainData(toStateTree(value, { types: game.types }));
}
