import { once } from 'node:events';
import { url as debuggerUrl } from 'node:inspector';
import { failedVerdict } from '../../run/verdict.ts';
import type { Engine } from '../browsers/engines.ts';
import { type Batch, verifyBatch } from './batch.ts';
import { type Plan, Pool, type Runner } from './pool/pool.ts';
import type { QueueListeners } from './queue/submitter.ts';

type BatchOnEngines = Batch &
  QueueListeners & {
    /** The engine cannot start. Each file then gets that as its verdict, and the others still run. */
    onNoEngine(error: unknown): void;
  };

/** Where the attached debugger finds the game, and with no limit to run out while it is stopped. */
async function inThisProcess({ game }: Plan): Promise<Runner> {
  const { verifyWith } = await import('../../run/verify.ts');
  const replayer = await game.startReplayer('node');
  return {
    capacity: 1,
    verify: (bytes, options, onChanged) => verifyWith(replayer, bytes, options, { onChanged }),
    close: () => replayer.close(),
  };
}

/** Verifies the batch on one engine after another, here or through the queue at that URL. */
export async function verifyOnEngines(
  plan: Plan & { queue?: string },
  batch: BatchOnEngines,
): Promise<void> {
  const interrupted = once(batch.signal, 'abort');

  const local = async (engine: Engine): Promise<Runner> => {
    if (engine === 'node' && debuggerUrl()) return inThisProcess(plan);
    const pool = new Pool(plan, engine);
    try {
      await Promise.race([pool.warmUp(batch.files.length * batch.repeat), interrupted]);
      return pool;
    } catch (error) {
      // A game that does not build fails the whole command.
      await plan.game.build();
      batch.onNoEngine(error);
      return { capacity: 1, verify: async () => failedVerdict(error), close: async () => {} };
    }
  };
  const remote = async (engine: Engine, url: string): Promise<Runner> => {
    // It loads the whole library, which a run on this machine needs only in its children.
    const { openSubmitter } = await import('./queue/submitter.ts');
    return openSubmitter(url, plan, engine, batch);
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
