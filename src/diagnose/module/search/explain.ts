// From two runs that disagree to the fields, the lines and the cause.
import { messageOf } from '../../../format/errors.ts';
import { printable } from '../../../format/text.ts';
import type { Place } from '../../../run/game.ts';
import { diffPictures } from '../../../state/diff.ts';
import type { Diagnosis, FoundDifference } from '../../diagnosis.ts';
import type { Recording } from '../../recording.ts';
import { isSuspended } from '../heap/checkpoint.ts';
import { isOutside } from '../heap/hidden.ts';
import { rerunsFor } from '../runs/baseline.ts';
import { type Side, stepOfTick } from '../runs/trial.ts';
import { traceCauses } from '../trace/cause.ts';
import { Timeline } from '../trace/timeline.ts';
import {
  blameOwnCalls,
  firstUse,
  type Still,
  streamPath,
  takerOfRolls,
  type Watched,
  watchTick,
  writerOfField,
} from '../trace/writers.ts';

/** One of the two runs. One that is known only from a file or a browser has no `side`. */
export type Party = { label: string; still: Still; side?: Side; evidenceIn?: Recording };

export type Disagreement = { tick: number; expected: Party; actual: Party };

export type Explanation = Required<
  Pick<Diagnosis, 'compared' | 'differences' | 'findings' | 'notes'>
> & {
  /** Where the tick uses `process` or one of Node's modules, if it does. */
  outsideRead?: Place;
  /** Where it resumes a generator function or an iterator, if it does. */
  resumesAt?: Place;
};

// Many are looked at, so that the earliest written can come first.
const TRACED_FIELDS = 2000;
const LISTED_FIELDS = 100;

export async function explain(disagreement: Disagreement): Promise<Explanation> {
  const { tick, expected, actual } = disagreement;
  const { differences, total } = diffStills(expected.still, actual.still);
  const compared = { tick, expected: expected.label, actual: actual.label, fields: total };
  const explanation: Explanation = { compared, differences, findings: [], notes: [] };
  try {
    await trace(disagreement, explanation);
  } catch (error) {
    const reason = printable(messageOf(error));
    explanation.notes.push(`No lines are given, since the instrumented game failed: ${reason}`);
  }
  explanation.differences = explanation.differences.slice(0, LISTED_FIELDS);
  return explanation;
}

export function diffStills(
  expected: Still,
  actual: Still,
  limit = TRACED_FIELDS,
): { differences: FoundDifference[]; total: number } {
  const { differences, total } = diffPictures(expected.state, actual.state, limit);
  const streams = rolledApart(expected, actual).map((name) => ({
    path: streamPath(name),
    expected: expected.rolls[name] ?? 0,
    actual: actual.rolls[name] ?? 0,
    entity: 'numbers drawn so far',
  }));
  const fields = differences.map(({ trail: _, ...difference }) => difference);
  return { differences: [...fields, ...streams], total: total + streams.length };
}

/** The line that wrote the earliest of the differences. */
export function firstWriter({ differences }: Explanation): Place | undefined {
  return differences.find(({ writtenAt }) => writtenAt)?.writtenAt;
}

function rolledApart({ rolls: expected }: Still, { rolls: actual }: Still): string[] {
  return Object.keys({ ...expected, ...actual }).filter((name) => expected[name] !== actual[name]);
}

async function trace(
  { tick, expected, actual }: Disagreement,
  explanation: Explanation,
): Promise<void> {
  const watch = async ({ side }: Party): Promise<Watched | undefined> =>
    side?.subject.build.traceable
      ? watchTick(new Timeline(side, stepOfTick(tick)), tick)
      : undefined;
  const watched = [await watch(expected), await watch(actual)];
  const areEqual = (): boolean => Boolean(watched[0] && watched[0].outcome === watched[1]?.outcome);
  // Tracing waits between steps, which lets promises run in the plain replay too.
  const yielding = [expected, actual].findIndex(({ side }) => side?.condition.yields);
  if (yielding >= 0 && areEqual()) watched[1 - yielding] = undefined;
  // A fault that comes and goes may need several runs to show again.
  for (let left = rerunsFor(tick); left > 0 && areEqual(); left--) watched[1] = await watch(actual);
  const [first, second] = watched;
  if (!first && !second) return;
  explanation.outsideRead = second && firstUse(second, isOutside);
  explanation.resumesAt = second && firstUse(second, isSuspended);
  if (areEqual()) {
    explanation.notes.push('No lines are given: once instrumented, the two runs did not differ.');
    return;
  }
  explanation.differences = await withWriters(explanation.differences, [expected, actual], watched);
  if (!first || !second || expected.side?.subject !== actual.side?.subject) return;
  explanation.findings = await traceCauses([first.run, second.run], tick);
}

/** The earliest written of the differences, in that order, each with its line. */
async function withWriters(
  differences: FoundDifference[],
  parties: Party[],
  watched: (Watched | undefined)[],
): Promise<FoundDifference[]> {
  const [first, second] = watched;
  const [expected, actual] = parties.map(({ still }, index) => watched[index]?.still ?? still);
  const traced = diffPictures(expected.state, actual.state, TRACED_FIELDS).differences;
  const writers = new Map(
    traced.map(({ path, trail }) => [path, writerOfField(trail, first, second)]),
  );
  const takers = new Map(
    rolledApart(expected, actual).map((name) => [
      streamPath(name),
      takerOfRolls(name, first, second),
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
    writtenAt: writers.get(each.path)?.place ?? takers.get(each.path),
  }));
}
