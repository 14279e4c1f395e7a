// The steps of a diagnosis, for every kind of game.

import { messageOf } from '../format/errors.ts';
import { printable } from '../format/text.ts';
import { describeChanges } from '../run/policy.ts';
import type { Verdict } from '../run/verdict.ts';
import { conclude } from './conclusion.ts';
import { type DiagnosisResult, firstWriter } from './diagnosis.ts';
import type { Recording } from './recording.ts';
import type { Comparison, Investigation, OtherReplay, Tracer } from './tracer.ts';

const NEVER = Number.POSITIVE_INFINITY;

/** Why a recording does not replay, or would not under some other condition. */
export async function diagnose(tracer: Tracer, recording: Recording): Promise<DiagnosisResult> {
  const investigation = await tracer.investigate(recording);
  const { verdict } = investigation;
  if (recording.lastTick < 0 || couldNotRun(verdict)) return { diagnosis: verdict };
  const diverged = verdict.status === 'diverged';

  const older = diverged && (await compareWithOlderBuild(investigation));
  if (older) return conclude(investigation, older);

  const varied = await investigation.varyConditions?.();
  if (varied && (varied.explainsRecording || !diverged)) return conclude(investigation, varied);

  const { plan } = tracer;
  for (const engine of diverged || plan.alwaysTriesEngines ? plan.otherEngines : []) {
    plan.say(`Trying a replay in ${engine}`);
    const comparison = await compareEngines(investigation, plan.engine, engine);
    if (comparison) return conclude(investigation, comparison);
  }
  return conclude(investigation, varied);
}

export function couldNotRun({ status }: Verdict): boolean {
  return status === 'error' || status === 'rejected';
}

/** The first tick at which a replay leaves the recording. */
export function divergenceTick(verdict: Verdict): number {
  return verdict.status === 'diverged' ? verdict.tick : NEVER;
}

async function compareWithOlderBuild(
  investigation: Investigation,
): Promise<Comparison | undefined> {
  if (!investigation.compareWithOlder) return undefined;
  const { verdict, tried, notes } = investigation;
  tried.add('the older build');
  const comparison = await investigation.compareWithOlder();
  if (!comparison) {
    notes.add(
      investigation.onlyResultDiffers
        ? 'The older build has the same state on every tick, as far as checks can see it.'
        : 'The older build does just what this one does, so the change is not the cause.',
    );
    return undefined;
  }
  const { changed = [] } = verdict;
  const since = changed.length > 0 ? ` Since the recording, ${describeChanges(changed)}.` : '';
  const message = `The two builds compute different states from the same inputs.${since}`;
  return withDifference(comparison, 'build', message, ['the older build', 'this build']);
}

async function compareEngines(
  investigation: Investigation,
  own: string,
  engine: string,
): Promise<Comparison | undefined> {
  const labels = [engine, own].map((name) => `a replay in ${name}`);
  let other: OtherReplay;
  try {
    other = await investigation.replayIn(engine);
    if (couldNotRun(other.verdict)) throw new Error(other.verdict.message);
  } catch (error) {
    investigation.notes.add(`Could not make ${labels[0]}: ${printable(messageOf(error))}`);
    return undefined;
  }
  investigation.tried.add(labels[0]);
  const [here, there] = [investigation.verdict, other.verdict].map(divergenceTick);
  // An engine that leaves the recording even sooner explains nothing about why this one does.
  if (there <= here && (here !== NEVER || there === NEVER)) return undefined;
  const comparison = await other.compareAt(Math.min(here, there), there > here);
  const message =
    `${own} and ${engine} compute different states from the same inputs, ` +
    "so the logic uses something that is the engine's own.";
  if (there > here) return withDifference(comparison, 'engine', message, labels);
  const otherVerdict = { ...other.verdict, engine };
  return withDifference({ ...comparison, otherVerdict }, 'engine', message, labels.toReversed());
}

/** Nothing was undone to show it, so it is never called proven. */
function withDifference(
  comparison: Comparison,
  kind: 'build' | 'engine',
  message: string,
  [expected, actual]: string[],
): Comparison {
  const { compared, differences, findings } = comparison;
  const writtenAt = firstWriter(differences);
  return {
    ...comparison,
    compared: { ...compared, expected, actual },
    findings: [...findings, { kind, message, proven: false, writtenAt, tick: compared.tick }],
  };
}
