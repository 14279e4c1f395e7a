// What a listener gets in place of the browser's event.

import { typeName } from '../../format/text.ts';
import { channelFor } from '../runtime/channel.ts';
import { realmTime } from '../runtime/clock.ts';
import { realOrigin } from '../runtime/natives.ts';
import type { Anything } from '../runtime/patch.ts';
import {
  type Origin,
  observe,
  originOf,
  realOf,
  recordingProxy,
} from '../runtime/recording-proxy.ts';
import { here, runtime } from '../runtime/runtime.ts';
import { isSecretField } from './secret-fields.ts';

const INPUT: Origin = { kind: 'input', name: 'event' };
const MESSAGE: Origin = { kind: 'message', name: 'message' };
const SELF = 0;
const TYPED: Record<string, unknown> = {
  key: '*',
  code: '',
  data: '*',
  keyCode: 0,
  which: 0,
  charCode: 0,
};

type Shown = { real: Event | undefined; view: Event; currentTarget: unknown };

/** Events whose other listeners the game has called off. */
export const stopped = new WeakSet<Event>();
/** Events that have reached a listener of the game's. */
export const heard = new WeakSet<Event>();
let last: Shown | undefined;

/** Listeners of one event get the same object, since they may leave notes on it for each other. */
export function viewOf(real: Event | undefined, type: string, currentTarget: object): Event {
  const [again] =
    channelFor('input', `${type}.again`, [false]).read(() => [real === last?.real]) ?? [];
  if (!again || !last) last = show(real, type, currentTarget);
  last.currentTarget = currentTarget;
  return last.view;
}

function show(real: Anything, type: string, listening: object): Shown {
  const origin = originOf(listening) ?? (type === 'message' ? MESSAGE : INPUT);
  if (origin === INPUT && runtime.rules.storesWholeEvents)
    here.realm.journalEvent?.(real, type, listening);
  const [className] = channelFor('input', `${type}.class`).read(() => [typeName(real)]) ?? [];
  const found = observe(channelFor('input', `${type}.target`, [SELF]), origin, () =>
    real.target === realOf(listening) ? SELF : real.target,
  );
  const target = found === SELF ? listening : found;
  const stopImmediatePropagation = (): void => {
    if (!real) return;
    // The browser's own would also skip the listener that ends the task.
    stopped.add(real);
    real.stopPropagation();
  };
  const own: PropertyDescriptorMap = { currentTarget: { get: () => shown.currentTarget } };
  const fixed = {
    type,
    target,
    srcElement: target,
    timeStamp: realmTime(),
    stopImmediatePropagation,
    // In `new MouseEvent(type, event)` the browser would refuse a proxy for this.
    sourceCapabilities: null,
  };
  for (const [key, value] of Object.entries(fixed)) {
    own[key] = { value, writable: true, configurable: true };
  }
  if (origin.kind === 'network') own.data = dataOf(real, origin, listening as WebSocket);
  if (origin === MESSAGE) own.origin = { get: () => senderOf(real), configurable: true };
  const mask = runtime.session.live ? maskFor(real) : undefined;
  const shown: Shown = {
    real,
    currentTarget: listening,
    view: recordingProxy(String(className), real, origin, { own, mask }),
  };
  return shown;
}

/** A derived message is a real event, whose dispatch may be over. */
export function asDispatched(message: MessageEvent, target: object): MessageEvent {
  const fixed = {
    target,
    currentTarget: target,
    stopImmediatePropagation: () => void stopped.add(message),
  };
  for (const [key, value] of Object.entries(fixed)) {
    Object.defineProperty(message, key, { value, configurable: true });
  }
  return message;
}

/** Games compare this with `location.origin`, which is another in a replay. */
function senderOf(real: MessageEvent): unknown {
  const ask = (): unknown => (real.origin === realOrigin ? SELF : real.origin);
  const sender = observe(channelFor(MESSAGE.kind, 'origin', [SELF]), MESSAGE, ask);
  return sender === SELF ? runtime.start.origin : sender;
}

/** Gives what to store in place of the event's fields, if it types a secret. */
export function maskFor(real: Anything): typeof maskTyping | undefined {
  return isSecretField(real.composedPath()[0] ?? real.target) && !isCommandKey(real)
    ? maskTyping
    : undefined;
}

function isCommandKey({ key }: { key: string }): boolean {
  return ['Enter', 'Tab', 'Escape'].includes(key);
}

function maskTyping(key: string, value: unknown): unknown {
  if (key === 'clipboardData' || key === 'dataTransfer') return null;
  return Object.hasOwn(TYPED, key) ? TYPED[key] : value;
}

/** A socket's binary messages are taken as buffers, since a Blob cannot be read in time. */
function dataOf(real: MessageEvent, origin: Origin, socket: WebSocket): PropertyDescriptor {
  let data: unknown;
  const get = (): unknown => {
    data ??= observe(channelFor(origin.kind, origin.name), origin, () => real.data);
    if (data instanceof ArrayBuffer && socket.binaryType === 'blob') data = new Blob([data]);
    return data;
  };
  return { get, configurable: true };
}
