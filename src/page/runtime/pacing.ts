import { printable } from '../../format/text.ts';
import { clearRealTimeout, inNextTurn, realTimeout } from './natives.ts';
import { endTask } from './tasks.ts';

// How a replay or a rerun starts a task, and waits for what it loads.

export const PATIENCE_SECONDS = 10;
const STEP_MS = 1000;
/** The browser tells of a rejection some time after the task that caused it. */
export const REJECTION_WAIT_MS = 100;

/** Resolves once the task's microtasks have run. It may still be held open then. */
export function inTurnOfItsOwn(startTask: () => void): Promise<void> {
  return new Promise((resolve) => inNextTurn(startTask, () => resolve(endTask())));
}

export function settledWithin(
  done: Promise<unknown>,
  ms: number,
): Promise<'fulfilled' | 'rejected' | 'pending'> {
  return new Promise((resolve) => {
    let timer: ReturnType<typeof realTimeout>;
    // In steps, so that a stop in the debugger counts as one of them, however long it lasts.
    const wait = (left: number): void => {
      if (left <= 0) resolve('pending');
      else timer = realTimeout(() => wait(left - STEP_MS), Math.min(left, STEP_MS));
    };
    wait(ms);
    const settle = (state: 'fulfilled' | 'rejected') => () => {
      clearRealTimeout(timer);
      resolve(state);
    };
    done.then(settle('fulfilled'), settle('rejected'));
  });
}

export function timedOut(name: string): string {
  return `The replay waited ${PATIENCE_SECONDS} seconds for ${printable(name)}, and timed out.`;
}

export function lacked(name: string): string {
  return `The recording needs ${printable(name)}, and that could not be had.`;
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => realTimeout(resolve, ms));
}
