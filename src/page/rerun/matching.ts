import type { Task } from '../runtime/schema.ts';
import type { Callback } from '../runtime/tasks.ts';
import { callbacksLike, familyOf, findCallback } from '../runtime/tasks.ts';
import { type Agenda, keyOf } from './steps.ts';

// Finds today's callback for a recorded task. An edit changes their numbers, but seldom what they are about.

export class Matcher {
  private readonly agenda: Agenda;
  private readonly matched = new Map<string, Callback>();
  private readonly taken = new WeakSet<Callback>();

  constructor(agenda: Agenda) {
    this.agenda = agenda;
  }

  /** `isReady` tells those for which this browser has an event waiting. */
  find(task: Task, isReady: (callback: Callback) => boolean): Callback | undefined {
    const key = keyOf(task, task.about);
    const fits = (callback: Callback): boolean =>
      !callback.cancelled && this.agenda.keyFor(callback) === key;
    const name = `${familyOf(task)} ${task.id}`;
    const earlier = this.matched.get(name);
    if (earlier && fits(earlier)) return earlier;
    const same = findCallback(task);
    const isFree = (callback: Callback): boolean => fits(callback) && !this.taken.has(callback);
    let found = same && isFree(same) ? same : undefined;
    if (!found) {
      const free = callbacksLike(task).filter(isFree);
      found = free.find(isReady) ?? free.find(({ id }) => id > task.id) ?? free.at(-1);
    }
    if (found) this.take(found);
    if (found && task.source !== 'promise') this.matched.set(name, found);
    return found;
  }

  take(callback: Callback): void {
    this.taken.add(callback);
  }
}
