import { calledByOutsider, entryInPage } from './callers.ts';
import { setClock, stampOf } from './clock.ts';
import { inNextTurn } from './natives.ts';
import { runtime, warn } from './runtime.ts';
import type { Task } from './schema.ts';
import { joined, perThread } from './thread.ts';

/** A way into game code that the game has set up: a timer, a listener, a promise. */
export type Callback<Real = never> = Pick<Task, 'source' | 'type' | 'id' | 'frame'> & {
  cancelled: boolean;
  /** Reports what it throws in the frame that made it. */
  report(error: unknown): void;
  /** `real` is what the browser passed, so a replay has none. */
  run(real: Real | undefined, task: Task): void;
  /** What a replay must wait for first. */
  awaits?(task: Task): Load | undefined;
  about?(): number | undefined;
  /** What a listener listens to. */
  target?: object;
  /** When a timer is due, by the page's clock. */
  due?: number;
};

/** Something that a replay loads for itself. `done` rejects if it cannot be had. */
export type Load = { name: string; done: Promise<unknown> };

export type Timing = Partial<Pick<Task, 'at' | 'turn' | 'sender'>> & { sameFrame?: boolean };

/** The id of this frame, or nothing in a page or a worker. */
export const frameId = joined?.id ?? '';

const loop = perThread('loop', () => ({
  families: new Map<string, { source: string; count: number; callbacks: Map<number, Callback> }>(),
  queue: [] as { source: string; run(): void }[],
  open: false,
  holds: 0,
  unrecorded: false,
}));
const { families, queue } = loop;

export const activity = perThread('activity', () => ({
  /** Goes up with each task. */
  taskNumber: 0,
  framesRequested: 0,
  drawCalls: 0,
  /** Timers that the task under way has set, by the sum of their delays plus one each. */
  timersSet: 0,
  /** What a task that is held open waits for. */
  awaited: 'the page to load',
  /** Loads under way. A replay lets them end before each task, so it is never behind the recording. */
  loads: new Set<Load>(),
  /** Called whenever the game makes a callback. */
  onCallback: undefined as (() => void) | undefined,
}));

export function familyOf({
  source,
  type,
  frame = '',
}: Pick<Task, 'source' | 'type' | 'frame'>): string {
  return `${frame} ${source} ${type}`;
}

export function makeCallback<Real>(
  source: string,
  type: string,
  run: Callback<Real>['run'],
  awaits?: Callback['awaits'],
): Callback<Real> {
  const frame = frameId || undefined;
  const key = familyOf({ source, type, frame });
  const family = families.get(key) ?? { source, count: 0, callbacks: new Map() };
  families.set(key, family);
  const callback = {
    source,
    type,
    frame,
    id: ++family.count,
    cancelled: false,
    run,
    awaits,
    report,
  };
  if (!runtime.session.live) family.callbacks.set(callback.id, callback);
  activity.onCallback?.();
  return callback;
}

function report(error: unknown): void {
  reportError(error);
}

export function cancel(callback: Callback): void {
  callback.cancelled = true;
  if (!runtime.session.live) families.get(familyOf(callback))?.callbacks.delete(callback.id);
}

export function findCallback(task: Task): Callback | undefined {
  return families.get(familyOf(task))?.callbacks.get(task.id);
}

/** In a replay: those of this source that have not been cancelled, by type and then by age. */
export function* callbacksOf(source: string): Generator<Callback, void> {
  for (const family of families.values())
    if (family.source === source) yield* family.callbacks.values();
}

export function callbacksLike(task: Task): Callback[] {
  return [...(families.get(familyOf(task))?.callbacks.values() ?? [])];
}

export function expectLoad(name: string, done: Promise<unknown>): void {
  if (runtime.session.live) return;
  const forget = (): boolean => activity.loads.delete(load);
  const load: Load = { name, done: done.then(forget, forget) };
  activity.loads.add(load);
}

export function beginTask(task: Task, sameFrame = false): void {
  endTask();
  runtime.session.beginTask(task, sameFrame);
  activity.taskNumber++;
  setClock(task.at);
  loop.open = true;
}

/** A task takes in its microtasks, so this is called once they have run. */
export function endTask(): void {
  if (!loop.open || loop.holds > 0) return;
  loop.open = false;
  runtime.session.endTask();
}

export function runTask<Real>(
  callback: Callback<Real>,
  real: Real | undefined,
  { at = stampOf(), turn, sender, sameFrame }: Timing = {},
): void {
  const { source, type, id, frame } = callback;
  const task: Task = { source, type, id, at, turn, sender, frame, about: callback.about?.() };
  beginTask(task, sameFrame);
  try {
    callback.run(real, task);
  } catch (error) {
    callback.report(error);
  }
}

/** Runs the callback as a task in a macrotask of its own, so never inside another task. */
export function enqueue<Real>(callback: Callback<Real>, real?: Real, timing?: Timing): void {
  const { rerun } = runtime.session;
  if (rerun) {
    rerun.hear(callback as Callback, real);
    return;
  }
  const run = (): unknown => callback.cancelled || runTask(callback, real, timing);
  queue.push({ source: callback.source, run });
  if (loop.holds === 0) inNextTurn(runQueued, endTask);
}

/** Runs retick's own code in its turn among the tasks that wait for the held one. */
export function afterHold(run: () => void): void {
  queue.push({ source: '', run });
}

function runQueued(): void {
  if (loop.holds === 0) queue.shift()?.run();
}

/** An event may not overtake one that had to wait. */
export function eventsAreWaiting(): boolean {
  return queue.some(({ source }) => source === 'event');
}

/**
 * Keeps the present task open, and all others waiting, while the browser runs scripts at moments of
 * its own choosing. Returns the function that ends it, which no game code may be calling.
 */
export function holdTask(): () => void {
  loop.holds++;
  return () => {
    if (--loop.holds > 0) return;
    endTask();
    for (let i = 0; i < queue.length; i++) inNextTurn(runQueued, endTask);
  };
}

export function taskState(): 'none' | 'running' | 'held' {
  return loop.holds > 0 ? 'held' : loop.open ? 'running' : 'none';
}

/** Runs retick's own code, or a hook, with none of it counting as the game's. */
export function withoutRecording<Result>(run: () => Result): Result {
  const before = loop.unrecorded;
  loop.unrecorded = true;
  try {
    return run();
  } finally {
    loop.unrecorded = before;
  }
}

/** The same for code that cannot be put in a function. It lasts until the result is first called. */
export function pauseRecording(): () => void {
  let isPaused = !loop.unrecorded;
  loop.unrecorded = true;
  return () => {
    if (isPaused) loop.unrecorded = false;
    isPaused = false;
  };
}

export function isUnrecorded(): boolean {
  return loop.unrecorded;
}

/** Whether the caller is the game. The console, an extension and a test driver are not. */
export function inGame(): boolean {
  return !loop.unrecorded && (loop.open || adoptStray());
}

/** Anyone's code may run while a task is held open, and what it sets up would last. */
export function gameIsSettingUp(): boolean {
  return inGame() && !(loop.holds > 0 && calledByOutsider());
}

/** Game code that the browser entered by a way that is not covered still gets a task. */
function adoptStray(): boolean {
  const place = entryInPage();
  if (!place) return false;
  beginTask({ source: 'stray', type: '', id: 0, at: runtime.session.live ? stampOf() : 0 });
  inNextTurn(endTask);
  warn(
    'stray',
    place,
    `Code at ${place} ran outside any task, so a replay may run it at another moment.`,
  );
  return true;
}

/** Runs code of the page's unrecorded, with its microtasks, in a macrotask of its own. */
export function inUnrecordedTurn(run: () => void): void {
  const first = (): void => {
    loop.unrecorded = true;
    run();
  };
  inNextTurn(first, () => (loop.unrecorded = false));
}
