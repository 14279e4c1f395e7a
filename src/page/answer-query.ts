import { Querier } from '../query/querier.ts';
import type { Query, QueryProgress } from '../query/query.ts';
import type { ScriptHost } from '../query/script-evaluator.ts';
import { ScriptEvaluator } from '../query/script-evaluator.ts';
import type { Stop } from '../run/verdict.ts';
import type { Checker } from './runtime/checks.ts';
import { realNow } from './runtime/natives.ts';

type Stepping = {
  readonly tick: number;
  readonly stop: Stop | undefined;
  readonly loaded: Promise<void>;
  readonly checker: Checker;
  step(): Promise<void>;
};

/** For a replay whose tick 0 has just begun. Each call of the result plays on for a while. */
export function answerQuery(
  replayer: Stepping,
  query: Query,
): (budgetMs: number) => Promise<QueryProgress> {
  const host: ScriptHost = { variables: {}, aside: (run) => replayer.checker.aside(run) };
  const start = async (): Promise<Querier> => {
    const querier = new Querier(query, new ScriptEvaluator(query.expression, host));
    querier.beforeTick(0);
    await replayer.loaded;
    querier.afterTick();
    return querier;
  };
  const starting = start();
  // The first call hears of it, and the game must not.
  starting.catch(() => {});
  return async (budgetMs) => {
    const querier = await starting;
    const deadline = realNow() + budgetMs;
    while (replayer.tick < query.to && !replayer.stop && realNow() < deadline) {
      querier.beforeTick(replayer.tick + 1);
      await replayer.step();
      querier.afterTick();
    }
    return querier.progress(replayer.stop);
  };
}
