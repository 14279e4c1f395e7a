import type { Method } from '../../sources/globals/replace.ts';
import { journalCalls } from '../runtime/journaled.ts';
import { inNextTurn } from '../runtime/natives.ts';
import type { Anything } from '../runtime/patch.ts';
import { patchConstructor, patchMethods, words } from '../runtime/patch.ts';
import { callbackFor, rememberOwn } from '../runtime/recording-proxy.ts';
import { runtime } from '../runtime/runtime.ts';
import {
  endTask,
  enqueue,
  isUnrecorded,
  runTask,
  taskState,
  withoutRecording,
} from '../runtime/tasks.ts';

// MutationObserver needs nothing: it runs in the microtasks of the task that made the change.
const OBSERVERS = 'ResizeObserver IntersectionObserver PerformanceObserver ReportingObserver';

export function installObservers(): void {
  for (const name of words(OBSERVERS)) {
    patchConstructor(name, ([handler, options], native) => {
      const callback = callbackFor({ kind: 'layout', name }, handler, () => observer);
      const deliver = (...args: unknown[]): void => {
        // A game that resizes its canvas after the paint would flicker.
        if (name === 'ResizeObserver' && taskState() === 'none') runTask(callback, args);
        else enqueue(callback, args);
      };
      const observer: object = native(runtime.session.live ? deliver : () => {}, options);
      return observer;
    });
  }
  // An element may have left the page by the time that the game hears of it.
  patchMethods({ 'ResizeObserver IntersectionObserver': 'observe' }, (_observer, args, native) => {
    native(...args);
    rememberOwn(args[0]);
  });
  if (runtime.session.live) endResizeTasks();
  journalCalls('layout', { 'IntersectionObserver PerformanceObserver': 'takeRecords' });
}

/** The browser runs an observer's microtasks before it calls a later one, which so ends the task. */
function endResizeTasks(): void {
  const followers = new WeakMap<object, Map<object, { disconnect(): void }>>();
  const follow = (observer: object, args: Anything[], native: Method, key: string): void => {
    native(...args);
    const byTarget = followers.get(observer) ?? new Map();
    followers.set(observer, byTarget);
    for (const target of key === 'disconnect' ? [...byTarget.keys()] : [args[0]]) {
      const follower = byTarget.get(target);
      // It may yet have to end the task that this call is in.
      if (byTarget.delete(target)) inNextTurn(() => withoutRecording(() => follower.disconnect()));
    }
    if (key !== 'observe') return;
    withoutRecording(() => {
      const follower = new (globalThis as Anything).ResizeObserver(endTask);
      follower.observe(...args);
      byTarget.set(args[0], follower);
    });
  };
  patchMethods({ ResizeObserver: 'observe unobserve disconnect' }, follow, () => !isUnrecorded());
}
