import { RetickError } from '../../format/errors.ts';
import { show } from '../../format/text.ts';
import { Evidence, type StoredState } from '../../run/evidence.ts';
import { summarize } from '../conclusion.ts';
import { couldNotRun } from '../diagnose.ts';
import type { Cause, Diagnosis, DiagnosisResult } from '../diagnosis.ts';
import { oneCausePerFault } from '../one-cause.ts';
import type { Recording } from '../recording.ts';
import { type FileComparison, mustAgree } from '../two-files.ts';
import { historyOf } from './history.ts';
import { Baseline, runBeside } from './runs/baseline.ts';
import { describeCondition } from './runs/condition.ts';
import type { DebugBuild } from './runs/debug-build.ts';
import type { RunConfig } from './runs/trial.ts';
import { DivergenceSearch, type SearchOptions } from './search/divergence-search.ts';
import { type ComparedRun, type Disagreement, explainDisagreement } from './search/explain.ts';

const ORDINALS = ['first', 'second'];
export const RECORD_EVIDENCE =
  'Next time, record with --evidence, which stores states to compare with, or keep a second ' +
  "player's file of the same match.";

/** Why two players' recordings of one match differ. The first is taken as the expected one. */
export async function diagnoseMatch(
  debugBuild: DebugBuild,
  recordings: readonly [Recording, Recording],
  { checksDifferAt, facts }: FileComparison,
  options: SearchOptions,
  diagnoseAlone: (recording: Recording) => Promise<DiagnosisResult>,
): Promise<DiagnosisResult> {
  const [first, second] = recordings;
  if (first.header.name !== second.header.name) {
    const names = recordings.map(({ header }) => show(header.name, 80)).join(' and ');
    throw new RetickError('wrong-game', `These are recordings of two games: ${names}.`, {
      recorded: second.header.name,
      present: first.header.name,
    });
  }

  const runs: Baseline[] = [];
  for (const recording of recordings) {
    runs.push(await bestRunOf({ debugBuild, recording, condition: {} }, options));
  }
  const failed = runs.find(({ verdict }) => couldNotRun(verdict));
  if (failed) return { diagnosis: failed.verdict };

  const disagreement = await disagreementOf(runs, checksDifferAt);
  const { header, changed } = runs[0].verdict;
  const ticks = Math.min(first.lastTick, second.lastTick);
  const tick = disagreement?.tick ?? checksDifferAt;
  const diagnosis: Diagnosis = { status: 'diverged', ticks: tick ?? ticks, tick, header, changed };
  if (tick === undefined) return { diagnosis: agreement(runs, facts, ticks) };
  const earlier = facts.filter((fact) => (fact.tick ?? 0) <= tick);
  const decisive = earlier.filter(mustAgree);
  const openingOf = ([fact]: Cause[]): string => (fact ? `${fact.message} ` : '');
  if (!disagreement) {
    const lost = runs.find((run) => run.diverged && run.lastTick <= tick);
    if (lost && decisive.length === 0) {
      return asOneOfTwo(await diagnoseAlone(lost.config.recording), runs.indexOf(lost), earlier);
    }
    const message =
      `${openingOf(decisive)}The two files differ from tick ${tick} on. ` +
      `Could not reproduce them both, so there are no states to compare. ${RECORD_EVIDENCE}`;
    return {
      diagnosis: { ...diagnosis, message, reproduced: false, differences: [], findings: earlier },
    };
  }
  const explanation = await explainDisagreement(disagreement);
  const { compared, differences, notes } = explanation;
  const causes = oneCausePerFault(explanation.findings).filter(
    ({ expression }) => !expression?.startsWith('ctx.params'),
  );
  const others = earlier.filter((fact) => !mustAgree(fact)).reverse();
  // Where a swap has healed the tick, what else the files differ in has done no harm so far.
  const isHealed = causes.length > 0;
  if (isHealed) notes.push(...others.map(({ message }) => message));
  const findings = [...decisive, ...(isHealed ? causes : others)];
  const opening = openingOf(isHealed ? decisive : findings);
  const reproduced = Boolean(disagreement.expected.config && disagreement.actual.config);
  const message = opening + (opening && differences.length === 0 ? '' : summarize(explanation));
  const found = { message: message.trim(), compared, differences, findings, notes, reproduced };
  return { diagnosis: { ...diagnosis, ...found }, history: () => historyOf(disagreement) };
}

/** With no run that follows one of the files, why that is so is the question. */
function asOneOfTwo(result: DiagnosisResult, index: number, facts: Cause[]): DiagnosisResult {
  const { diagnosis } = result;
  diagnosis.findings = [...facts, ...(diagnosis.findings ?? [])];
  diagnosis.notes?.unshift(
    `No replay follows the ${ORDINALS[index]} file, so this is the diagnosis of that file alone.`,
  );
  return result;
}

/** The run that follows the file furthest. */
async function bestRunOf(config: RunConfig, options: SearchOptions): Promise<Baseline> {
  const { header, draws } = config.recording;
  const condition = {
    local: header.local,
    draws: draws.some(Boolean) ? ('recorded' as const) : undefined,
  };
  const search = await DivergenceSearch.start({ ...config, condition }, options);
  if (!search.baseline.diverged) return search.baseline;
  await search.run();
  return search.best?.agrees ? Baseline.run(search.best.config) : search.baseline;
}

async function disagreementOf(
  runs: Baseline[],
  checksDifferAt: number | undefined,
): Promise<Disagreement | undefined> {
  const follows = (run: Baseline, tick: number): boolean => !run.diverged || run.lastTick > tick;
  const { trial, divergence } = await runBeside(runs[0], runs[1].config);
  trial.dispose();
  const divergedAt =
    divergence && runs.every((run) => follows(run, divergence.tick)) ? divergence.tick : undefined;
  const tick = divergedAt ?? checksDifferAt;
  if (tick === undefined) return undefined;
  const comparedRuns: ComparedRun[] = [];
  for (const [index, run] of runs.entries()) {
    const { config } = run;
    const name = `the ${ORDINALS[index]} file`;
    if (follows(run, tick)) {
      const label = `${name}, in ${describeCondition(config.condition)}`;
      comparedRuns.push({ label, tickState: await run.tickStateAt(tick), config });
      continue;
    }
    const [tickState]: Iterable<StoredState> = new Evidence(config.recording.reader).from(tick);
    if (tickState?.tick !== tick) return undefined;
    comparedRuns.push({
      label: `the evidence in ${name}`,
      tickState,
      evidenceIn: config.recording,
    });
  }
  return { tick, expected: comparedRuns[0], actual: comparedRuns[1] };
}

/** The verdict for files that do not differ from each other, though they may from a replay. */
function agreement(runs: Baseline[], facts: Cause[], ticks: number): Diagnosis {
  const { verdict } = runs.find((run) => run.verdict.status !== 'match') ?? runs[0];
  const notes = [
    `The two files have the same states up to tick ${ticks}.`,
    ...facts.map(({ message }) => message),
  ];
  if (verdict.status === 'diverged') {
    notes.push('A replay leaves them both. Diagnose one of them alone.');
  }
  return { ...verdict, differences: [], findings: [], notes };
}
