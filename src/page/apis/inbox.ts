// A message from recorded code is not stored. A replay's sender sends it again, and the inbox of its
// target keeps it until the task that received it is due.
import type { Task } from '../runtime/schema.ts';
import type { Load, Timing } from '../runtime/tasks.ts';

export interface Inbox {
  /** What tells this message from the others, or undefined for one that is not derived. */
  identify(event: Event): Timing | undefined;
  /** Called when a live task receives it. */
  onReceived?(event: MessageEvent, task: Task): void;
  awaits(task: Task): Load | undefined;
  /** A replay's own message for the task, if it was sent. */
  take(task: Task): MessageEvent | undefined;
}

export const inboxes = new WeakMap<object, Inbox>();
