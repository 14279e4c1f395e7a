// Second sides that cannot be run beside the first: evidence, an older build, another engine.
import { messageOf } from '../../format/errors.ts';
import { printable } from '../../format/text.ts';
import { Evidence } from '../../run/evidence.ts';
import { describeChanges } from '../../run/policy.ts';
import type { StateTree } from '../../state/tree.ts';
import { conclude, type Examination } from '../conclusion.ts';
import type { Recording } from '../recording.ts';
import { type Baseline, runBeside } from './runs/baseline.ts';
import { describeCondition } from './runs/condition.ts';
import type { DebugBuild } from './runs/debug-build.ts';
import { type RunConfig, stepOfTick, Trial } from './runs/trial.ts';
import type { DivergenceSearch } from './search/divergence-search.ts';
import {
  type ComparedRun,
  type Disagreement,
  diffTickStates,
  explainDisagreement,
  firstWriter,
} from './search/explain.ts';
import { tickStateOf } from './trace/writers.ts';

/** A browser that can replay the same build. */
export interface OtherEngine {
  name: string;
  /** The first tick at which it leaves the recording, or undefined if it never does. */
  divergesAt(recording: Recording): Promise<number | undefined>;
  stateAt(recording: Recording, tick: number): Promise<StateTree>;
}

export async function plainRun(baseline: Baseline, tick: number): Promise<ComparedRun> {
  const { config } = baseline;
  return {
    label: describeCondition(config.condition),
    tickState: await baseline.tickStateAt(tick),
    config,
  };
}

// One check in 256 passes by chance, so the states may have diverged this many checks earlier.
const CHECKS_BACK = 3;

export async function againstEvidence(
  baseline: Baseline,
  notes: Set<string>,
): Promise<Disagreement | undefined> {
  const { recording } = baseline.config;
  const evidence = new Evidence(recording.reader);
  if (evidence.isEmpty) return undefined;
  const { lastTick } = baseline;
  const from = Math.max(0, lastTick - CHECKS_BACK * (recording.header.checkEvery || lastTick));
  const trial = await Trial.start(baseline.config);
  for (const { tick, ...tickState } of evidence.from(from)) {
    if (tick > recording.lastTick) break;
    await trial.runTo(stepOfTick(tick) + 1);
    const actual = {
      label: describeCondition(baseline.config.condition),
      tickState: tickStateOf(trial),
      config: baseline.config,
    };
    if (tick < lastTick && diffTickStates(tickState, actual.tickState, 0).total === 0) continue;
    if (tick > lastTick) {
      notes.add(`The evidence skips tick ${lastTick}, so tick ${tick} is compared instead.`);
    }
    return {
      tick,
      expected: { label: 'the evidence in the file', tickState, evidenceIn: recording },
      actual,
    };
  }
  return undefined;
}

export async function againstOlder(
  search: DivergenceSearch,
  older: DebugBuild,
): Promise<Examination | undefined> {
  const { baseline } = search;
  const { recording, condition } = baseline.config;
  const config: RunConfig = { debugBuild: older, recording, condition };
  search.tried.add('the older build');
  const { divergence } = await runBeside(baseline, config);
  if (!divergence) {
    search.notes.add(
      'The older build does just what this one does, so the change is not the cause.',
    );
    return undefined;
  }
  const { tick, tickState, agrees } = divergence;
  const expected = { label: 'the older build', tickState, config };
  const disagreement = {
    tick,
    expected,
    actual: { ...(await plainRun(baseline, tick)), label: 'this build' },
  };
  const explanation = await explainDisagreement(disagreement);
  const { changed = [] } = baseline.verdict;
  const since = changed.length > 0 ? ` Since the recording, ${describeChanges(changed)}.` : '';
  const writtenAt = firstWriter(explanation);
  const message = `The two builds compute different states from the same inputs.${since}`;
  explanation.findings.push({ kind: 'build', message, proven: false, writtenAt, tick });
  return conclude(search, { disagreement, explanation, reproduced: agrees });
}

export async function inEngine(
  search: DivergenceSearch,
  engine: OtherEngine,
): Promise<Examination | undefined> {
  const { baseline } = search;
  const { recording } = baseline.config;
  const label = `a replay in ${engine.name}`;
  const never = Number.POSITIVE_INFINITY;
  const here = baseline.diverged ? baseline.lastTick : never;
  let there: number;
  try {
    there = (await engine.divergesAt(recording)) ?? never;
  } catch (error) {
    search.notes.add(`Could not make ${label}: ${printable(messageOf(error))}`);
    return undefined;
  }
  search.tried.add(label);
  const tick = Math.min(here, there);
  // A browser that leaves the recording even sooner explains nothing about why Node does.
  if (here === there || (baseline.diverged && there < here)) return undefined;
  const plain = await plainRun(baseline, tick);
  // A browser's replay shows its state only, and not even that where it stopped within the tick.
  const tickState = {
    ...plain.tickState,
    state: (await engine.stateAt(recording, tick)) ?? plain.tickState.state,
  };
  const comparedRuns = [
    { label, tickState },
    { ...plain, label: 'a replay in Node' },
  ];
  const [expected, actual] = there > here ? comparedRuns : comparedRuns.toReversed();
  const disagreement = { tick, expected, actual };
  const explanation = await explainDisagreement(disagreement);
  const writtenAt = firstWriter(explanation);
  const message = `Node and ${engine.name} compute different states from the same inputs, so the logic uses something that is the engine's own.`;
  explanation.findings.push({ kind: 'engine', message, proven: false, writtenAt, tick });
  return conclude(search, { disagreement, explanation, reproduced: there > here });
}
