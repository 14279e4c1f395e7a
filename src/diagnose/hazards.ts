// What is wrong in itself, whether or not two runs have been seen to differ because of it.
import { isRetickError, messageOf } from '../format/errors.ts';
import { printable } from '../format/text.ts';
import { diffPictures } from '../state/diff.ts';
import type { Cause } from './diagnosis.ts';
import { type Side, stepOfTick, type Trial } from './runs/trial.ts';
import { inDependency } from './subject.ts';
import { distinct } from './trace/cause.ts';
import { Timeline } from './trace/timeline.ts';
import { stillOf, writerOfField } from './trace/writers.ts';

const MAX_FIELDS = 20;

export function weakReferenceHazards({ surroundings, side }: Trial): Cause[] {
  const causes = surroundings.hazards.map(({ what, stack, tick }): Cause => {
    const frames = side.subject.framesIn(stack);
    const place = frames.find((frame) => !inDependency(frame)) ?? frames[0];
    const use = what === 'deref' ? 'reads a WeakRef' : 'uses a FinalizationRegistry';
    return {
      kind: 'weak-reference',
      message: `The logic ${use}, so it can tell when the garbage collector has run.`,
      proven: false,
      readAt: place && { ...place, phase: tick === 0 ? 'setup' : 'update' },
      tick,
    };
  });
  return distinct(causes);
}

/** Whether this is the message with which `ctx` refuses to be used outside a tick. */
export function isRefusal(message: string | undefined): boolean {
  return /ctx\.\w+ was used outside setup/.test(message ?? '');
}

/** A finding if `draw` used `ctx`, or a note if it failed for another reason. */
export function drawFailureOf({ drawFailure, side }: Trial): Cause | string | undefined {
  if (!drawFailure) return undefined;
  const { thrown, tick } = drawFailure;
  const message = printable(messageOf(thrown), 300);
  const frames = side.subject.framesIn((thrown as Error | undefined)?.stack);
  const place = frames.find((frame) => !inDependency(frame));
  if (!isRetickError(thrown) || !isRefusal(message)) {
    const where = place ? ` at ${printable(place.file)}:${place.line}` : '';
    return `With no screen, draw threw${where} after tick ${tick}, so its later lines were not tried: ${message}`;
  }
  const [expression] = message.split(' ');
  const writtenAt = place && { ...place, phase: 'draw' as const };
  const kind = expression === 'ctx.random' ? 'generator-in-draw' : 'context-in-draw';
  return { kind, message, proven: false, expression, writtenAt, tick: tick + 1 };
}

/** For a `draw` that changed the state before `tick`, though that tick then wrote over it. */
export async function stateChangesInDraw(side: Side, tick: number): Promise<Cause[]> {
  const step = stepOfTick(tick) - 1;
  const run = new Timeline(side, step);
  const before = stillOf(await run.goTo(step));
  const log = await run.logStep();
  const still = stillOf(run.trial);
  const watched = { run, still, outcome: '', logs: [{ step, log }], rolls: new Map() };
  const { differences } = diffPictures(before.state, still.state, MAX_FIELDS);
  const causes = differences.map(
    ({ path, trail, entity, expected, actual }): Cause => ({
      kind: 'draw-changes-state',
      message: `draw changes \`state.${path}\` before tick ${tick}. No later tick was seen to differ for it.`,
      proven: false,
      expression: `state.${path}`,
      writtenAt: writerOfField(trail, undefined, watched)?.place,
      tick,
      entity,
      expected,
      actual,
    }),
  );
  return distinct(causes);
}
