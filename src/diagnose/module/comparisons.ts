// A module game's plain replay beside each other kind of run.

import { Evidence } from '../../run/evidence.ts';
import type { StateTree } from '../../state/tree.ts';
import type { Comparison, Explanation } from '../tracer.ts';
import { historyOf } from './history.ts';
import { type Baseline, runBeside } from './runs/baseline.ts';
import { describeCondition } from './runs/condition.ts';
import type { DebugBuild } from './runs/debug-build.ts';
import { stepOfTick, Trial, tickStateOf } from './runs/trial.ts';
import {
  type ComparedRun,
  type Disagreement,
  diffTickStates,
  explainDisagreement,
} from './search/explain.ts';

export async function plainRun(baseline: Baseline, tick: number): Promise<ComparedRun> {
  const { config } = baseline;
  const tickState = await baseline.tickStateAt(tick);
  return { label: describeCondition(config.condition), tickState, config };
}

export function comparisonOf(
  baseline: Baseline,
  disagreement: Disagreement,
  explanation: Explanation,
  reproduced: boolean,
): Comparison {
  const { compared, differences, findings, notes } = explanation;
  // A run that cannot be repeated here, such as the evidence in a file, is taken at its word.
  const isKnownRight = reproduced || disagreement.expected.config === undefined;
  const coincides = baseline.divergesAt(disagreement.tick);
  if (coincides && !isKnownRight) {
    notes.push('Neither run agrees with the recording, but they part just where it does.');
  }
  const explainsRecording = isKnownRight || coincides;
  const history = () => historyOf(disagreement);
  return { compared, differences, findings, notes, reproduced, explainsRecording, history };
}

export async function compareWithOlder(
  baseline: Baseline,
  older: DebugBuild,
): Promise<Comparison | undefined> {
  const config = { ...baseline.config, debugBuild: older };
  const { divergence } = await runBeside(baseline, config);
  if (!divergence) return undefined;
  const { tick, tickState, agrees } = divergence;
  const expected = { label: 'the older build', tickState, config };
  const disagreement = { tick, expected, actual: await plainRun(baseline, tick) };
  return comparisonOf(baseline, disagreement, await explainDisagreement(disagreement), agrees);
}

/** A browser's replay shows its state only. */
export async function compareWithState(
  baseline: Baseline,
  tick: number,
  state: StateTree,
  isExpected: boolean,
): Promise<Comparison> {
  const plain = await plainRun(baseline, tick);
  const other = { label: 'a browser', tickState: { ...plain.tickState, state } };
  const [expected, actual] = isExpected ? [other, plain] : [plain, other];
  const disagreement = { tick, expected, actual };
  return comparisonOf(baseline, disagreement, await explainDisagreement(disagreement), isExpected);
}

// One check in 256 passes by chance, so the states may have diverged this many checks earlier.
const CHECKS_BACK = 3;

export async function disagreementWithEvidence(
  baseline: Baseline,
  notes: Set<string>,
): Promise<Disagreement | undefined> {
  const { config, lastTick } = baseline;
  const { recording } = config;
  const evidence = new Evidence(recording.reader);
  if (evidence.isEmpty) return undefined;
  const from = Math.max(
    0,
    lastTick - CHECKS_BACK * (recording.reader.schedule.longestGap || lastTick),
  );
  const trial = await Trial.start(config);
  for (const { tick, ...tickState } of evidence.from(from)) {
    if (tick > recording.lastTick) break;
    await trial.runTo(stepOfTick(tick) + 1);
    const label = describeCondition(config.condition);
    const actual = { label, tickState: tickStateOf(trial), config };
    if (tick < lastTick && diffTickStates(tickState, actual.tickState, 0).total === 0) continue;
    if (tick > lastTick) {
      notes.add(`The evidence skips tick ${lastTick}, so tick ${tick} is compared instead.`);
    }
    const expected = { label: 'the evidence in the file', tickState, evidenceIn: recording };
    return { tick, expected, actual };
  }
  return undefined;
}
