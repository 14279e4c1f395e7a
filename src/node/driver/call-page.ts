import { deserializeError } from '../../format/error-data.ts';
import { RetickError } from '../../format/errors.ts';
import { decodeValue } from '../../format/values.ts';
import type { RemoteReply } from '../../run/remote.ts';
import type { Browser } from '../browsers/browser.ts';

/** Calls a method of an object that the page has given to `exposeToNode`, and throws what that throws. */
export async function callPage<Value>(
  browser: Browser,
  name: string,
  method: string,
  args: number[],
): Promise<Value> {
  const encoded = await browser.evaluate<string | undefined>(
    `globalThis.${name}?.(${JSON.stringify(method)}, [${args}])`,
  );
  if (encoded === undefined) {
    throw new RetickError('browser', 'The page did not load, or the game left it.');
  }
  const reply = decodeValue(Buffer.from(encoded, 'base64')) as RemoteReply;
  if ('error' in reply) throw deserializeError(reply.error);
  return reply.value as Value;
}
