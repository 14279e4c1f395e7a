import type { VerifyOptions } from '../../../run/playback.ts';
import type { Verdict } from '../../../run/verdict.ts';
import type { Engine } from '../../browsers/engines.ts';
import type { GameDriver } from '../../driver/driver.ts';
import type { Payload } from './payloads.ts';
import type { Connection } from './redis.ts';

/** Data only. The game, `--watch` and the limits are always the worker's own. */
export type JobRequest = { bytes: Uint8Array; options: VerifyOptions };
export type JobAnswer = { verdict: Verdict; build?: string };

/**
 * A job only points to its request and its answer. BullMQ cannot renew a lock while it fetches a
 * job, and it copies whatever a job returns into its events stream.
 */
export type JobData = { request?: Payload };
/** It has no answer if the request was gone. */
export type JobResult = { answer?: Payload };

/** What retick 0.1 sends. It takes a whole `JobAnswer` as the result. */
export type InlineJobData = { recording: string; options: VerifyOptions };

/** BullMQ notes it in each job that a worker takes. Those of retick 0.1 have no name. */
export const WORKER_NAME = 'retick';

export type GameCopy = Awaited<ReturnType<GameDriver['identify']>>;

export type QueueKeys = { name: string; prefix: string; key(suffix: string): string };

/** Each game has its own queues, so that several games can share one Redis. */
export function queueKeys(
  { bullmq, redis }: Connection,
  game: GameCopy,
  engine: Engine,
): QueueKeys {
  const name = `retick-${encodeURIComponent(game.name)}-${engine}`;
  // A script's keys must all be on one node of a cluster, which the braces see to.
  const prefix = redis.isCluster ? `{${name}}` : 'bull';
  const keys = new bullmq.QueueKeys(prefix);
  return { name, prefix, key: (suffix) => keys.toKey(name, suffix) };
}

/** A line of JSON, and then the file. */
export function encodeRequest({ bytes, options }: JobRequest): Buffer {
  return Buffer.concat([Buffer.from(`${JSON.stringify(options)}\n`), bytes]);
}

export function decodeRequest(encoded: Buffer): JobRequest {
  const end = encoded.indexOf('\n');
  const options = JSON.parse(encoded.toString('utf8', 0, end));
  return { bytes: encoded.subarray(end + 1), options };
}
