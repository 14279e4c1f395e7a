import { realmTime, stampOf, taskTime } from './clock.ts';
import { nextDue } from './interval.ts';
import { clearRealTimeout, listen, realTimeout } from './natives.ts';
import { type Method, patchMethod, patchMethods } from './patch.ts';
import { asTask } from './recording-proxy.ts';
import { here, runtime } from './runtime.ts';
import { aboutOf } from './schema.ts';
import {
  activity,
  type Callback,
  cancel,
  endTask,
  enqueue,
  gameIsSettingUp,
  makeCallback,
  runTask,
  taskState,
} from './tasks.ts';

// The HTML standard slows timers that set one another. Ours run from messages, which it cannot see.
const FREE_NESTING = 5;
const NESTED_DELAY_MS = 4;

const timers = new Map<number, () => void>();
const frames = new Map<number, () => void>();
const idlers = new Set<number>();
const realInterval = globalThis.setInterval.bind(globalThis);
const realFrame = globalThis.requestAnimationFrame.bind(globalThis);
const cancelRealFrame = globalThis.cancelAnimationFrame.bind(globalThis);
let nesting = { task: -1, level: 0 };
let lastFrameRequest = 0;
let lastOfThisFrame = 0;
let idleCount = 0;

export function installTimers(): void {
  const patch = (keys: string, call: Method): void =>
    patchMethods({ window: keys }, (_self, args) => call(...args), gameIsSettingUp);
  patch('setTimeout', (handler, delay, ...args) => setTimer(false, handler, delay, args));
  patch('setInterval', (handler, delay, ...args) => setTimer(true, handler, delay, args));
  patch('clearTimeout clearInterval', (id) => timers.get(Number(id))?.());
  patch('requestAnimationFrame webkitRequestAnimationFrame mozRequestAnimationFrame', requestFrame);
  patch('cancelAnimationFrame webkitCancelAnimationFrame mozCancelAnimationFrame', (id) =>
    frames.get(Number(id))?.(),
  );
  patchMethod(globalThis, 'requestIdleCallback', requestIdle, gameIsSettingUp);
  patch('cancelIdleCallback', (id) => idlers.delete(id));
  patchMethod(AbortSignal, 'timeout', (_self, [delay]) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new DOMException('signal timed out', 'TimeoutError')), delay);
    return controller.signal;
  });
  const scheduler = Reflect.get(globalThis, 'scheduler');
  patchMethod(scheduler, 'postTask', (_self, [run, options], native) =>
    runtime.rules.hidesProxies
      ? postTask(run, options, native)
      : after(options?.delay).then(() => run()),
  );
  patchMethod(scheduler, 'yield', () => after(0));
}

function postTask(
  run: Method,
  options: { signal?: AbortSignal; delay?: number; priority?: string } | undefined,
  native: Method,
): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const { signal, priority, delay: given = 0 } = options ?? {};
    const delay = given | 0;
    signal?.throwIfAborted();
    const callback: Callback = makeCallback('timer', 'postTask', () => {
      cancel(callback);
      try {
        resolve(run());
      } catch (error) {
        reject(error);
      }
    });
    Object.assign(callback, {
      about: () => aboutOf(`${priority} ${delay}`),
      due: taskTime() + delay,
    });
    const abort = (): void => {
      cancel(callback);
      reject(signal?.reason);
    };
    if (signal) listen(signal, 'abort', abort);
    if (runtime.session.live)
      (native(() => enqueue(callback), options) as Promise<void>).catch(reject);
  });
}

/** For a frame that leaves its page, whose requests the browser drops. */
export function forgetFrameRequests(): void {
  activity.framesRequested -= frames.size;
  frames.clear();
}

function after(delay: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, delay));
}

function setTimer(repeats: boolean, handler: unknown, given: unknown, args: unknown[]): number {
  const delay = Math.max(0, Number(given) | 0);
  const level = nesting.task === activity.taskNumber ? nesting.level + 1 : 1;
  let waiting = false;
  let real: ReturnType<typeof realTimeout> | undefined;
  const clear = (): void => {
    cancel(callback);
    timers.delete(callback.id);
    clearRealTimeout(real);
  };
  const callback: Callback = makeCallback('timer', 'timer', () => {
    waiting = false;
    nesting = { task: activity.taskNumber, level };
    const period = Math.max(delay, NESTED_DELAY_MS);
    if (repeats) callback.due = nextDue(Number(callback.due), taskTime(), period);
    else clear();
    if (typeof handler === 'function') handler.apply(globalThis, args);
    // biome-ignore lint/security/noGlobalEval: this is what a timer does with the game's own string
    else globalThis.eval(String(handler));
  });
  const fire = (): void => {
    if (!waiting) enqueue(callback);
    waiting = true;
  };
  timers.set(callback.id, clear);
  activity.timersSet += delay + 1;
  const slowed = level > FREE_NESTING ? Math.max(delay, NESTED_DELAY_MS) : delay;
  Object.assign(callback, { about: () => delay, due: taskTime() + slowed });
  if (runtime.session.live) real = (repeats ? realInterval : realTimeout)(fire, slowed);
  return callback.id;
}

function requestFrame(handler: FrameRequestCallback): number {
  let real = 0;
  const clear = (): void => {
    cancel(callback);
    if (frames.delete(callback.id)) activity.framesRequested--;
    cancelRealFrame(real);
  };
  const callback: Callback = makeCallback('frame', 'frame', (_real, { at }) => {
    clear();
    handler(realmTime(at / 10));
  });
  frames.set(callback.id, clear);
  activity.framesRequested++;
  lastFrameRequest = callback.id;
  if (!runtime.session.live) return callback.id;
  real = realFrame((time) => {
    // Two frames can have the same stamp, so a frame is told by what was requested before it.
    const timing = { at: stampOf(time, 1), sameFrame: callback.id <= lastOfThisFrame };
    if (!timing.sameFrame) lastOfThisFrame = lastFrameRequest;
    // Chromium runs no microtasks between a worker's frame callbacks, so these get turns of their own.
    if (taskState() === 'held' || here.realm.isWorker) enqueue(callback, undefined, timing);
    else runTask(callback, undefined, timing);
  });
  if (!here.realm.isWorker) realFrame(endTask);
  return callback.id;
}

function requestIdle(_self: unknown, [handler, options]: unknown[], native: Method): number {
  const id = ++idleCount;
  idlers.add(id);
  const run = asTask({ kind: 'device', name: 'idle' }, (deadline) => {
    if (idlers.delete(id)) (handler as Method)(deadline);
  });
  if (runtime.session.live) native(run, options);
  return id;
}
