// What is wrong in itself, whether or not two runs have been seen to differ because of it.

import { isRetickError, messageOf, type RetickError } from '../../../format/errors.ts';
import { formatLocation, ownFrame, phaseOfTick } from '../../../format/source-location.ts';
import { printable, show } from '../../../format/text.ts';
import type { Verdict } from '../../../run/verdict.ts';
import { diffStates, diffTrees } from '../../../state/diff.ts';
import { type Cause, distinct } from '../../diagnosis.ts';
import { describeCondition } from '../runs/condition.ts';
import { type RunConfig, stepOfTick, type Trial, tickStateOf } from '../runs/trial.ts';
import { RewindableRun } from '../trace/rewindable-run.ts';
import { blameOwnCalls, writerOfField } from '../trace/writers.ts';

const MAX_FIELDS = 20;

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
    return `With no screen, draw threw${where} after tick ${tick}, so its later lines were not tried: ${message}`;
  }
  const expression = `ctx.${thrown.member}`;
  const writtenAt = location && { ...location, phase: 'draw' as const };
  const kind = thrown.member === 'random' ? 'generator-in-draw' : 'context-in-draw';
  return { kind, message, proven: false, expression, writtenAt, tick: tick + 1 };
}

/** For a `draw` that changed the state before `tick`, though that tick then wrote over it. */
export async function stateChangesInDraw(config: RunConfig, tick: number): Promise<Cause[]> {
  const step = stepOfTick(tick) - 1;
  const run = new RewindableRun(config, step);
  const before = tickStateOf(await run.goTo(step));
  const log = await run.logStep();
  const tickState = tickStateOf(run.trial);
  const traced = { run, tickState, outcome: '', logs: [{ step, log }], randomDraws: new Map() };
  const { differences } = diffTrees(before.state, tickState.state, MAX_FIELDS);
  const writers = differences.map(({ trail }) => writerOfField(trail, undefined, traced));
  await blameOwnCalls(writers.flatMap((writer) => writer ?? []));
  const causes = differences.map(
    ({ path, entity, expected, actual }, index): Cause => ({
      kind: 'draw-changes-state',
      message: `draw changes \`state.${path}\` before tick ${tick}. No later tick was seen to differ for it.`,
      proven: false,
      expression: `state.${path}`,
      writtenAt: writers[index]?.location,
      tick,
      entity,
      expected,
      actual,
    }),
  );
  return distinct(causes);
}

/** For a run that has come to the end with the same states as a plain replay that matched. */
export function otherResult({ playback, config }: Trial, plain: Verdict): Cause[] {
  const { result: expected } = plain;
  const { result: actual, status } = playback.verdict(playback.atEnd());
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
