import { conclude, type Examination } from './conclusion.ts';
import type { Cause } from './diagnosis.ts';
import {
  againstEvidence,
  againstOlder,
  inEngine,
  type OtherEngine,
  plainRun,
} from './module/comparisons.ts';
import type { Baseline, Divergence } from './module/runs/baseline.ts';
import { type Condition, describeCondition } from './module/runs/condition.ts';
import type { DebugBuild } from './module/runs/debug-build.ts';
import { DivergenceSearch, type SearchOptions } from './module/search/divergence-search.ts';
import {
  type ComparedRun,
  type Disagreement,
  diffTickStates,
  type Explanation,
  explainDisagreement,
  firstWriter,
} from './module/search/explain.ts';
import { distinct } from './module/trace/cause.ts';
import type { Recording } from './recording.ts';

type DiagnoseOptions = SearchOptions & {
  /** For the plain replay. */
  local?: unknown;
  /** An older build. */
  against?: DebugBuild;
  /** Tried in turn if the plain replay diverges and nothing else explains it. */
  engines?: readonly OtherEngine[];
  /** Tries `engines` even if the plain replay matches. */
  doubtsEngines?: boolean;
};

/** Why a recording does not replay, or would not under some other condition. */
export async function diagnose(
  debugBuild: DebugBuild,
  recording: Recording,
  options: DiagnoseOptions = {},
): Promise<Examination> {
  const search = await DivergenceSearch.start(
    { debugBuild, recording, condition: { local: options.local } },
    options,
  );
  const { baseline } = search;
  const { status } = baseline.verdict;
  const ran = baseline.lastTick >= 0 && status !== 'error' && status !== 'rejected';
  if (!ran) return { diagnosis: baseline.verdict };

  const older =
    options.against && baseline.diverged && (await againstOlder(search, options.against));
  if (older) return older;
  await search.run();
  const { best } = search;
  if (best && (best.agrees || !baseline.diverged)) return fromDivergences(search, options.thorough);
  const outside = (baseline.diverged && (await fromEvidence(search, best))) || undefined;
  if (outside) return outside;
  const triesEngines = baseline.diverged
    ? !(best && baseline.divergesAt(best.tick))
    : options.doubtsEngines;
  for (const engine of (triesEngines && options.engines) || []) {
    options.say?.(`Trying a replay in ${engine.name}`);
    const found = await inEngine(search, engine);
    if (found) return found;
  }
  return best ? fromDivergences(search, options.thorough) : conclude(search);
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

async function fromDivergences(search: DivergenceSearch, thorough = false): Promise<Examination> {
  const { baseline } = search;
  const best = search.best as Divergence;
  const { disagreement, explanation } = await explainDivergence(baseline, best);
  const explained = new Set([JSON.stringify([best.tick, explanation.differences[0]?.path])]);
  for (const divergence of thorough ? search.divergences : []) {
    const { expected, actual } = await disagreementOf(baseline, divergence);
    const key = JSON.stringify([
      divergence.tick,
      diffTickStates(expected.tickState, actual.tickState, 1).differences[0]?.path,
    ]);
    if (divergence === best || explained.has(key)) continue;
    explained.add(key);
    explanation.findings.push(
      ...(await explainDivergence(baseline, divergence)).explanation.findings,
    );
  }
  explanation.findings = distinct(explanation.findings);
  return conclude(search, { disagreement, explanation, reproduced: best.agrees });
}

/** With a run that diverges from the plain one at the same tick, the cause comes from that run. */
async function fromEvidence(
  search: DivergenceSearch,
  best: Divergence | undefined,
): Promise<Examination | undefined> {
  const { baseline } = search;
  const disagreement = await againstEvidence(baseline, search.notes);
  if (!disagreement) return undefined;
  const explanation = await explainDisagreement(disagreement);
  if (best?.tick === disagreement.tick) {
    explanation.findings.push(...(await explainDivergence(baseline, best)).explanation.findings);
  } else {
    explanation.notes.push(
      'No run here does what the recorder did, so the cause is not known. Look at what the marked line depends on.',
    );
  }
  return conclude(search, { disagreement, explanation, reproduced: false });
}
