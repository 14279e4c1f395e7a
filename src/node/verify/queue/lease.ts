// What a sender puts in Redis expires unless it keeps renewing it, so a killed one leaves nothing.

import type { QueueKeys } from './jobs.ts';
import type { Client } from './redis.ts';

export const LEASE_SECONDS = 60;
export const PAYLOADS_SUFFIX = ':payloads';

// The keys in which BullMQ lists jobs.
const UNFINISHED = ['wait', 'marker', 'active', 'stalled'];
const HISTORY = ['completed', 'failed', 'events'];

const RENEW = `
for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, ${LEASE_SECONDS}) end
local over = {}
for i = 2, #ARGV do
  local job = ARGV[1] .. ARGV[i]
  redis.call('EXPIRE', job .. '${PAYLOADS_SUFFIX}', ${LEASE_SECONDS})
  if redis.call('EXPIRE', job, ${LEASE_SECONDS}) == 0 or redis.call('HEXISTS', job, 'finishedOn') == 1 then
    table.insert(over, ARGV[i])
  end
end
return over`;

/** Renews these jobs and their queue, and gives those of them that are finished or missing. */
export function renewLeases(redis: Client, queue: QueueKeys, ids: string[]): Promise<string[]> {
  return renew(redis, queue, [...UNFINISHED, ...HISTORY], ids);
}

/** Gives these finished jobs a last lease, and with them whatever else tells of finished jobs. */
export async function expireFinished(
  redis: Client,
  queue: QueueKeys,
  ids: string[],
): Promise<void> {
  await renew(redis, queue, HISTORY, ids);
}

function renew(
  redis: Client,
  { key }: QueueKeys,
  lists: string[],
  ids: string[],
): Promise<string[]> {
  return redis.eval(RENEW, lists.length, ...lists.map(key), key(''), ...ids) as Promise<string[]>;
}
