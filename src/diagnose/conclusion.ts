import { sameLocation } from '../format/source-location.ts';
import { show } from '../format/text.ts';
import { describeChanges } from '../run/policy.ts';
import {
  type Cause,
  type Diagnosis,
  type DiagnosisResult,
  distinct,
  fieldName,
} from './diagnosis.ts';
import { oneCausePerFault } from './one-cause.ts';
import type { Comparison, Explanation, Investigation } from './tracer.ts';

/** Puts what was found into a verdict, and says no more than was shown. */
export function conclude(investigation: Investigation, comparison?: Comparison): DiagnosisResult {
  const { verdict, advice } = investigation;
  const causes = oneCausePerFault(comparison?.findings ?? []);
  const hazards = distinct([...investigation.hazards]).filter((each) => !isCovered(each, causes));
  const notes = [...investigation.notes, ...(comparison?.notes ?? [])];
  if (verdict.status === 'diverged' && verdict.changed && !comparison?.reproduced) {
    const changes = describeChanges(verdict.changed);
    notes.push(`The build has changed: ${changes}. Name the recorded one with --against.`);
  }
  const diagnosis: Diagnosis = {
    ...verdict,
    differences: comparison?.differences ?? [],
    findings: [...causes, ...hazards, ...(verdict.findings ?? [])],
    tried: [...investigation.tried],
    notTried: investigation.notTried?.(),
    notes,
  };
  const lost = `Could not reproduce the recording, which a replay leaves at tick ${verdict.tick}`;
  if (!comparison) {
    if (verdict.status !== 'diverged') return { diagnosis: rejectedFor(hazards[0], diagnosis) };
    if (investigation.onlyResultDiffers) return { diagnosis };
    const message =
      `${lost}: every run here does the same, so there is nothing to compare. ` +
      `${verdict.message} ${advice}`;
    return { diagnosis: { ...diagnosis, message, reproduced: false } };
  }

  const { compared, reproduced, otherVerdict, history } = comparison;
  const summary = summarize(comparison, (otherVerdict ?? verdict).message);
  const diverged = (fields: Partial<Diagnosis>): DiagnosisResult => ({
    diagnosis: { ...diagnosis, status: 'diverged', compared, result: undefined, ...fields },
    history,
  });
  if (verdict.status !== 'diverged') {
    const message = `${summary} It does so in ${compared.actual}, though not in ${compared.expected}.`;
    const { engine, at } = otherVerdict ?? verdict;
    return diverged({ tick: compared.tick, message, engine, at });
  }
  if (comparison.explainsRecording) {
    return diverged({ tick: Math.min(compared.tick, verdict.tick), message: summary, reproduced });
  }
  const message = `${lost}. Two other runs disagree, which may be the same fault. ${summary} ${advice}`;
  return diverged({ message, reproduced });
}

/** A game that breaks a rule is no match, even if no run has differed for it yet. */
function rejectedFor(finding: Cause | undefined, diagnosis: Diagnosis): Diagnosis {
  if (!finding || diagnosis.status !== 'match') return diagnosis;
  const message = `No two runs differed, but the game breaks a rule. ${finding.message}`;
  return { ...diagnosis, status: 'rejected', tick: finding.tick, message };
}

/** Whether a proven cause says the same. */
function isCovered(hazard: Cause, causes: readonly Cause[]): boolean {
  return causes.some(
    ({ kind, alsoKinds = [], proven, readAt, writtenAt }) =>
      proven &&
      [kind, ...alsoKinds].includes(hazard.kind) &&
      (hazard.readAt
        ? sameLocation(readAt, hazard.readAt)
        : sameLocation(writtenAt, hazard.writtenAt)),
  );
}

/** The symptom in one sentence. With equal states, it is what went `otherwise`. */
export function summarize({ compared, differences }: Explanation, otherwise = ''): string {
  const [first] = differences;
  if (!first) {
    const equal = `At tick ${compared.tick} the states are equal, but the game's calls are not.`;
    return `${equal} ${otherwise}`.trim();
  }
  const { expected, actual } = first;
  const difference = `${fieldName(first)} is ${show(actual, 80)} instead of ${show(expected, 80)}`;
  const order = first.onlyOrder ? 'only the order differs: ' : '';
  return `At tick ${compared.tick}, ${order}${difference}.`;
}
