import { messageOf } from '../format/errors.ts';
import { asRecorded } from '../format/values.ts';
import { natively } from './deterministic-globals.ts';
import type { TaskOutcome } from './input.ts';

export type PendingTask = Readonly<{ label: string; body: () => unknown }>;

/** Tasks that the game has begun and whose outcome it has not had yet. */
export class Tasks {
  /** How many bodies have begun and not yet ended. */
  inFlight = 0;
  #pending: PendingTask[] = [];
  readonly #started = new WeakSet<PendingTask>();

  add(label: string, body: () => unknown): void {
    this.#pending.push({ label, body });
  }

  /**
   * Runs the bodies not yet begun, of all or of some.
   * Only a live run calls this, and only between ticks.
   */
  start(
    deliver: (outcome: TaskOutcome) => void,
    tasks: readonly PendingTask[] = this.#pending,
  ): void {
    for (const task of tasks) {
      if (this.#started.has(task)) continue;
      this.#started.add(task);
      this.inFlight++;
      natively(() => outcomeOf(task)).then((outcome) => {
        this.inFlight--;
        deliver(outcome);
      });
    }
  }

  /** Ends the oldest task with this label. False if there is none. */
  settle(label: string): boolean {
    const index = this.#pending.findIndex((task) => task.label === label);
    if (index >= 0) this.#pending.splice(index, 1);
    return index >= 0;
  }

  save(): readonly PendingTask[] {
    return [...this.#pending];
  }

  restore(saved: readonly PendingTask[]): void {
    this.#pending = [...saved];
  }
}

async function outcomeOf({ label, body }: PendingTask): Promise<TaskOutcome> {
  try {
    const outcome: TaskOutcome = { type: 'task', label, value: await body() };
    return asRecorded(outcome, 'task');
  } catch (error) {
    return { type: 'task', label, error: messageOf(error) };
  }
}
