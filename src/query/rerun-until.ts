import type { RecordingReader } from '../format/recording-reader.ts';
import type { GameSource } from '../run/game.ts';
import { rerunModule } from '../run/rerun-module.ts';
import type { RerunReport } from '../run/rerun-outcome.ts';
import type { RerunControl } from '../run/session.ts';
import type { Simulation } from '../run/simulation.ts';
import type { Evaluator } from './query.ts';
import { evaluatorFor } from './query-module.ts';
import { UntilCondition } from './until.ts';

/** Reruns a module game up to the first tick after which the expression is true. */
export async function rerunModuleUntil(
  source: GameSource,
  recording: RecordingReader,
  { until = 'false', onTick }: RerunControl,
): Promise<RerunReport> {
  const condition = new UntilCondition(until);
  let evaluator: Evaluator | undefined;
  const isOver = (simulation: Simulation): boolean => {
    evaluator ??= evaluatorFor({ simulation, start: recording.header }, until);
    condition.check(evaluator);
    return condition.isReached;
  };
  return {
    ...(await rerunModule(source, recording, { onTick, isOver })),
    until: condition.outcome,
  };
}
