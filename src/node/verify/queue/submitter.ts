import { randomUUID } from 'node:crypto';
import type { Queue, QueueEvents } from 'bullmq';
import { RetickError } from '../../../format/errors.ts';
import { printable } from '../../../format/text.ts';
import type { VerifyOptions } from '../../../run/playback.ts';
import { failedVerdict, type Verdict } from '../../../run/verdict.ts';
import type { OnChanged } from '../../../run/verify.ts';
import type { Engine } from '../../browsers/engines.ts';
import type { Plan, Runner } from '../pool/pool.ts';
import { type GameCopy, type JobData, type JobResult, queueName } from './jobs.ts';
import { type Connection, connect, disconnect } from './redis.ts';

export type QueueListeners = {
  /** Called when files wait and no worker is there, once for each such spell. */
  onNoWorker(queue: string, engine: Engine): void;
  /** Called with each verdict from a worker whose files are not the same as the sender's. */
  onOtherBuild(): void;
};

type Settings = { game: GameCopy; engine: Engine; jobs?: number; listeners: QueueListeners };
type Pending = { data: JobData; resolve(verdict: Verdict): void; reject(error: unknown): void };

const JOBS_IN_FLIGHT = 256;
const MAX_FILE_MIB = 64;
const SWEEP_MS = 2000;
const SILENT_SWEEPS = 10;
// Only the jobs of a sender that was killed are left for this long.
const KEEP = { age: 60 * 60 };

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
  private readonly queue: Queue;
  private readonly events: QueueEvents;
  private readonly pending = new Map<string, Pending>();
  private readonly sweeper = setInterval(() => this.sweepOrGiveUp(), SWEEP_MS);
  private silentSweeps = 0;
  private unattended = false;

  constructor(connection: Connection, settings: Settings) {
    const { bullmq, redis } = connection;
    this.connection = connection;
    this.settings = settings;
    this.capacity = settings.jobs ?? JOBS_IN_FLIGHT;
    const name = queueName(settings.game, settings.engine);
    this.queue = new bullmq.Queue(name, { connection: redis });
    this.events = new bullmq.QueueEvents(name, { connection: redis });
    // A broken connection is made again, and the sweep notices if that fails.
    this.queue.on('error', () => {});
    this.events.on('error', () => {});
    this.events.on('completed', ({ jobId, returnvalue }) =>
      this.settle(jobId, returnvalue as unknown as JobResult),
    );
  }

  async verify(bytes: Uint8Array, options: VerifyOptions, onChanged?: OnChanged): Promise<Verdict> {
    if (bytes.length > MAX_FILE_MIB * 2 ** 20) {
      const message = `A file sent through a queue may have at most ${MAX_FILE_MIB} MiB.`;
      return failedVerdict(new RetickError('limit', message, { limit: 'queueBytes' }));
    }
    const data = { recording: Buffer.from(bytes).toString('base64'), options };
    const id = randomUUID();
    const verdict = await new Promise<Verdict>((resolve, reject) => {
      this.pending.set(id, { data, resolve, reject });
      this.add(id, data).catch((error) => this.fail(`refused a job: ${printable(error.message)}`));
    });
    if (verdict.changed && !options.strict) onChanged?.(verdict.changed);
    return verdict;
  }

  /** Takes back the jobs that no worker has begun. */
  async close(): Promise<void> {
    clearInterval(this.sweeper);
    const removals = [...this.pending.keys()].map((id) => this.queue.remove(id));
    this.pending.clear();
    const closing = Promise.allSettled(removals).then(() =>
      Promise.all([this.events.close(), this.queue.close()]),
    );
    await disconnect(this.connection, closing);
  }

  private add(jobId: string, data: JobData): Promise<unknown> {
    return this.queue.add('verify', data, { jobId, removeOnComplete: KEEP, removeOnFail: KEEP });
  }

  private settle(id: string, { verdict, build }: JobResult): void {
    const job = this.pending.get(id);
    if (!job) return;
    this.pending.delete(id);
    this.queue.remove(id).catch(() => {});
    if (build !== undefined && build !== this.settings.game.build) {
      this.settings.listeners.onOtherBuild();
    }
    job.resolve(verdict);
  }

  private fail(what: string): void {
    const error = new RetickError('queue', `Redis at ${this.connection.address} ${what}`, {
      address: this.connection.address,
    });
    for (const { reject } of this.pending.values()) reject(error);
  }

  private sweepOrGiveUp(): void {
    if (this.silentSweeps++ === 0) {
      void this.sweep()
        .catch((error) => this.fail(`failed: ${printable(error.message)}`))
        .finally(() => {
          this.silentSweeps = 0;
        });
    } else if (this.silentSweeps > SILENT_SWEEPS) {
      this.fail(`has not answered for ${(SILENT_SWEEPS * SWEEP_MS) / 1000} seconds.`);
    }
  }

  /** Finds what no event told: a job that failed, ended unseen, or was lost when Redis restarted. */
  private async sweep(): Promise<void> {
    await Promise.all([...this.pending].map(([id, job]) => this.lookUp(id, job)));
    // Some hosted servers refuse the command behind this.
    const workers = await this.queue.getWorkersCount().catch(() => 1);
    const unattended = workers === 0 && this.pending.size > 0;
    const { listeners, engine } = this.settings;
    if (unattended && !this.unattended) listeners.onNoWorker(this.queue.name, engine);
    this.unattended = unattended;
  }

  private async lookUp(id: string, { data }: Pending): Promise<void> {
    const state = await this.queue.getJobState(id);
    if (state === 'unknown' && this.pending.has(id)) await this.add(id, data);
    const job = (state === 'completed' || state === 'failed') && (await this.queue.getJob(id));
    if (!job) return;
    const message = `No worker could finish it: ${printable(String(job.failedReason))}.`;
    this.settle(id, job.returnvalue ?? { verdict: failedVerdict(message) });
  }
}
