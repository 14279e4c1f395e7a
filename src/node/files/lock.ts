import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { threadId } from 'node:worker_threads';
import { errorCode } from './file-errors.ts';

// Waiting is counted in polls, since a game's clock may stand in for the real one.
const POLL_MS = 1;
const MAX_POLLS = 10_000;
const MAX_POLLS_IF_EMPTY = 1000;
const sleeper = new Int32Array(new SharedArrayBuffer(4));

/**
 * Runs `work` while no other process does so for this path. It blocks, as a game's saving is
 * synchronous. The lock of a process that was killed is taken over.
 */
export function withLock<Result>(path: string, work: () => Result): Result {
  let holder: string | undefined;
  for (let polls = 0; !tryLock(path); polls++) {
    const present = holderOf(path);
    if (present !== holder) [holder, polls] = [present, 0];
    const isStale = holder !== undefined && isAbandoned(holder, polls);
    // Its holder may have released it and ended since it was read.
    if (isStale && holderOf(path) === holder) rmSync(path, { force: true });
    else Atomics.wait(sleeper, 0, 0, POLL_MS);
  }
  try {
    return work();
  } finally {
    rmSync(path, { force: true });
  }
}

function tryLock(path: string): boolean {
  try {
    writeFileSync(path, [process.pid, threadId, hostname(), randomUUID()].join('\n'), {
      flag: 'wx',
    });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

function holderOf(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function isAbandoned(holder: string, polls: number): boolean {
  if (polls > (holder === '' ? MAX_POLLS_IF_EMPTY : MAX_POLLS)) return true;
  const [pid, thread, host] = holder.split('\n');
  if (host !== hostname()) return false;
  // A tick that was unwound has skipped its `finally`.
  if (Number(pid) === process.pid) return Number(thread) === threadId;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}
