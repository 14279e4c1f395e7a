// Node hears a signal only between two tasks of its main thread, and so never in a tick that does
// not return. The command therefore runs again as a child, and this idle process listens for it.

import { type StdioOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { url as debuggerUrl } from 'node:inspector';
import { constants } from 'node:os';
import type { Writable } from 'node:stream';
import { RetickError } from '../../../format/errors.ts';

const PIPE_VARIABLE = 'RETICK_SUPERVISOR_PIPE';
/** For a game that cannot be unwound, as when it waits in a system call. */
const KILL_AFTER_MS = 5000;

/** In the child, the descriptor on which a byte means "stop", and the end that its parent is gone. */
export const supervisorPipe = Number(process.env[PIPE_VARIABLE]) || undefined;
// A game may start retick itself.
delete process.env[PIPE_VARIABLE];

/** A debugger must find the game in the process that it is attached to. */
export function needsSupervisor(): boolean {
  return supervisorPipe === undefined && debuggerUrl() === undefined;
}

/** Runs this command as a child, tells it of `signal`, and gives its exit code. */
export async function supervise(signal: AbortSignal): Promise<number> {
  const args = process.argv.slice(1);
  const stdio = inheritedBy(args);
  const pipe = stdio.push('pipe') - 1;
  const child = spawn(process.execPath, [...process.execArgv, ...args], {
    stdio,
    env: { ...process.env, [PIPE_VARIABLE]: String(pipe) },
  });
  signal.addEventListener('abort', () => {
    // The child may have ended by itself.
    (child.stdio[pipe] as Writable).on('error', () => {}).write('.');
    setTimeout(() => child.kill('SIGKILL'), KILL_AFTER_MS).unref();
  });
  const [code, endedBy] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  if (child.killed) {
    const message = 'The game did not stop, and was killed. What was written before still plays.';
    throw new RetickError('interrupted', message);
  }
  return code ?? 128 + constants.signals[endedBy];
}

/** The standard streams, and any that an argument names, as `--script <(make-moves)` does. */
function inheritedBy(args: readonly string[]): Exclude<StdioOptions, string> {
  const named = args.flatMap((arg) => {
    const [path, descriptor] = /\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(arg) ?? [];
    return path && existsSync(path) ? Number(descriptor) : [];
  });
  const inherited = [0, 1, 2, ...named];
  return Array.from({ length: Math.max(...inherited) + 1 }, (_, descriptor) =>
    inherited.includes(descriptor) ? descriptor : 'ignore',
  );
}
