import type { Task } from '../runtime/schema.ts';
import type { Callback } from '../runtime/tasks.ts';
import { callbacksOf, findCallback } from '../runtime/tasks.ts';
import { type Agenda, keyOf } from './steps.ts';

// Timers run when the recording has one like them, and otherwise when they are due.

/** In tenths of a millisecond. A timer's task may be stamped a little before it is due. */
const EARLY = 20;
const SOON = 1000;
/** A busy page or a hidden tab runs a timer this late. */
const LATE = 20_000;

/** Whether the recorded code set this timer too. */
type Age = 'old' | 'new' | 'unknown';

export class TimerSchedule {
  private readonly agenda: Agenda;
  private readonly ages = new WeakMap<Callback, Age>();
  /** While each task has set the timers that it did when recorded, they have their recorded numbers. */
  private isInStep = true;

  constructor(agenda: Agenda) {
    this.agenda = agenda;
  }

  /** Each figure is the sum of the delays, plus one for each, of the timers that a step has set. */
  noteTimersSet(recorded: number, now: number): void {
    this.isInStep &&= recorded === now;
    if (now === 0) return;
    const set = [...callbacksOf('timer')].filter((timer) => !this.ages.has(timer));
    const weight = (timers: Callback[]): number =>
      timers.reduce((sum, timer) => sum + Number(timer.about?.()) + 1, 0);
    const neverRun = set.filter((timer) => !this.agenda.has(this.agenda.keyFor(timer)));
    const guesses = [[], set, neverRun, ...set.map((timer) => [timer])];
    const added = guesses.find((timers) => weight(timers) === now - recorded);
    for (const timer of set)
      this.ages.set(timer, added ? (added.includes(timer) ? 'new' : 'old') : 'unknown');
  }

  /** The timers to run in place of a recorded one. */
  dueAt(task: Task): Callback[] {
    if (this.isInStep) return [findCallback(task) ?? []].flat();
    if (!this.agenda.hasSubjects) return [];
    const key = keyOf(task, task.about);
    const due = dueBy(task.at + EARLY).filter(
      (timer) => this.agenda.keyFor(timer) === key && this.ages.get(timer) !== 'new',
    );
    if (due.every((timer) => this.ages.get(timer) === 'old')) return due.slice(0, 1);
    return due.slice(0, Math.max(1, due.length - this.agenda.coming(key, task.at + SOON)));
  }

  /** The first timer that is due before `at`, and that the recording does not run. */
  unrecordedBefore(at: number): Callback | undefined {
    if (this.isInStep) return undefined;
    const { agenda } = this;
    return dueBy(at).find((timer) => {
      const age = this.ages.get(timer);
      if (age === 'new' || !agenda.hasSubjects) return true;
      if (age === 'old' && at - 10 * Number(timer.due) < LATE) return false;
      return agenda.coming(agenda.keyFor(timer), at + SOON) === 0;
    });
  }
}

function dueBy(at: number): Callback[] {
  const due = [...callbacksOf('timer')].filter((timer) => 10 * Number(timer.due) <= at);
  return due.sort((a, b) => Number(a.due) - Number(b.due));
}
