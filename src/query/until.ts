import { isRetickError, messageOf } from '../format/errors.ts';
import type { RecordingReader } from '../format/recording-reader.ts';
import { show } from '../format/text.ts';
import type { GameSource } from '../run/game.ts';
import { rerunModule } from '../run/rerun-module.ts';
import type { RerunReport, UntilOutcome } from '../run/rerun-outcome.ts';
import type { RerunControl } from '../run/session.ts';
import type { Simulation } from '../run/simulation.ts';
import type { Evaluator } from './query.ts';
import { evaluatorFor } from './query-module.ts';
import { ScriptEvaluator } from './script-evaluator.ts';

/** Tells when an expression has become true. Until it first works, what it asks about may not be there yet. */
export class UntilCondition {
  isReached = false;
  private readonly expression: string;
  private hasWorked = false;
  private firstError: unknown;

  constructor(expression: string) {
    this.expression = expression;
  }

  /** After each tick. To Lua, 0 and the empty string are true. */
  check(evaluator: Evaluator): void {
    try {
      const value = evaluator.evaluate();
      this.isReached =
        evaluator instanceof ScriptEvaluator ? Boolean(value) : (value ?? false) !== false;
      this.hasWorked = true;
    } catch (error) {
      if (isRetickError(error)) throw error;
      this.firstError ??= error;
    }
  }

  get outcome(): UntilOutcome {
    const { isReached, hasWorked, firstError, expression } = this;
    const problem =
      hasWorked || !firstError
        ? undefined
        : `${show(expression)} cannot be evaluated: ${messageOf(firstError)}`;
    return { isReached, problem };
  }
}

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
