// Explains what the search for runs that leave the plain replay has found.

import { type Cause, firstWriter } from '../diagnosis.ts';
import { oneCausePerFault } from '../one-cause.ts';
import type { Comparison } from '../tracer.ts';
import { comparisonOf, disagreementWithEvidence, plainRun } from './comparisons.ts';
import type { Baseline, Divergence } from './runs/baseline.ts';
import { type Condition, describeCondition } from './runs/condition.ts';
import type { DivergenceSearch } from './search/divergence-search.ts';
import {
  type ComparedRun,
  type Disagreement,
  diffTickStates,
  explainDisagreement,
  type TracedExplanation,
} from './search/explain.ts';

/** With `thorough`, every run that differed in another way adds its causes. */
export async function varyConditions(
  search: DivergenceSearch,
  thorough = false,
): Promise<Comparison | undefined> {
  await search.run();
  const { baseline, best } = search;
  const evidence = baseline.diverged && !best?.agrees && (await fromEvidence(search));
  if (evidence) return evidence;
  if (!best) return undefined;
  const { disagreement, explanation } = await explainDivergence(baseline, best);
  const explained = new Set([JSON.stringify([best.tick, explanation.differences[0]?.path])]);
  for (const divergence of thorough ? search.divergences : []) {
    const { expected, actual } = await disagreementOf(baseline, divergence);
    const [first] = diffTickStates(expected.tickState, actual.tickState, 1).differences;
    const key = JSON.stringify([divergence.tick, first?.path]);
    if (divergence === best || explained.has(key)) continue;
    explained.add(key);
    const { findings } = (await explainDivergence(baseline, divergence)).explanation;
    explanation.findings.push(...findings);
  }
  explanation.findings = oneCausePerFault(explanation.findings);
  return comparisonOf(baseline, disagreement, explanation, best.agrees);
}

/** With a run that diverges from the plain one at the same tick, the cause comes from that run. */
async function fromEvidence({
  baseline,
  best,
  notes,
}: DivergenceSearch): Promise<Comparison | undefined> {
  const disagreement = await disagreementWithEvidence(baseline, notes);
  if (!disagreement) return undefined;
  const explanation = await explainDisagreement(disagreement);
  if (best?.tick === disagreement.tick) {
    explanation.findings.push(...(await explainDivergence(baseline, best)).explanation.findings);
  } else {
    explanation.notes.push(
      'No run here does what the recorder did, so the cause is not known. ' +
        'Look at what the marked line depends on.',
    );
  }
  return comparisonOf(baseline, disagreement, explanation, false);
}

/** The run that agrees with the recording is the expected one. */
async function disagreementOf(baseline: Baseline, divergence: Divergence): Promise<Disagreement> {
  const { tick, config, tickState } = divergence;
  const isRepeat = config.condition === baseline.config.condition;
  const label = isRepeat ? 'another plain replay' : describeCondition(config.condition);
  const varied: ComparedRun = { label, tickState, config };
  const plain = await plainRun(baseline, tick);
  const plainIsWrong = divergence.agrees || baseline.divergesAt(tick);
  return plainIsWrong
    ? { tick, expected: varied, actual: plain }
    : { tick, expected: plain, actual: varied };
}

async function explainDivergence(baseline: Baseline, divergence: Divergence) {
  const disagreement = await disagreementOf(baseline, divergence);
  const explanation = await explainDisagreement(disagreement);
  if (explanation.findings.length === 0) {
    const { config, tick, failure } = divergence;
    const isRepeat =
      config.condition === baseline.config.condition || (await baseline.isUnrepeatableBy(tick));
    const { message, ...suspect } = suspectOf(isRepeat ? undefined : config.condition, explanation);
    explanation.findings.push({
      ...suspect,
      message: failure ? `${message} ${failure.message}` : message,
      proven: false,
      writtenAt: firstWriter(explanation.differences),
      tick,
    });
  }
  return { disagreement, explanation };
}

/** What can be said where no swap ends the divergence. With no `condition`, plain replays differ. */
function suspectOf(
  condition: Condition | undefined,
  { outsideRead, resumesAt }: TracedExplanation,
): Pick<Cause, 'kind' | 'message' | 'readAt'> {
  if (!condition) {
    const message =
      'Two plain replays differ, so the logic reads something that is neither derived nor recorded.';
    return { kind: 'unrepeatable', message, readAt: outsideRead };
  }
  if (condition.yields) {
    const message = 'A timer or a promise changes what the logic sees between ticks.';
    return { kind: 'between-ticks', message };
  }
  const differs =
    `The game differs in ${describeCondition(condition)}, ` +
    'but no single value was found to blame.';
  const resumes = ' The tick resumes a generator, whose progress lies outside the state.';
  return { kind: 'condition', message: differs + (resumesAt ? resumes : ''), readAt: resumesAt };
}
