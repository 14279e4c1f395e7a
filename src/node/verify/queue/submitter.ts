import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Queue, QueueEvents } from 'bullmq';
import { RetickError } from '../../../format/errors.ts';
import { printable } from '../../../format/text.ts';
import type { VerifyOptions } from '../../../run/playback.ts';
import { failedVerdict, type Verdict } from '../../../run/verdict.ts';
import type { OnChanged } from '../../../run/verify.ts';
import type { Engine } from '../../browsers/engines.ts';
import type { Plan, Runner } from '../pool/pool.ts';
import { Semaphore } from '../pool/semaphore.ts';
import {
  encodeRequest,
  type GameCopy,
  type JobAnswer,
  type JobData,
  type JobRequest,
  type JobResult,
  type QueueKeys,
  queueKeys,
  WORKER_NAME,
} from './jobs.ts';
import { renewLeases } from './lease.ts';
import { PayloadStore } from './payloads.ts';
import { type Connection, connect, disconnect, queueError } from './redis.ts';

export type QueueListeners = {
  /** Called when files wait and no worker is there, once for each such spell. */
  onNoWorker(queue: string, engine: Engine): void;
  /** Called with each verdict from a worker whose files are not the same as the sender's. */
  onOtherBuild(): void;
};

type Settings = { game: GameCopy; engine: Engine; jobs?: number; listeners: QueueListeners };
/** `end` is given no result if the job failed, is missing, or ended unseen. */
type Pending = { queued: boolean; end(result?: JobResult): void };

const JOBS_IN_FLIGHT = 256;
// So that a sweep never waits behind more than a few new jobs, or its own ids.
const SENDS_AT_ONCE = 64;
const IDS_AT_ONCE = 1000;
const MAX_SENDS = 10;
const MAX_FILE_MIB = 64;
const SWEEP_MS = 2000;
const SILENT_SWEEPS = 10;

export async function openSubmitter(
  url: string,
  { game: driver, jobs }: Plan,
  engine: Engine,
  listeners: QueueListeners,
): Promise<Runner> {
  const game = await driver.identify();
  return new Submitter(await connect(url), { game, engine, jobs, listeners });
}

/** Has workers verify the files. A job may run twice if its worker dies, but it settles once. */
class Submitter implements Runner {
  readonly capacity: number;
  private readonly connection: Connection;
  private readonly settings: Settings;
  private readonly keys: QueueKeys;
  private readonly queue: Queue<JobData, JobResult>;
  private readonly events: QueueEvents;
  private readonly payloads: PayloadStore;
  private readonly sends = new Semaphore(SENDS_AT_ONCE);
  private readonly closing = new AbortController();
  private readonly pending = new Map<string, Pending>();
  private readonly rejecters = new Set<(error: unknown) => void>();
  private readonly sweeper = setInterval(() => this.sweepOrGiveUp(), SWEEP_MS);
  private sweeping = false;
  private silentSweeps = 0;
  private answeredSinceSweep = false;
  private unattended = false;

  constructor(connection: Connection, settings: Settings) {
    const { bullmq, redis, bulk } = connection;
    this.connection = connection;
    this.settings = settings;
    this.capacity = settings.jobs ?? JOBS_IN_FLIGHT;
    this.keys = queueKeys(connection, settings.game, settings.engine);
    this.payloads = new PayloadStore(bulk, this.keys, this.closing.signal);
    const { name, prefix } = this.keys;
    this.queue = new bullmq.Queue(name, { connection: redis, prefix });
    this.events = new bullmq.QueueEvents(name, { connection: redis, prefix });
    // A broken connection is made again, and the sweep notices if that fails.
    this.queue.on('error', () => {});
    this.events.on('error', () => {});
    this.events.on('completed', ({ jobId, returnvalue }) =>
      this.pending.get(jobId)?.end(returnvalue as JobResult),
    );
    this.events.on('failed', ({ jobId }) => this.pending.get(jobId)?.end());
  }

  async verify(bytes: Uint8Array, options: VerifyOptions, onChanged?: OnChanged): Promise<Verdict> {
    if (bytes.length > MAX_FILE_MIB * 2 ** 20) {
      const message = `A file sent through a queue may have at most ${MAX_FILE_MIB} MiB.`;
      return failedVerdict(new RetickError('limit', message, { limit: 'queueBytes' }));
    }
    const { verdict, build } = await new Promise<JobAnswer>((resolve, reject) => {
      this.rejecters.add(reject);
      this.sendUntilAnswered({ bytes, options })
        .then(resolve, (error) => this.fail('refused a job', error))
        .finally(() => this.rejecters.delete(reject));
    });
    this.answeredSinceSweep = true;
    const { game, listeners } = this.settings;
    if (build !== undefined && build !== game.build) listeners.onOtherBuild();
    if (verdict.changed && !options.strict) onChanged?.(verdict.changed);
    return verdict;
  }

  /** Takes back the jobs that no worker has begun. */
  async close(): Promise<void> {
    clearInterval(this.sweeper);
    this.rejecters.clear();
    this.closing.abort();
    const removals = [...this.pending.keys()].map((id) => this.remove(id));
    const closing = Promise.all(removals)
      // Removing a job adds an event, perhaps to a new stream.
      .then(() => renewLeases(this.connection.redis, this.keys, []))
      .finally(() => Promise.all([this.events.close(), this.queue.close()]));
    await disconnect(this.connection, closing);
  }

  private async sendUntilAnswered(request: JobRequest): Promise<JobAnswer> {
    for (let sends = 0; sends < MAX_SENDS; sends++) {
      const id = randomUUID();
      try {
        const answer = await this.answerOf(id, await this.runJob(id, request));
        if (answer) return answer;
      } finally {
        void this.remove(id);
      }
    }
    return { verdict: failedVerdict(`Redis lost it ${MAX_SENDS} times. It may be out of memory.`) };
  }

  private runJob(id: string, request: JobRequest): Promise<JobResult | undefined> {
    return new Promise((end, reject) => {
      const send = async (): Promise<void> => {
        await this.queue.waitUntilReady();
        this.closing.signal.throwIfAborted();
        const job = { queued: false, end };
        this.pending.set(id, job);
        await this.add(id, { request: await this.payloads.write(id, encodeRequest(request)) });
        job.queued = true;
      };
      this.sends.run(send).catch(reject);
    });
  }

  private async add(jobId: string, data: JobData): Promise<void> {
    this.closing.signal.throwIfAborted();
    // The lease follows without waiting for a reply, or a kill could leave the job with none.
    await Promise.all([
      this.queue.add('verify', data, { jobId }),
      nextTurn().then(() => renewLeases(this.connection.redis, this.keys, [jobId])),
    ]);
  }

  /** None if Redis has lost the job, its request or its answer. */
  private async answerOf(id: string, result?: JobResult): Promise<JobAnswer | undefined> {
    const job = result ? undefined : await this.queue.getJob(id);
    if (job?.failedReason !== undefined) {
      const message =
        job.processedBy === WORKER_NAME
          ? `No worker could finish it: ${printable(job.failedReason)}.`
          : 'A worker runs an older retick, which cannot read this job. Update the workers.';
      return { verdict: failedVerdict(message) };
    }
    const payload = (result ?? job?.returnvalue)?.answer;
    const encoded = payload && (await this.payloads.read(id, payload));
    return encoded && JSON.parse(encoded.toString());
  }

  /** What cannot be removed now expires. */
  private async remove(id: string): Promise<void> {
    if (!this.pending.delete(id)) return;
    await Promise.allSettled([this.queue.remove(id), this.payloads.remove(id)]);
  }

  private fail(what: string, cause?: unknown): void {
    const error = queueError(this.connection, what, cause);
    for (const reject of this.rejecters) reject(error);
  }

  private sweepOrGiveUp(): void {
    if (!this.sweeping) {
      this.sweeping = true;
      void this.sweep()
        .catch((error) => this.fail('failed', error))
        .finally(() => {
          this.sweeping = false;
          this.silentSweeps = 0;
        });
    } else if (++this.silentSweeps >= SILENT_SWEEPS) {
      this.fail(`has not answered for ${(SILENT_SWEEPS * SWEEP_MS) / 1000} seconds`);
    }
  }

  /** Renews the leases, and finds what no event told: a job that ended unseen, or was lost. */
  private async sweep(): Promise<void> {
    const ids = [...this.pending.keys()];
    for (let start = 0; start < ids.length; start += IDS_AT_ONCE) {
      const batch = ids.slice(start, start + IDS_AT_ONCE);
      // One that is still on its way is missing too.
      const queued = new Set(batch.filter((id) => this.pending.get(id)?.queued));
      for (const id of await renewLeases(this.connection.redis, this.keys, batch)) {
        if (queued.has(id)) this.pending.get(id)?.end();
      }
      this.silentSweeps = 0;
    }
    await this.lookForWorkers();
    await this.payloads.ping();
  }

  private async lookForWorkers(): Promise<void> {
    const idle = !this.answeredSinceSweep && this.pending.size > 0;
    this.answeredSinceSweep = false;
    // It fetches a list of all clients, which is long, and which some hosted servers refuse.
    const unattended = idle && (await this.queue.getWorkersCount().catch(() => 1)) === 0;
    const { listeners, engine } = this.settings;
    if (unattended && !this.unattended) listeners.onNoWorker(this.queue.name, engine);
    this.unattended = unattended;
  }
}
