import type { Task } from '../runtime/schema.ts';
import type { Callback } from '../runtime/tasks.ts';
import { callbacksOf, findCallback } from '../runtime/tasks.ts';
import { type Agenda, keyOf } from './steps.ts';

// Timers run when the recording has one like them, and otherwise when they are due.

/** In tenths of a millisecond. A timer's task may be stamped a little before it is due. */
const EARLY = 20;
const SOON = 1000;

export class TimerSchedule {
  private readonly agenda: Agenda;
  /** While each task has set the timers that it did when recorded, they have their recorded numbers. */
  private isInStep = true;

  constructor(agenda: Agenda) {
    this.agenda = agenda;
  }

  noteTimersSet(recorded: number, now: number): void {
    this.isInStep &&= recorded === now;
  }

  /** The timers to run in place of a recorded one. */
  dueAt(task: Task): Callback[] {
    if (this.isInStep) return [findCallback(task) ?? []].flat();
    if (!this.agenda.hasSubjects) return [];
    const key = keyOf(task, task.about);
    const due = dueBy(task.at + EARLY).filter((timer) => this.agenda.keyFor(timer) === key);
    return due.slice(0, Math.max(1, due.length - this.agenda.coming(key, task.at + SOON)));
  }

  /** The first timer that is due before `at`, and that the recording does not run soon after. */
  unrecordedBefore(at: number): Callback | undefined {
    if (this.isInStep) return undefined;
    const { agenda } = this;
    return dueBy(at).find(
      (timer) => !agenda.hasSubjects || agenda.coming(agenda.keyFor(timer), at + SOON) === 0,
    );
  }
}

function dueBy(at: number): Callback[] {
  const due = [...callbacksOf('timer')].filter((timer) => 10 * Number(timer.due) <= at);
  return due.sort((a, b) => Number(a.due) - Number(b.due));
}
