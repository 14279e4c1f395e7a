import { randomUUID } from 'node:crypto';
import { Semaphore } from '../pool/semaphore.ts';
import type { QueueKeys } from './jobs.ts';
import { LEASE_SECONDS, PAYLOADS_SUFFIX } from './lease.ts';
import type { Client } from './redis.ts';

/** Where some bytes are among a job's payloads. */
export type Payload = { name: string; size: number };

const PIECE_BYTES = 32 * 1024;
// One second of a 2 Mbit/s link. More would fill its buffers, and delay the other connections.
const WINDOW_BYTES = 256 * 1024;

const WRITE = `redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
redis.call('EXPIRE', KEYS[1], ${LEASE_SECONDS})`;

/** Moves the bulk of a job to and from Redis in small pieces, so that no command waits for long. */
export class PayloadStore {
  private readonly redis: Client;
  private readonly queue: QueueKeys;
  private readonly signal: AbortSignal;
  private readonly uploads = new Semaphore(WINDOW_BYTES);
  private readonly downloads = new Semaphore(WINDOW_BYTES);

  /** After the signal, a transfer throws at its next piece. */
  constructor(redis: Client, queue: QueueKeys, signal: AbortSignal) {
    this.redis = redis;
    this.queue = queue;
    this.signal = signal;
  }

  async write(jobId: string, bytes: Buffer): Promise<Payload> {
    // Two workers may answer one job, and their pieces must not mix.
    const payload = { name: randomUUID(), size: bytes.length };
    await this.eachPiece(payload, this.uploads, (field, start) =>
      this.redis.eval(WRITE, 1, this.key(jobId), field, bytes.subarray(start, start + PIECE_BYTES)),
    );
    return payload;
  }

  /** Undefined if any of it has expired, or was lost when Redis restarted. */
  async read(jobId: string, payload: Payload): Promise<Buffer | undefined> {
    const pieces = await this.eachPiece(payload, this.downloads, (field) =>
      this.redis.hgetBuffer(this.key(jobId), field),
    );
    return pieces.every((piece) => piece !== null) ? Buffer.concat(pieces) : undefined;
  }

  async remove(jobId: string): Promise<void> {
    await this.redis.unlink(this.key(jobId));
  }

  /** Unlike PING, this goes to the node of a cluster that has the queue. */
  async ping(): Promise<void> {
    await this.redis.exists(this.queue.key('meta'));
  }

  private key(jobId: string): string {
    return this.queue.key(jobId + PAYLOADS_SUFFIX);
  }

  private eachPiece<Result>(
    { name, size }: Payload,
    window: Semaphore,
    transfer: (field: string, start: number) => Promise<Result>,
  ): Promise<Result[]> {
    const transfers = Array.from({ length: Math.ceil(size / PIECE_BYTES) }, (_, index) => {
      const start = index * PIECE_BYTES;
      const run = (): Promise<Result> => {
        this.signal.throwIfAborted();
        return transfer(`${name}:${index}`, start);
      };
      return window.run(run, Math.min(PIECE_BYTES, size - start));
    });
    return Promise.all(transfers);
  }
}
