// From two runs that disagree to the fields, the lines and the cause.

import { messageOf } from '../../../format/errors.ts';
import type { SourceLocation } from '../../../format/source-location.ts';
import { printable } from '../../../format/text.ts';
import { diffTrees } from '../../../state/diff.ts';
import type { FoundDifference } from '../../diagnosis.ts';
import type { Recording } from '../../recording.ts';
import type { Explanation } from '../../tracer.ts';
import { isSuspended } from '../heap/checkpoint.ts';
import { isOutside } from '../heap/hidden.ts';
import { traceInterpreted } from '../interpreted/trace.ts';
import { rerunsFor } from '../runs/baseline.ts';
import { type RunConfig, stepOfTick, type TickState } from '../runs/trial.ts';
import { traceCauses } from '../trace/cause.ts';
import { RewindableRun } from '../trace/rewindable-run.ts';
import {
  blameOwnCalls,
  extraRandomCall,
  firstUse,
  streamPath,
  type TracedTick,
  traceTick,
  writerOfField,
} from '../trace/writers.ts';

/** One of the two runs. One that is known only from a file or a browser has no `config`. */
export type ComparedRun = {
  label: string;
  tickState: TickState;
  config?: RunConfig;
  evidenceIn?: Recording;
};

export type Disagreement = { tick: number; expected: ComparedRun; actual: ComparedRun };

export type TracedExplanation = Explanation & {
  /** Where the tick uses `process` or one of Node's modules, if it does. */
  outsideRead?: SourceLocation;
  /** Where it resumes a generator function or an iterator, if it does. */
  resumesAt?: SourceLocation;
};

// Many are looked at, so that the earliest written can come first.
const TRACED_FIELDS = 2000;
const LISTED_FIELDS = 100;

export async function explainDisagreement(disagreement: Disagreement): Promise<TracedExplanation> {
  const { tick, expected, actual } = disagreement;
  const { differences, total } = diffTickStates(expected.tickState, actual.tickState);
  const compared = { tick, expected: expected.label, actual: actual.label, fields: total };
  const explanation: TracedExplanation = { compared, differences, findings: [], notes: [] };
  try {
    const isInterpreted = (expected.config ?? actual.config)?.debugBuild.build.traceable === false;
    if (isInterpreted) await traceInterpreted([expected.config, actual.config], tick, explanation);
    else await trace(disagreement, explanation);
  } catch (error) {
    const reason = printable(messageOf(error));
    explanation.notes.push(`No lines are given, since the instrumented game failed: ${reason}`);
  }
  explanation.differences = explanation.differences.slice(0, LISTED_FIELDS);
  return explanation;
}

export function diffTickStates(
  expected: TickState,
  actual: TickState,
  limit = TRACED_FIELDS,
): { differences: FoundDifference[]; total: number } {
  const { differences, total } = diffTrees(expected.state, actual.state, limit);
  const streams = differingStreams(expected, actual).map((name) => ({
    path: streamPath(name),
    expected: expected.randomDraws[name] ?? 0,
    actual: actual.randomDraws[name] ?? 0,
    entity: 'numbers drawn so far',
  }));
  const fields = differences.map(({ trail: _, ...difference }) => difference);
  return { differences: [...fields, ...streams], total: total + streams.length };
}

function differingStreams(
  { randomDraws: expected }: TickState,
  { randomDraws: actual }: TickState,
): string[] {
  return Object.keys({ ...expected, ...actual }).filter((name) => expected[name] !== actual[name]);
}

async function trace(
  { tick, expected, actual }: Disagreement,
  explanation: TracedExplanation,
): Promise<void> {
  const watch = async ({ config }: ComparedRun): Promise<TracedTick | undefined> =>
    config ? traceTick(new RewindableRun(config, stepOfTick(tick)), tick) : undefined;
  const traced = [await watch(expected), await watch(actual)];
  const areEqual = (): boolean => Boolean(traced[0] && traced[0].outcome === traced[1]?.outcome);
  // Tracing waits between steps, which lets promises run in the plain replay too.
  const yielding = [expected, actual].findIndex(({ config }) => config?.condition.yields);
  if (yielding >= 0 && areEqual()) traced[1 - yielding] = undefined;
  // A fault that comes and goes may need several runs to show again.
  for (let left = rerunsFor(tick); left > 0 && areEqual(); left--) traced[1] = await watch(actual);
  const [first, second] = traced;
  if (!first && !second) return;
  explanation.outsideRead = second && firstUse(second, isOutside);
  explanation.resumesAt = second && firstUse(second, isSuspended);
  if (areEqual()) {
    explanation.notes.push('No lines are given: once instrumented, the two runs did not differ.');
    return;
  }
  explanation.differences = await withWriters(explanation.differences, [expected, actual], traced);
  if (!first || !second || expected.config?.debugBuild !== actual.config?.debugBuild) return;
  explanation.findings = await traceCauses([first.run, second.run], tick);
}

/** The earliest written of the differences, in that order, each with its line. */
async function withWriters(
  differences: FoundDifference[],
  comparedRuns: ComparedRun[],
  traced: (TracedTick | undefined)[],
): Promise<FoundDifference[]> {
  const [first, second] = traced;
  const [expected, actual] = comparedRuns.map(
    ({ tickState }, index) => traced[index]?.tickState ?? tickState,
  );
  const fields = diffTrees(expected.state, actual.state, TRACED_FIELDS).differences;
  const writers = new Map(
    fields.map(({ path, trail }) => [path, writerOfField(trail, first, second)]),
  );
  const randomCalls = new Map(
    differingStreams(expected, actual).map((name) => [
      streamPath(name),
      extraRandomCall(name, first, second),
    ]),
  );
  const orderOf = ({ path }: FoundDifference): number =>
    writers.get(path)?.order ?? Number.MAX_SAFE_INTEGER;
  const listed = differences
    .toSorted((one, other) => orderOf(one) - orderOf(other))
    .slice(0, LISTED_FIELDS);
  await blameOwnCalls(listed.flatMap(({ path }) => writers.get(path) ?? []));
  return listed.map((each) => ({
    ...each,
    writtenAt: writers.get(each.path)?.location ?? randomCalls.get(each.path),
  }));
}
