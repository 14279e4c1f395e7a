import { isRetickError, messageOf } from '../format/errors.ts';
import { show } from '../format/text.ts';
import type { UntilOutcome } from '../run/rerun-outcome.ts';
import type { Evaluator } from './query.ts';
import { ScriptEvaluator } from './script-evaluator.ts';

/**
 * Tells when an expression has become true.
 * Until it first works, what it asks about may not be there yet.
 */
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
