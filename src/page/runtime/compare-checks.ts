// Compares a replay's checks with the recorded ones. Each function words what differs, if anything.
import type { TickRecord } from '../../format/block-reader.ts';
import type { Digest } from '../../format/entries.ts';
import { sameDigest } from '../../state/digest.ts';
import type { CheckValues } from './checks.ts';
import { describeTask, type Task } from './schema.ts';

/** The tasks of one tick: all of them, those that drew and those that changed the document. */
export type Suspects = Record<'all' | 'draw' | 'text', Task[]>;

const MAX_NAMED = 3;

export function compareTask(
  task: Task,
  recorded: CheckValues,
  now: CheckValues,
): string | undefined {
  const { random = 0, timers = 0 } = recorded;
  if (random !== (now.random ?? 0)) {
    const counts = `moved it by ${now.random ?? 0} draws, and by ${random} when recorded`;
    return `The random generator's position differs: ${named([task])} ${counts}.`;
  }
  if (timers === (now.timers ?? 0)) return undefined;
  return `The timers or their delays differ in ${named([task])}.`;
}

export function compareWatch(
  recorded: CheckValues,
  now: CheckValues,
  { all }: Suspects,
): string | undefined {
  if (recorded.watch === now.watch && recorded['watch.all'] === now['watch.all']) return undefined;
  return `The watched value differs after ${named(all)}.`;
}

export function compareText(
  recorded: CheckValues,
  now: CheckValues,
  { all, text }: Suspects,
): string | undefined {
  const when = `after ${named(text.length > 0 ? text : all)}`;
  if (recorded.text !== now.text) return `The DOM text differs ${when}.`;
  if (recorded.attributes === now.attributes) return undefined;
  return `The elements, or their classes or attributes, differ ${when}.`;
}

export function compareMessages(
  recorded: CheckValues,
  now: CheckValues,
  { all }: Suspects,
): string | undefined {
  if (recorded.messages === now.messages) return undefined;
  return `The messages that were sent differ in ${named(all)}.`;
}

/** The running hash also covers the generator and the text, but those have agreed by now. */
export function compareDraws(
  { check, running }: TickRecord,
  now: Digest,
  { all, draw }: Suspects,
): string | undefined {
  if (check === (now[0] & 255) && (!running || sameDigest(running, now))) return undefined;
  return `The draw calls differ in ${named(draw.length > 0 ? draw : all)}.`;
}

export function named(tasks: readonly Task[]): string {
  if (tasks.length === 0) return 'a tick with no task';
  const names = tasks.slice(-MAX_NAMED).map((task) => `"${describeTask(task)}"`);
  if (tasks.length === 1) return `the task ${names[0]}`;
  return `one of the tasks ${tasks.length > MAX_NAMED ? '…, ' : ''}${names.join(', ')}`;
}
