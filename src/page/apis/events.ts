// Each call of a listener is a task. A replay calls the listener itself and dispatches nothing, so
// microtasks run between listeners as they did, and no default action happens twice.

import { defined } from '../../format/assert.ts';
import { typeName } from '../../format/text.ts';
import { pageIsOnStack } from '../runtime/callers.ts';
import { channelFor } from '../runtime/channel.ts';
import { realmTime, stampOf } from '../runtime/clock.ts';
import { named } from '../runtime/compare-checks.ts';
import { listen, unlisten } from '../runtime/natives.ts';
import { type Anything, holderNamed, patchGetter, patchMethod } from '../runtime/patch.ts';
import { forwardMethods, observe, originOf, realOf } from '../runtime/recording-proxy.ts';
import { here, runtime, warn } from '../runtime/runtime.ts';
import type { Task } from '../runtime/schema.ts';
import {
  type Callback,
  cancel,
  endTask,
  enqueue,
  eventsAreWaiting,
  gameIsSettingUp,
  isUnrecorded,
  type Load,
  makeCallback,
  runTask,
  type Timing,
  taskState,
  withoutRecording,
} from '../runtime/tasks.ts';
import { isData } from '../runtime/wire.ts';
import { asDispatched, heard, stopped, viewOf } from './event-view.ts';
import { type Inbox, inboxes } from './inbox.ts';
import { subjectOf } from './subjects.ts';

/** Whether these come during a call such as `focus()` depends on the window. */
const UNRELIABLE = /^(focus(in|out)?|blur|DOMFocus(In|Out))$/;

const listeners = new WeakMap<object, Map<string, Listener[]>>();
let current: Event | undefined;
/** For an event that had to wait: the `readyState` that its target had when it came. */
const readyStates = new WeakMap<Event, number>();

export const events = {
  /** While this is set, events that the game's own call fires become tasks of their own. */
  deferring: false,
  /** Set during a call of an XMLHttpRequest's, which fires some of its events at once. */
  requesting: false,
};

export function installEvents(): void {
  const { prototype } = EventTarget;
  patchMethod(prototype, 'addEventListener', (target, args) => add(target, args), gameIsSettingUp);
  patchMethod(
    prototype,
    'removeEventListener',
    (target, [type, handler, options], native) => {
      const found = find(target, String(type), handler, capturing(options));
      if (found) found.remove();
      else if (realOf(target) === target) native(type, handler, options);
    },
    () => true,
  );
  forwardMethods('Event');
  patchGetter(globalThis, 'event', (_self, native) => current ?? native());
  // The events that the game makes itself are real ones.
  patchGetter(Event.prototype, 'timeStamp', () => realmTime());
}

/** A listener that is called late must not see a later state, or it would take each event for the last. */
export function journalReadyState(className: string): void {
  const origin = { kind: 'load', name: 'readyState' };
  const channel = channelFor(origin.kind, origin.name);
  patchGetter(holderNamed(className), origin.name, (self, native) => {
    const event = realOf(current);
    const ask = (): unknown =>
      (event?.target === self ? readyStates.get(event) : undefined) ?? native();
    return observe(channel, origin, ask, self);
  });
}

/** For a proxy that has another object behind it now. */
export function listenAnew(target: object): void {
  for (const all of listeners.get(target)?.values() ?? []) for (const each of all) each.attach();
}

/** For a message that came to a worker before its script had run. */
export function hearLate(target: object, event: Event): void {
  for (const listener of listeners.get(target)?.get(event.type) ?? []) listener.hearLate(event);
}

function capturing(options: Anything): boolean {
  return Boolean(typeof options === 'object' ? options?.capture : options);
}

function find(
  target: object,
  type: string,
  handler: unknown,
  capture: boolean,
): Listener | undefined {
  const all = listeners.get(target)?.get(type);
  return all?.find((each) => each.handler === handler && each.capture === capture);
}

function add(target: object, [name, handler, options]: Anything[]): void {
  const { once = false, passive, signal } = typeof options === 'object' ? (options ?? {}) : {};
  const [type, capture] = [String(name), capturing(options)];
  if (!handler || signal?.aborted || find(target, type, handler, capture)) return;
  const listener = new Listener(target, type, handler, { capture, once, passive });
  const byType = listeners.get(target) ?? new Map<string, Listener[]>();
  listeners.set(target, byType.set(type, [...(byType.get(type) ?? []), listener]));
  if (signal) listen(signal, 'abort', () => listener.remove());
}

class Listener {
  readonly handler: Anything;
  readonly capture: boolean;
  private readonly target: object;
  private readonly type: string;
  private readonly once: boolean;
  private readonly passive: boolean | undefined;
  private readonly callback: Callback<Event>;
  private ownsTask = false;
  /** Messages that cannot be stored. A replay gets its own, and hands them over in turn. */
  private readonly messages: (Event | undefined)[] = [];
  private onMessage: (() => void) | undefined;

  constructor(
    target: object,
    type: string,
    handler: unknown,
    { capture = false, once = false, passive }: AddEventListenerOptions,
  ) {
    this.target = target;
    this.type = type;
    this.handler = handler;
    this.capture = capture;
    this.once = once;
    this.passive = passive;
    this.callback = makeCallback<Event>(
      'event',
      type,
      (real, task) => this.run(real, task),
      (task) => this.awaits(task),
    );
    Object.assign(this.callback, { target, about: () => subjectOf(target) });
    this.attach();
  }

  attach(): void {
    const { type, capture, passive } = this;
    const real = realOf(this.target);
    if (!real) return;
    listen(real, type, this.hear, { capture, passive });
    // The browser runs the first listener's microtasks before it calls this one.
    listen(real, type, this.afterMicrotasks, { capture, passive: true });
  }

  remove(): void {
    cancel(this.callback);
    const byType = listeners.get(this.target);
    byType?.set(this.type, byType.get(this.type)?.filter((each) => each !== this) ?? []);
    const real = realOf(this.target);
    if (!real) return;
    unlisten(real, this.type, this.hear, this.capture);
    if (!this.ownsTask) unlisten(real, this.type, this.afterMicrotasks, this.capture);
  }

  hearLate(event: Event): void {
    enqueue(this.callback, event, inboxes.get(this.target)?.identify(event));
  }

  private readonly hear = (event: Event): void => {
    if (stopped.has(event) || runtime.session.rerun?.collect(this.callback as Callback, event))
      return;
    const derived = inboxes.get(this.target)?.identify(event);
    if (derived) {
      if (runtime.session.live) this.deliver(event, derived);
      return;
    }
    if (followsFromGame(event)) {
      this.call(event);
      return;
    }
    const turn = isUnstorable(event)
      ? this.messages.push(runtime.session.live ? undefined : event)
      : undefined;
    if (runtime.session.live) this.deliver(event, { turn });
    else if (turn !== undefined) this.onMessage?.();
    else if (event.isTrusted) runtime.session.rerun?.hear(this.callback as Callback, event);
  };

  private deliver(event: Event, identity: Timing): void {
    heard.add(event);
    const timing = { at: stampOf(withoutRecording(() => event.timeStamp)), ...identity };
    // A transaction is open only while its event is being dispatched.
    const isUrgent = originOf(this.target)?.kind === 'database';
    if (taskState() === 'none' && (isUrgent || !eventsAreWaiting())) {
      this.ownsTask = true;
      runTask(this.callback, event, timing);
      return;
    }
    readyStates.set(
      event,
      withoutRecording(() => realOf(this.target).readyState),
    );
    enqueue(this.callback, event, timing);
    if (isUrgent && this.type === 'upgradeneeded') {
      warn('database', '', 'An IndexedDB upgrade had to wait for a script, and came too late.');
    }
  }

  private readonly afterMicrotasks = (): void => {
    if (!this.ownsTask || current) return;
    this.ownsTask = false;
    endTask();
    if (this.callback.cancelled) this.remove();
  };

  /** The inbox that holds the task's message, if that is a derived one. */
  private inboxFor({ turn, sender }: Task): Inbox | undefined {
    const isOfOtherWindow =
      this.target === globalThis && !here.realm.isWorker && sender === undefined;
    return turn === undefined || isOfOtherWindow ? undefined : inboxes.get(this.target);
  }

  private receive(inbox: Inbox, real: MessageEvent | undefined, task: Task): void {
    if (real) inbox.onReceived?.(real, task);
    const message = real ?? inbox.take(task);
    if (!message) {
      runtime.session.diverge(`The message for ${named([task])} was not sent as when recorded.`);
    } else if (!stopped.has(message)) this.call(asDispatched(message, this.target));
  }

  private run(real: Event | undefined, task: Task): void {
    const { turn } = task;
    const inbox = this.inboxFor(task);
    if (inbox) {
      this.receive(inbox, real as MessageEvent | undefined, task);
      return;
    }
    if (turn === undefined) {
      this.call(viewOf(real, this.type, this.target));
      return;
    }
    const message = real ?? this.messages[turn - 1];
    this.messages[turn - 1] = undefined;
    this.call(defined(message, 'a replay waits for a message before its task'));
  }

  private call(event: Event): void {
    if (this.once) this.remove();
    const outer = current;
    current = event;
    try {
      if (typeof this.handler === 'function') this.handler.call(this.target, event);
      else this.handler.handleEvent(event);
    } finally {
      current = outer;
    }
  }

  private awaits(task: Task): Load | undefined {
    const { turn } = task;
    const inbox = this.inboxFor(task);
    if (inbox) return inbox.awaits(task);
    if (turn === undefined)
      return this.type === 'load' ? here.realm.loadOf?.(this.target) : undefined;
    const done = new Promise<void>((resolve) => {
      this.onMessage = () => this.messages.length >= turn && resolve();
      this.onMessage();
    });
    return { name: `message ${turn} from ${this.target.constructor.name}`, done };
  }
}

/** Whether a replay will fire this event at the same point, because game code causes it. */
function followsFromGame(event: Event): boolean {
  const state = taskState();
  // A replay does not make the calls that are journaled, so it would miss what they fire.
  if (state === 'none' || isUnrecorded()) return false;
  if (!event.isTrusted) return true;
  const { target, type } = event;
  // A replay only pretends to change the address.
  if (type === 'popstate' && runtime.rules.mapsAddresses) return false;
  if (target instanceof XMLHttpRequestUpload && runtime.rules.hidesProxies) return false;
  if (state === 'running' || (runtime.rules.hidesProxies && pageIsOnStack()))
    return !events.deferring && !UNRELIABLE.test(type);
  if (target === Reflect.get(globalThis, 'document')) {
    return type === 'DOMContentLoaded' || type === 'readystatechange';
  }
  if (target instanceof XMLHttpRequest) return events.requesting;
  const isOfRecordedWorker = typeName(target) === 'Worker' && runtime.rules.recordsRealms;
  return (
    typeName(target) === 'HTMLScriptElement' || (event instanceof ErrorEvent && !isOfRecordedWorker)
  );
}

function isUnstorable(event: Event): boolean {
  if (typeName(event) === 'OfflineAudioCompletionEvent') return runtime.rules.hidesProxies;
  if (!(event instanceof MessageEvent)) return false;
  return event.ports.length > 0 || !isData(event.data);
}
