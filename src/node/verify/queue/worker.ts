import { once } from 'node:events';
import type { Job, Worker } from 'bullmq';
import type { Verdict } from '../../../run/verdict.ts';
import type { Engine } from '../../browsers/engines.ts';
import { type Plan, Pool } from '../pool/pool.ts';
import {
  decodeRequest,
  type GameCopy,
  type InlineJobData,
  type JobAnswer,
  type JobData,
  type JobRequest,
  type JobResult,
  type QueueKeys,
  queueKeys,
  WORKER_NAME,
} from './jobs.ts';
import { expireFinished } from './lease.ts';
import { PayloadStore } from './payloads.ts';
import { type Connection, connect, disconnect, queueError } from './redis.ts';
import { watchForTrouble } from './trouble.ts';

type WorkerListeners = {
  signal: AbortSignal;
  onReady(queue: string, jobs: number): void;
  onVerdict(jobId: string, verdict: Verdict): void;
  /** Trouble that the worker outlasts, such as a broken connection. */
  onTrouble(message: string): void;
};

type ServedQueue = { game: GameCopy; engine: Engine; keys: QueueKeys; pool: Pool };
type AnyJob = Job<JobData | InlineJobData>;

// Games run in other processes, so this one is always free to renew a lock, and locks can be short.
const RECOVERY = { lockDuration: 5000, stalledInterval: 1000, maxStalledCount: 3 };
// The id of an expired job stays in BullMQ's lists, which on a busy queue never expire.
const KEEP = { age: 60 * 60 };

/** Verifies jobs until the signal comes, and then hands back the unfinished ones. */
export async function workOnQueue(
  plan: Plan & { queue: string },
  listeners: WorkerListeners,
): Promise<void> {
  const game = await plan.game.identify();
  const connection = await connect(plan.queue);
  const queues = plan.engines.map((engine) => ({
    game,
    engine,
    keys: queueKeys(connection, game, engine),
    pool: new Pool(plan, engine),
  }));
  const workers: Worker[] = [];
  try {
    for (const { keys, pool } of queues) {
      // A server that answers may still refuse every job, as a read-only replica does.
      await expireFinished(connection.redis, keys, []).catch((error) => {
        throw queueError(connection, 'cannot hold the queue', error);
      });
      // A worker that lacks its browser must not take jobs from those that have one.
      await pool.warmUp();
    }
    for (const queue of queues) workers.push(serve(connection, queue, listeners));
    watchForTrouble(connection, workers, listeners.signal, listeners.onTrouble);
    if (!listeners.signal.aborted) await once(listeners.signal, 'abort');
  } finally {
    const closing = Promise.allSettled(workers.map((worker) => worker.close()));
    await Promise.all(queues.map(({ pool }) => pool.close()));
    await disconnect(connection, closing);
  }
}

function serve(
  { bullmq, redis, bulk }: Connection,
  { game, engine, keys, pool }: ServedQueue,
  { signal, onReady, onVerdict }: WorkerListeners,
): Worker {
  const payloads = new PayloadStore(bulk, keys, signal);

  const answerTo = async (id: string, { bytes, options }: JobRequest): Promise<JobAnswer> => {
    const verdict = { ...(await pool.verify(bytes, options)), engine };
    signal.throwIfAborted();
    onVerdict(id, verdict);
    return { verdict, build: game.build };
  };
  const resultOf = async (id: string, data: AnyJob['data']): Promise<JobResult | JobAnswer> => {
    if ('recording' in data) {
      return answerTo(id, { bytes: Buffer.from(data.recording, 'base64'), options: data.options });
    }
    const request = data.request && (await payloads.read(id, data.request));
    if (!request) return {};
    const answer = await answerTo(id, decodeRequest(request));
    return { answer: await payloads.write(id, Buffer.from(JSON.stringify(answer))) };
  };
  const runJob = async (job: AnyJob, token?: string): Promise<JobResult | JobAnswer> => {
    try {
      return await resultOf(String(job.id), job.data);
    } catch (error) {
      if (!signal.aborted) throw error;
      await job.moveToWait(token);
      throw new bullmq.WaitingError();
    }
  };
  // The sender may be gone, or too old to set an expiry.
  const expire = (job?: Job): void =>
    void expireFinished(redis, keys, job?.id ? [job.id] : []).catch(() => {});

  return new bullmq.Worker(keys.name, runJob, {
    ...RECOVERY,
    connection: redis,
    prefix: keys.prefix,
    name: WORKER_NAME,
    concurrency: pool.capacity,
    removeOnComplete: KEEP,
    removeOnFail: KEEP,
  })
    .once('ready', () => onReady(keys.name, pool.capacity))
    .on('completed', expire)
    .on('failed', expire);
}
