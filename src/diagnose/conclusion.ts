import { show } from '../format/text.ts';
import { describeChanges } from '../run/policy.ts';
import type { Cause, Diagnosis } from './diagnosis.ts';
import { sameLocation } from './module/runs/debug-build.ts';
import type { DivergenceSearch } from './module/search/divergence-search.ts';
import type { Disagreement, Explanation } from './module/search/explain.ts';
import { distinct } from './module/trace/cause.ts';
import { fieldName } from './report/chain.ts';

/** A diagnosis, and the two runs behind it for a report to show. */
export type Examination = { diagnosis: Diagnosis; disagreement?: Disagreement };

/** `reproduced`: one of the two runs agrees with the recording where the plain replay does not. */
export type Found = { disagreement: Disagreement; explanation: Explanation; reproduced: boolean };

export const NEXT_TIME =
  'Next time, record with --evidence, which stores states to compare with, or keep a second ' +
  "player's file of the same match.";

/** Puts what a hunt found into a verdict, and says no more than was shown. */
export function conclude(search: DivergenceSearch, found?: Found): Examination {
  const { verdict, diverged, lastTick } = search.baseline;
  const causes = found?.explanation.findings ?? [];
  const diagnosis: Diagnosis = {
    ...verdict,
    differences: found?.explanation.differences ?? [],
    findings: [...causes, ...distinct(search.hazards).filter((each) => !isCovered(each, causes))],
    tried: [...search.tried],
    notes: [...search.notes, ...(found?.explanation.notes ?? [])],
  };
  const lost = `Could not reproduce the recording, which a replay leaves at tick ${lastTick}`;
  if (diverged && verdict.changed && !found?.reproduced) {
    diagnosis.notes?.push(
      `The build has changed: ${describeChanges(verdict.changed)}. Name the recorded one with --against.`,
    );
  }
  if (!found) {
    if (!diverged) return { diagnosis: judged(diagnosis) };
    const message = `${lost}: every run here does the same, so there is nothing to compare. ${verdict.message} ${NEXT_TIME}`;
    return { diagnosis: { ...diagnosis, message, reproduced: false } };
  }

  const { disagreement, explanation, reproduced } = found;
  const { tick, expected, actual } = disagreement;
  const summary = summarize(explanation, verdict.message);
  Object.assign(diagnosis, {
    status: 'diverged',
    compared: explanation.compared,
    result: undefined,
  });
  if (!diverged) {
    const message = `${summary} It does so in ${actual.label}, though not in ${expected.label}.`;
    return { diagnosis: { ...diagnosis, tick, message }, disagreement };
  }
  const fromFile = expected.config === undefined;
  if (reproduced || fromFile || search.baseline.divergesAt(tick)) {
    if (!reproduced && !fromFile) {
      diagnosis.notes?.push(
        'Neither run agrees with the recording, but they part just where it does.',
      );
    }
    const first = Math.min(tick, lastTick);
    return { diagnosis: { ...diagnosis, tick: first, message: summary, reproduced }, disagreement };
  }
  const message = `${lost}. Two other runs disagree, which may be the same fault. ${summary} ${NEXT_TIME}`;
  return { diagnosis: { ...diagnosis, message, reproduced }, disagreement };
}

/** A game that breaks a rule is no match, even if no run has differed for it yet. */
function judged(diagnosis: Diagnosis): Diagnosis {
  const [finding] = diagnosis.findings ?? [];
  if (!finding || diagnosis.status !== 'match') return diagnosis;
  const message = `No two runs differed, but the game breaks a rule. ${finding.message}`;
  return { ...diagnosis, status: 'rejected', tick: finding.tick, message };
}

/** Whether a proven cause says the same. */
function isCovered(hazard: Cause, causes: readonly Cause[]): boolean {
  return causes.some(
    ({ kind, proven, readAt, writtenAt }) =>
      proven &&
      kind === hazard.kind &&
      (hazard.readAt
        ? sameLocation(readAt, hazard.readAt)
        : sameLocation(writtenAt, hazard.writtenAt)),
  );
}

/** The symptom in one sentence. With equal states, it is what went `otherwise`. */
export function summarize({ compared, differences }: Explanation, otherwise = ''): string {
  const [first] = differences;
  if (!first) {
    return `At tick ${compared.tick} the states are equal, but the game's calls are not. ${otherwise}`.trim();
  }
  const { expected, actual } = first;
  return `At tick ${compared.tick}, ${fieldName(first)} is ${show(actual, 80)} instead of ${show(expected, 80)}.`;
}
