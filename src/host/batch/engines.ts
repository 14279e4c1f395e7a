import { once } from 'node:events';
import { failedVerdict } from '../../run/verdict.ts';
import type { Engine } from '../browsers/engines.ts';
import type { Runner } from '../pool/pool.ts';
import { type Plan, Pools } from '../pool/pools.ts';
import { gameNameOf, queueName } from '../queue/jobs.ts';
import { connect } from '../queue/redis.ts';
import { Submitter } from '../queue/submitter.ts';
import { type Batch, verifyBatch } from './batch.ts';

export type BatchOnEngines = Batch & {
  /** The engine cannot start. Each file then gets that as its verdict, and the others still run. */
  onNoEngine(error: unknown): void;
  onNoWorker(queue: string, engine: Engine): void;
};

/** Verifies the batch on one engine after another, here or through the queue at that URL. */
export async function verifyOnEngines(
  plan: Plan & { queue?: string },
  batch: BatchOnEngines,
): Promise<void> {
  const pools = new Pools(plan);
  const interrupted = once(batch.signal, 'abort');

  const local = async (engine: Engine, pool = pools.create(engine)): Promise<Runner> => {
    try {
      await Promise.race([pool.warmUp(), interrupted]);
      return pool;
    } catch (error) {
      // A game that does not build fails the whole command.
      await pools.bundle();
      batch.onNoEngine(error);
      return { capacity: 1, verify: async () => failedVerdict(error), close: async () => {} };
    }
  };
  const remote = async (engine: Engine, url: string): Promise<Runner> => {
    const queue = queueName(await gameNameOf(plan.target, await pools.bundle()), engine);
    const onNoWorker = (): void => batch.onNoWorker(queue, engine);
    return new Submitter(await connect(url), { queue, jobs: plan.jobs, onNoWorker });
  };

  for (const engine of plan.engines) {
    if (batch.signal.aborted) return;
    const runner = await (plan.queue === undefined ? local(engine) : remote(engine, plan.queue));
    try {
      await Promise.race([interrupted, verifyBatch(runner, engine, batch)]);
    } finally {
      await runner.close();
    }
  }
}
