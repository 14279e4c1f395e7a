import { resolve } from 'node:path';
import { isUint8Array } from 'node:util/types';
import { RetickError } from '../../format/errors.ts';
import { show } from '../../format/text.ts';
import type { VerifyOptions } from '../../run/playback.ts';
import { failedVerdict, type Verdict } from '../../run/verdict.ts';
import type { Verifier, VerifierOptions } from '../../run/verifier.ts';
import { openGame } from '../games/open-game.ts';
import { Pool } from './pool/pool.ts';
import { DEFAULT_LIMITS } from './pool/protocol.ts';
import { fileOptions, verifierOptions } from './verifier-options.ts';

const MAX_QUEUE = 100;
// The command has no such limit. Here a few endless uploads would hold every process for good.
const TIMEOUT_SECONDS = 60;

/** A pool of processes behind a bounded queue. */
export function openVerifier(path: string, options: VerifierOptions): Verifier {
  if (typeof path !== 'string') {
    const message = `A verifier takes the path of the game, not ${show(path)}.`;
    throw new RetickError('usage', message, { argument: 'game' });
  }
  const {
    jobs,
    maxQueue = MAX_QUEUE,
    engine: namedEngine,
    timeout = TIMEOUT_SECONDS,
    tickTimeout = DEFAULT_LIMITS.tickTimeout,
    maxMemory = DEFAULT_LIMITS.maxMemory,
    watch,
    root,
    ...defaults
  } = verifierOptions(options);
  const limits = { timeout: timeout === Infinity ? undefined : timeout, tickTimeout, maxMemory };

  const driver = openGame(resolve(path), { watch, root: root && resolve(root) });
  const opening = driver.then((game) => {
    // Now, so that a later edit changes no verdict. If it fails, each file's verdict says so.
    game.build().catch(() => {});
    const engine = namedEngine ?? game.defaultEngine;
    return new Pool({ game, jobs, limits }, engine);
  });
  // As for a folder with no page in it. Each file gets that as its verdict too.
  opening.catch(() => {});

  const unfinished = new Set<Promise<Verdict>>();
  let admitted = 0;
  let closing: Promise<void> | undefined;

  const admit = async (pool: Pool, bytes: Uint8Array, given: VerifyOptions): Promise<Verdict> => {
    if (admitted >= pool.capacity + maxQueue) {
      const message = `The verifier is busy, and its queue of ${maxQueue} is full (maxQueue). Try again later.`;
      throw new RetickError('limit', message, { limit: 'maxQueue' });
    }
    admitted++;
    const verdict = await pool.verify(bytes, given);
    admitted--;
    return verdict;
  };

  const verify = async (bytes: Uint8Array, given: VerifyOptions): Promise<Verdict> => {
    if (closing) {
      throw new RetickError('invalid-call', 'The verifier is closed.', { method: 'verify' });
    }
    const merged = fileOptions(defaults, given);
    // As when a request has no body. That is the sender's doing, so it gets a verdict.
    if (!isUint8Array(bytes)) {
      const message = `A recording must be a Uint8Array, not ${show(bytes)}.`;
      return failedVerdict(new RetickError('usage', message, { argument: 'bytes' }));
    }
    return opening.then((pool) => admit(pool, bytes, merged), failedVerdict);
  };

  const close = async (): Promise<void> => {
    const pool = await opening.catch(() => undefined);
    await pool?.close();
    await Promise.allSettled(unfinished);
  };

  return {
    verify(bytes, given = {}) {
      const verdict = verify(bytes, given);
      const forget = (): boolean => unfinished.delete(verdict);
      unfinished.add(verdict);
      verdict.then(forget, forget);
      return verdict;
    },
    close() {
      closing ??= close();
      return closing;
    },
  };
}
