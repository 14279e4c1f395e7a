import { setTimeout as delay } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { messageOf, RetickError } from '../../../format/errors.ts';
import { printable } from '../../../format/text.ts';
import { errorCode } from '../../files/read.ts';
import { require } from '../../files/require.ts';

export type Connection = {
  bullmq: typeof import('bullmq');
  redis: Redis;
  /** Host and port, without the password. */
  address: string;
};

const CONNECT_MS = 10_000;
const RECONNECT_MS = 500;
const CLOSE_MS = 3000;

/** Fails at once if Redis is not there now. A connection that breaks later is made again. */
export async function connect(url: string): Promise<Connection> {
  const address = addressOf(url);
  const bullmq = optional('bullmq') as typeof import('bullmq');
  const { Redis } = optional('ioredis') as typeof import('ioredis');
  let reached = false;
  const redis = new Redis(url, {
    lazyConnect: true,
    // BullMQ demands it.
    maxRetriesPerRequest: null,
    retryStrategy: () => (reached ? RECONNECT_MS : null),
  });
  const failure = new Promise<never>((_, reject) => {
    redis.on('error', reject);
    setTimeout(reject, CONNECT_MS, new Error('it does not answer')).unref();
  });
  try {
    await Promise.race([failure, redis.connect().then(() => redis.ping())]);
  } catch (error) {
    redis.disconnect();
    const reason = printable(messageOf(error) || String(errorCode(error))).replace(/\.$/, '');
    throw new RetickError('queue', `Cannot reach Redis at ${address}: ${reason}.`, { address });
  }
  reached = true;
  return { bullmq, redis, address };
}

/** Gives `farewell` a moment, but does not wait for a Redis that is gone. */
export async function disconnect({ redis }: Connection, farewell: Promise<unknown>): Promise<void> {
  await Promise.race([farewell.catch(() => {}), delay(CLOSE_MS, undefined, { ref: false })]);
  redis.disconnect();
}

function addressOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.hostname && /^rediss?:\/\//.test(url)) {
    return `${parsed.hostname}:${parsed.port || 6379}`;
  }
  throw new RetickError('usage', '--queue takes a URL such as redis://127.0.0.1:6379.', {
    argument: '--queue',
  });
}

function optional(name: string): unknown {
  try {
    return require(name);
  } catch (error) {
    if (errorCode(error) !== 'MODULE_NOT_FOUND') throw error;
    throw new RetickError(
      'missing-package',
      '--queue needs two optional packages: npm install bullmq ioredis',
      { packages: ['bullmq', 'ioredis'] },
    );
  }
}
