import { journalCalls } from '../runtime/journaled.ts';
import { patchConstructor, words } from '../runtime/patch.ts';
import { asTask } from '../runtime/recording-proxy.ts';
import { runtime } from '../runtime/runtime.ts';

// MutationObserver needs nothing: it runs in the microtasks of the task that made the change.
const OBSERVERS = 'ResizeObserver IntersectionObserver PerformanceObserver ReportingObserver';

export function installObservers(): void {
  for (const name of words(OBSERVERS)) {
    patchConstructor(name, ([handler, options], native) => {
      const run = asTask({ kind: 'layout', name }, handler, () => observer);
      const observer: object = native(runtime.session.live ? run : () => {}, options);
      return observer;
    });
  }
  journalCalls('layout', { 'IntersectionObserver PerformanceObserver': 'takeRecords' });
}
