// What is wrong in itself, whether or not two runs have been seen to differ because of it.

import { isRetickError, messageOf, type RetickError } from '../../../format/errors.ts';
import { formatLocation, ownFrame, phaseOfTick } from '../../../format/source-location.ts';
import { printable, show } from '../../../format/text.ts';
import type { Verdict } from '../../../run/verdict.ts';
import { diffStates, diffTrees } from '../../../state/diff.ts';
import { isUnder } from '../../../state/path-patterns.ts';
import { type Cause, distinct, type FoundDifference } from '../../diagnosis.ts';
import type { Baseline } from '../runs/baseline.ts';
import { describeCondition } from '../runs/condition.ts';
import {
  isTickStep,
  type RunConfig,
  stepOfTick,
  Trial,
  tickOfStep,
  tickStateOf,
} from '../runs/trial.ts';
import { RewindableRun } from '../trace/rewindable-run.ts';
import { blameOwnCalls, writerOfField } from '../trace/writers.ts';

const MAX_FIELDS = 20;
const MAX_COMPARED = 20_000;

export function weakReferenceHazards({ sandbox, config }: Trial): Cause[] {
  const causes = sandbox.hazards.map(({ what, stack, tick }): Cause => {
    const location = ownFrame(config.debugBuild.framesIn(stack));
    const use = what === 'deref' ? 'reads a WeakRef' : 'uses a FinalizationRegistry';
    return {
      kind: 'weak-reference',
      message: `The logic ${use}, so it can tell when the garbage collector has run.`,
      proven: false,
      readAt: location && { ...location, phase: phaseOfTick(tick) },
      tick,
    };
  });
  return distinct(causes);
}

/** Whether this is how `ctx` refuses to be used outside a tick. */
export function isOutsideTick(thrown: unknown): thrown is RetickError<'outside-tick'> {
  return isRetickError(thrown) && thrown.code === 'outside-tick';
}

/** A finding if `draw` used `ctx`, or a note if it failed for another reason. */
export function drawFailureOf({ drawFailure, config }: Trial): Cause | string | undefined {
  if (!drawFailure) return undefined;
  const { thrown, tick } = drawFailure;
  const message = printable(messageOf(thrown), 300);
  const location = ownFrame(config.debugBuild.framesIn((thrown as Error | undefined)?.stack));
  if (!isOutsideTick(thrown)) {
    const where = location ? ` at ${formatLocation(location)}` : '';
    return (
      `With no screen, draw threw${where} after tick ${tick}, ` +
      `so its later lines were not tried: ${message}`
    );
  }
  const expression = `ctx.${thrown.member}`;
  const writtenAt = location && { ...location, phase: 'draw' as const };
  const kind = thrown.member === 'random' ? 'generator-in-draw' : 'context-in-draw';
  return { kind, message, proven: false, expression, writtenAt, tick: tick + 1 };
}

/** For a `draw` that changed the state before `tick`, though that tick then wrote over it. */
export async function stateChangesInDraw(config: RunConfig, tick: number): Promise<Cause[]> {
  const changes = await changesIn(config, stepOfTick(tick) - 1, () => true);
  const causes = changes.map(
    ({ path, entity, expected, actual, writtenAt }): Cause => ({
      kind: 'draw-changes-state',
      message:
        `draw changes \`state.${path}\` before tick ${tick}. ` +
        'No later tick was seen to differ for it.',
      proven: false,
      expression: `state.${path}`,
      writtenAt,
      tick,
      entity,
      expected,
      actual,
    }),
  );
  return distinct(causes);
}

/** Looks into each part that the game calls `constant` after every tick and every frame. */
export async function changedConstants({ config: plain, lastTick }: Baseline): Promise<Cause[]> {
  const config = { ...plain, condition: { ...plain.condition, draws: 1 } };
  const trial = await Trial.start(config);
  const { simulation } = trial;
  let changed: number | undefined;
  while (changed === undefined && trial.position <= stepOfTick(lastTick)) {
    await trial.runTo(trial.position + 1);
    const parts = simulation.fullCheck?.state.constantParts;
    changed = simulation.hashing(() => {
      parts?.update(simulation.state);
      return parts?.changed(simulation.state);
    });
  }
  const listed = changed === undefined ? '' : simulation.fullCheck?.state.options.constant[changed];
  trial.dispose();
  if (!listed) return [];
  const step = trial.position - 1;
  const tick = tickOfStep(step);
  const [change] = await changesIn(config, step, (path) => isUnder(path, listed));
  const { path = listed, ...found } = change ?? {};
  const when = isTickStep(step) ? `tick ${tick}` : `draw before tick ${tick}`;
  const message = `${show(listed)} is listed in \`constant\`, but ${when} changes \`state.${path}\`.`;
  const expression = `state.${path}`;
  return [{ ...found, kind: 'changed-constant', message, proven: false, expression, tick }];
}

/** The first fields that one step changes, each with the line that does it. */
async function changesIn(
  config: RunConfig,
  step: number,
  isWanted: (path: string) => boolean,
): Promise<FoundDifference[]> {
  if (!config.debugBuild.build.traceable) return [];
  const run = new RewindableRun(config, step);
  const before = tickStateOf(await run.goTo(step));
  const log = await run.logStep();
  const tickState = tickStateOf(run.trial);
  const traced = { run, tickState, outcome: '', logs: [{ step, log }], randomDraws: new Map() };
  const differences = diffTrees(before.state, tickState.state, MAX_COMPARED)
    .differences.filter(({ path }) => isWanted(path))
    .slice(0, MAX_FIELDS);
  const writers = differences.map(({ trail }) => writerOfField(trail, undefined, traced));
  await blameOwnCalls(writers.flatMap((writer) => writer ?? []));
  return differences.map(({ trail: _, ...difference }, index) => ({
    ...difference,
    writtenAt: writers[index]?.location,
  }));
}

/** For a run that has come to the end with the same states as a plain replay that matched. */
export function otherResult({ playback, config }: Trial, plain: Verdict): Cause[] {
  const { result: expected } = plain;
  const { result: actual, status } = playback.verdict(playback.atEnd(), false);
  if (status !== 'match' || diffStates(expected, actual).total === 0) return [];
  const [first, second] = [show(expected, 80), show(actual, 80)];
  const message =
    `result() reads something outside the state: it gives ${first} in a plain replay, and ` +
    `${second} in ${describeCondition(config.condition)}.`;
  const { tick } = playback;
  return [
    { kind: 'result', message, proven: false, expression: 'result()', tick, expected, actual },
  ];
}
