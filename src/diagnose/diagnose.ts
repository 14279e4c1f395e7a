import { conclude, type Examination } from './conclusion.ts';
import type { Cause } from './diagnosis.ts';
import {
  againstEvidence,
  againstOlder,
  inEngine,
  type OtherEngine,
  plainParty,
} from './module/comparisons.ts';
import type { Baseline, Parting } from './module/runs/baseline.ts';
import { type Condition, describeCondition } from './module/runs/condition.ts';
import type { Subject } from './module/runs/debug-build.ts';
import { Hunt, type HuntOptions } from './module/search/divergence-search.ts';
import {
  type Disagreement,
  diffStills,
  type Explanation,
  explain,
  firstWriter,
  type Party,
} from './module/search/explain.ts';
import { distinct } from './module/trace/cause.ts';
import type { Recording } from './recording.ts';

type DiagnoseOptions = HuntOptions & {
  /** For the plain replay. */
  local?: unknown;
  /** An older build. */
  against?: Subject;
  /** Tried in turn if the plain replay diverges and nothing else explains it. */
  engines?: readonly OtherEngine[];
  /** Tries `engines` even if the plain replay matches. */
  doubtsEngines?: boolean;
};

/** Why a recording does not replay, or would not under some other condition. */
export async function diagnose(
  subject: Subject,
  recording: Recording,
  options: DiagnoseOptions = {},
): Promise<Examination> {
  const hunt = await Hunt.start(
    { subject, recording, condition: { local: options.local } },
    options,
  );
  const { baseline } = hunt;
  const { status } = baseline.verdict;
  const ran = baseline.lastTick >= 0 && status !== 'error' && status !== 'rejected';
  if (!ran) return { diagnosis: baseline.verdict };

  const older = options.against && baseline.diverged && (await againstOlder(hunt, options.against));
  if (older) return older;
  await hunt.run();
  const { best } = hunt;
  if (best && (best.agrees || !baseline.diverged)) return fromPartings(hunt, options.thorough);
  const outside = (baseline.diverged && (await fromEvidence(hunt, best))) || undefined;
  if (outside) return outside;
  const triesEngines = baseline.diverged
    ? !(best && baseline.partsAt(best.tick))
    : options.doubtsEngines;
  for (const engine of (triesEngines && options.engines) || []) {
    options.say?.(`Trying a replay in ${engine.name}`);
    const found = await inEngine(hunt, engine);
    if (found) return found;
  }
  return best ? fromPartings(hunt, options.thorough) : conclude(hunt);
}

/** The side that agrees with the recording is the expected one. */
async function disagreementOf(baseline: Baseline, parting: Parting): Promise<Disagreement> {
  const { tick, side, still } = parting;
  const isRepeat = side.condition === baseline.side.condition;
  const label = isRepeat ? 'another plain replay' : describeCondition(side.condition);
  const varied: Party = { label, still, side };
  const plain = await plainParty(baseline, tick);
  const plainIsWrong = parting.agrees || baseline.partsAt(tick);
  return plainIsWrong
    ? { tick, expected: varied, actual: plain }
    : { tick, expected: plain, actual: varied };
}

async function explainParting(baseline: Baseline, parting: Parting) {
  const disagreement = await disagreementOf(baseline, parting);
  const explanation = await explain(disagreement);
  if (explanation.findings.length === 0) {
    const { side, tick, failure } = parting;
    const isRepeat = side.condition === baseline.side.condition || (await baseline.wavers(tick));
    const { message, ...suspect } = suspectOf(isRepeat ? undefined : side.condition, explanation);
    explanation.findings.push({
      ...suspect,
      message: failure ? `${message} ${failure}` : message,
      proven: false,
      writtenAt: firstWriter(explanation),
      tick,
    });
  }
  return { disagreement, explanation };
}

/** What can be said where no swap heals the tick. With no `condition`, plain replays differ. */
function suspectOf(
  condition: Condition | undefined,
  { outsideRead, resumesAt }: Explanation,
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
  const differs = `The game differs in ${describeCondition(condition)}, but no single value was found to blame.`;
  const resumes = ' The tick resumes a generator, whose progress lies outside the state.';
  return { kind: 'condition', message: differs + (resumesAt ? resumes : ''), readAt: resumesAt };
}

async function fromPartings(hunt: Hunt, thorough = false): Promise<Examination> {
  const { baseline } = hunt;
  const best = hunt.best as Parting;
  const { disagreement, explanation } = await explainParting(baseline, best);
  const explained = new Set([JSON.stringify([best.tick, explanation.differences[0]?.path])]);
  for (const parting of thorough ? hunt.partings : []) {
    const { expected, actual } = await disagreementOf(baseline, parting);
    const key = JSON.stringify([
      parting.tick,
      diffStills(expected.still, actual.still, 1).differences[0]?.path,
    ]);
    if (parting === best || explained.has(key)) continue;
    explained.add(key);
    explanation.findings.push(...(await explainParting(baseline, parting)).explanation.findings);
  }
  explanation.findings = distinct(explanation.findings);
  return conclude(hunt, { disagreement, explanation, reproduced: best.agrees });
}

/** With a run that parts from the plain one at the same tick, the cause comes from that run. */
async function fromEvidence(
  hunt: Hunt,
  best: Parting | undefined,
): Promise<Examination | undefined> {
  const { baseline } = hunt;
  const disagreement = await againstEvidence(baseline, hunt.notes);
  if (!disagreement) return undefined;
  const explanation = await explain(disagreement);
  if (best?.tick === disagreement.tick) {
    explanation.findings.push(...(await explainParting(baseline, best)).explanation.findings);
  } else {
    explanation.notes.push(
      'No run here does what the recorder did, so the cause is not known. Look at what the marked line depends on.',
    );
  }
  return conclude(hunt, { disagreement, explanation, reproduced: false });
}
