import { once } from 'node:events';
import type { Job, Worker } from 'bullmq';
import type { Verdict } from '../../../run/verdict.ts';
import type { Engine } from '../../browsers/engines.ts';
import { type Plan, Pool } from '../pool/pool.ts';
import { type GameCopy, type JobData, type JobResult, queueName } from './jobs.ts';
import { type Connection, connect, disconnect } from './redis.ts';

export type WorkerListeners = {
  signal: AbortSignal;
  onReady(queue: string, jobs: number): void;
  onVerdict(jobId: string, verdict: Verdict): void;
  /** Trouble that the worker outlasts, such as a broken connection. */
  onTrouble(message: string): void;
};

type EnginePool = { game: GameCopy; engine: Engine; pool: Pool };

// Games run in other processes, so this one is always free to renew a lock, and locks can be short.
const RECOVERY = { lockDuration: 5000, stalledInterval: 1000, maxStalledCount: 3 };

/** Verifies jobs until the signal comes, and then hands back the unfinished ones. */
export async function workOnQueue(
  plan: Plan & { queue: string },
  listeners: WorkerListeners,
): Promise<void> {
  const game = await plan.game.identify();
  const connection = await connect(plan.queue);
  const enginePools = plan.engines.map((engine) => ({
    game,
    engine,
    pool: new Pool(plan, engine),
  }));
  const workers: Worker[] = [];
  try {
    // A worker that lacks its browser must not take jobs from those that have one.
    for (const { pool } of enginePools) await pool.warmUp();
    const onError = watchConnection(connection, listeners);
    for (const enginePool of enginePools)
      workers.push(serve(connection, enginePool, listeners).on('error', onError));
    if (!listeners.signal.aborted) await once(listeners.signal, 'abort');
  } finally {
    const closing = Promise.allSettled(workers.map((worker) => worker.close()));
    await Promise.all(enginePools.map(({ pool }) => pool.close()));
    await disconnect(connection, closing);
  }
}

function serve(
  { bullmq, redis }: Connection,
  { game, engine, pool }: EnginePool,
  listeners: WorkerListeners,
): Worker {
  const queue = queueName(game, engine);
  const verifyJob = async (job: Job<JobData>, token?: string): Promise<JobResult> => {
    const bytes = Buffer.from(job.data.recording, 'base64');
    const verdict = { ...(await pool.verify(bytes, job.data.options)), engine };
    if (listeners.signal.aborted) {
      await job.moveToWait(token);
      throw new bullmq.WaitingError();
    }
    listeners.onVerdict(String(job.id), verdict);
    return { verdict, build: game.build };
  };
  const settings = { ...RECOVERY, connection: redis, concurrency: pool.capacity };
  return new bullmq.Worker(queue, verifyJob, settings).once('ready', () =>
    listeners.onReady(queue, pool.capacity),
  );
}

/** Tells of each outage once, and gives a listener for the other errors. */
function watchConnection(
  { redis, address }: Connection,
  { signal, onTrouble }: WorkerListeners,
): (error: Error) => void {
  let connected = true;
  redis.on('ready', () => {
    connected = true;
  });
  redis.on('close', () => {
    if (connected && !signal.aborted) {
      onTrouble(`Lost Redis at ${address}. Trying until it is back.`);
    }
    connected = false;
  });
  return ({ message }) => {
    if (connected && !signal.aborted) onTrouble(message);
  };
}
