// Second sides that cannot be run beside the first: evidence, an older build, another engine.
import { messageOf } from '../../format/errors.ts';
import { printable } from '../../format/text.ts';
import { Evidence } from '../../run/evidence.ts';
import { describeChanges } from '../../run/policy.ts';
import type { Pictured } from '../../state/tree.ts';
import { conclude, type Examination } from '../conclusion.ts';
import type { Recording } from '../recording.ts';
import { attempt, type Baseline } from './runs/baseline.ts';
import { describeCondition } from './runs/condition.ts';
import type { Subject } from './runs/debug-build.ts';
import { type Side, stepOfTick, Trial } from './runs/trial.ts';
import type { Hunt } from './search/divergence-search.ts';
import {
  type Disagreement,
  diffStills,
  explain,
  firstWriter,
  type Party,
} from './search/explain.ts';
import { stillOf } from './trace/writers.ts';

/** A browser that can replay the same build. */
export interface OtherEngine {
  name: string;
  /** The first tick at which it leaves the recording, or undefined if it never does. */
  divergesAt(recording: Recording): Promise<number | undefined>;
  stateAt(recording: Recording, tick: number): Promise<Pictured>;
}

export async function plainParty(baseline: Baseline, tick: number): Promise<Party> {
  const { side } = baseline;
  return { label: describeCondition(side.condition), still: await baseline.stillAt(tick), side };
}

// One check in 256 passes by chance, so the states may have parted this many checks earlier.
const CHECKS_BACK = 3;

export async function againstEvidence(
  baseline: Baseline,
  notes: Set<string>,
): Promise<Disagreement | undefined> {
  const { recording } = baseline.side;
  const evidence = new Evidence(recording.reader);
  if (evidence.isEmpty) return undefined;
  const { lastTick } = baseline;
  const from = Math.max(0, lastTick - CHECKS_BACK * (recording.header.checkEvery || lastTick));
  const trial = await Trial.start(baseline.side);
  for (const { tick, ...still } of evidence.from(from)) {
    if (tick > recording.lastTick) break;
    await trial.runTo(stepOfTick(tick) + 1);
    const actual = {
      label: describeCondition(baseline.side.condition),
      still: stillOf(trial),
      side: baseline.side,
    };
    if (tick < lastTick && diffStills(still, actual.still, 0).total === 0) continue;
    if (tick > lastTick) {
      notes.add(`The evidence skips tick ${lastTick}, so tick ${tick} is compared instead.`);
    }
    return {
      tick,
      expected: { label: 'the evidence in the file', still, evidenceIn: recording },
      actual,
    };
  }
  return undefined;
}

export async function againstOlder(hunt: Hunt, older: Subject): Promise<Examination | undefined> {
  const { baseline } = hunt;
  const { recording, condition } = baseline.side;
  const side: Side = { subject: older, recording, condition };
  hunt.tried.add('the older build');
  const { parting } = await attempt(baseline, side);
  if (!parting) {
    hunt.notes.add('The older build does just what this one does, so the change is not the cause.');
    return undefined;
  }
  const { tick, still, agrees } = parting;
  const expected = { label: 'the older build', still, side };
  const disagreement = {
    tick,
    expected,
    actual: { ...(await plainParty(baseline, tick)), label: 'this build' },
  };
  const explanation = await explain(disagreement);
  const { changed = [] } = baseline.verdict;
  const since = changed.length > 0 ? ` Since the recording, ${describeChanges(changed)}.` : '';
  const writtenAt = firstWriter(explanation);
  const message = `The two builds compute different states from the same inputs.${since}`;
  explanation.findings.push({ kind: 'build', message, proven: false, writtenAt, tick });
  return conclude(hunt, { disagreement, explanation, reproduced: agrees });
}

export async function inEngine(hunt: Hunt, engine: OtherEngine): Promise<Examination | undefined> {
  const { baseline } = hunt;
  const { recording } = baseline.side;
  const label = `a replay in ${engine.name}`;
  const never = Number.POSITIVE_INFINITY;
  const here = baseline.diverged ? baseline.lastTick : never;
  let there: number;
  try {
    there = (await engine.divergesAt(recording)) ?? never;
  } catch (error) {
    hunt.notes.add(`Could not make ${label}: ${printable(messageOf(error))}`);
    return undefined;
  }
  hunt.tried.add(label);
  const tick = Math.min(here, there);
  // A browser that leaves the recording even sooner explains nothing about why Node does.
  if (here === there || (baseline.diverged && there < here)) return undefined;
  const plain = await plainParty(baseline, tick);
  // A browser's replay shows its state only, and not even that where it stopped within the tick.
  const still = {
    ...plain.still,
    state: (await engine.stateAt(recording, tick)) ?? plain.still.state,
  };
  const parties = [
    { label, still },
    { ...plain, label: 'a replay in Node' },
  ];
  const [expected, actual] = there > here ? parties : parties.toReversed();
  const disagreement = { tick, expected, actual };
  const explanation = await explain(disagreement);
  const writtenAt = firstWriter(explanation);
  const message = `Node and ${engine.name} compute different states from the same inputs, so the logic uses something that is the engine's own.`;
  explanation.findings.push({ kind: 'engine', message, proven: false, writtenAt, tick });
  return conclude(hunt, { disagreement, explanation, reproduced: there > here });
}
