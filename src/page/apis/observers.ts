import { patchConstructor, words } from '../patch.ts';
import { stage } from '../stage.ts';
import { asTask } from '../stand-in.ts';
import { journalCalls } from './journaled.ts';

// MutationObserver needs nothing: it runs in the microtasks of the task that made the change.
const OBSERVERS = 'ResizeObserver IntersectionObserver PerformanceObserver ReportingObserver';

export function installObservers(): void {
  for (const name of words(OBSERVERS)) {
    patchConstructor(name, ([handler, options], native) => {
      const run = asTask({ kind: 'layout', name }, handler, () => observer);
      const observer: object = native(stage.side.live ? run : () => {}, options);
      return observer;
    });
  }
  journalCalls('layout', { 'IntersectionObserver PerformanceObserver': 'takeRecords' });
}
