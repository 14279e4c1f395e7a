import { isIP } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { Cluster, ClusterOptions, Redis, RedisOptions } from 'ioredis';
import { messageOf, RetickError } from '../../../format/errors.ts';
import { printable } from '../../../format/text.ts';
import { errorCode } from '../../files/file-errors.ts';
import { require } from '../../files/require.ts';

export type Client = Redis | Cluster;

export type Connection = {
  bullmq: typeof import('bullmq');
  /** For short commands only, such as those that keep a lock. */
  redis: Client;
  /** For payloads. Redis answers in order, so on `redis` they would hold up all else. */
  bulk: Client;
  /** Host and port, without the password. */
  address: string;
};

const CONNECT_MS = 10_000;
const RECONNECT_MS = 500;
// A router may drop a connection without a word. BullMQ's blocking reads take up to 10 seconds.
const UNANSWERED_MS = 15_000;
const FAILOVER_MS = 30_000;
const CLOSE_MS = 3000;

const CLUSTER: ClusterOptions = {
  lazyConnect: true,
  slotsRefreshTimeout: CONNECT_MS,
  retryDelayOnFailover: RECONNECT_MS,
  retryDelayOnClusterDown: RECONNECT_MS,
  maxRedirections: FAILOVER_MS / RECONNECT_MS,
};

/** Fails at once if Redis is not there now. A connection that breaks later is made again. */
export async function connect(url: string): Promise<Connection> {
  const { protocol, hostname, port } = parseUrl(url);
  const address = `${hostname}:${port || 6379}`;
  const bullmq = optional('bullmq') as typeof import('bullmq');
  const { Redis, Cluster } = optional('ioredis') as typeof import('ioredis');
  let reached = false;
  const retryStrategy = (): number | null => (reached ? RECONNECT_MS : null);
  // Node sends no server name unless it is told to, and the name may not be an address.
  const isName = !isIP(hostname.replace(/^\[|]$/g, ''));
  const options = {
    lazyConnect: true,
    // BullMQ demands it.
    maxRetriesPerRequest: null,
    socketTimeout: UNANSWERED_MS,
    retryStrategy,
    ...(protocol === 'rediss:' && isName && { tls: { servername: hostname } }),
  } satisfies RedisOptions;

  const clients: Client[] = [];
  const open = <Each extends Client>(client: Each): Promise<Each> =>
    new Promise((resolve, reject) => {
      clients.push(client);
      client.on('error', reject);
      setTimeout(reject, CONNECT_MS, new Error('it does not answer')).unref();
      client
        .connect()
        .then(() => client.ping())
        .then(() => resolve(client), reject);
    });
  const openCluster = (node: Redis): Promise<Cluster> => {
    const { host, port, username, password, tls, family } = node.options;
    const redisOptions = { ...options, username, password, tls, family };
    const settings = { ...CLUSTER, redisOptions, clusterRetryStrategy: retryStrategy };
    return open(new Cluster([{ host, port }], settings));
  };

  try {
    const first = await open(new Redis(url, options));
    const isCluster = (await first.info('cluster')).includes('cluster_enabled:1');
    if (isCluster) first.disconnect();
    const redis = isCluster ? await openCluster(first) : first;
    const bulk = await (isCluster ? openCluster(first) : open(first.duplicate()));
    reached = true;
    return { bullmq, redis, bulk, address };
  } catch (error) {
    for (const client of clients) client.disconnect();
    throw new RetickError('queue', `Cannot reach Redis at ${address}: ${reasonOf(error)}.`, {
      address,
    });
  }
}

/** Gives `cleanUp` a moment, but does not wait for a Redis that is gone. */
export async function disconnect(
  { redis, bulk }: Connection,
  cleanUp: Promise<unknown>,
): Promise<void> {
  await Promise.race([cleanUp.catch(() => {}), delay(CLOSE_MS, undefined, { ref: false })]);
  redis.disconnect();
  bulk.disconnect();
}

/** `what` goes on from the server's name, as in "refused a job". */
export function queueError({ address }: Connection, what: string, cause?: unknown): RetickError {
  const reason = cause === undefined ? '' : `: ${reasonOf(cause)}`;
  return new RetickError('queue', `Redis at ${address} ${what}${reason}.`, { address });
}

/** Redis's own words, without the place in a script that it adds. */
export function reasonOf(error: unknown): string {
  const message = messageOf(error) || String(errorCode(error));
  return printable(message.replace(/ script: \w+, on @user_script.*/, '')).replace(/\.$/, '');
}

function parseUrl(url: string): URL {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.hostname && /^rediss?:\/\//.test(url)) return parsed;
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
