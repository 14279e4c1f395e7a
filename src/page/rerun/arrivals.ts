import type { Callback } from '../runtime/tasks.ts';
import { callbacksOf } from '../runtime/tasks.ts';
import type { Agenda } from './steps.ts';

// What this browser has loaded or been sent. It waits for the recorded task that is like it, and
// runs at once if the recording has none.

export type Arrival = { callback: Callback; real: unknown };

/** In tenths of a millisecond. */
const SOON = 1000;
const ONCE = /^(load|error|loadend)$/;
const OF_LOADING =
  /^(load|error|loadend|readystatechange|loadeddata|loadedmetadata|canplay(through)?|close)$/;

export class Arrivals {
  private readonly agenda: Agenda;
  private readonly waiting = new Map<Callback, unknown[]>();

  constructor(agenda: Agenda) {
    this.agenda = agenda;
  }

  add(callback: Callback, real: unknown): void {
    const { source, type } = callback;
    const isOwnWork =
      source !== 'event' ||
      type === 'message' ||
      (OF_LOADING.test(type) && callback.target !== globalThis);
    if (isOwnWork && !this.waiting.get(callback)?.push(real)) this.waiting.set(callback, [real]);
  }

  readonly has = (callback: Callback): boolean => this.waiting.has(callback);

  take(callback: Callback): unknown {
    const queue = this.waiting.get(callback) ?? [];
    if (queue.length <= 1) this.waiting.delete(callback);
    return queue.shift();
  }

  /** One for which the recording has no task left, as of that time. */
  takeUnrecorded(at: number): Arrival | undefined {
    if (this.waiting.size === 0) return undefined;
    const counts = new Map<string, number>();
    for (const callback of [...this.waiting.keys()]) {
      const key = this.agenda.keyFor(callback);
      const count = (counts.get(key) ?? 0) + 1;
      counts.set(key, count);
      if (callback.cancelled) this.waiting.delete(callback);
      else if (this.isUnrecorded(callback, key, count, at))
        return { callback, real: this.take(callback) };
      // Browsers fire such events more or less often, so those that are left over do not count.
      else if (this.agenda.coming(key) === 0) this.waiting.delete(callback);
    }
    return undefined;
  }

  private isUnrecorded(
    { source, type }: Callback,
    key: string,
    count: number,
    at: number,
  ): boolean {
    const { agenda } = this;
    if (source !== 'event') return true;
    if (type === 'message') return agenda.coming(key, at + SOON) === 0;
    return ONCE.test(type) ? count > agenda.coming(key) : !agenda.has(key);
  }
}

/** Promises and scripts that this browser can settle or run by itself. */
export function ownWork(): Callback[] {
  return [...callbacksOf('script'), ...[...callbacksOf('promise')].filter(({ awaits }) => awaits)];
}

/** Those of them for which the recording has no task left. */
export function unrecordedWork(agenda: Agenda): Callback[] {
  const counts = new Map<string, number>();
  return ownWork().filter((callback) => {
    const key = agenda.keyFor(callback);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return Number(counts.get(key)) > agenda.coming(key);
  });
}
