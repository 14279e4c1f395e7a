// The browser's own functions, taken before any of them is replaced.
import type { Method } from '../../sources/globals/replace.ts';
import { perThread } from './thread.ts';

const { addEventListener, removeEventListener } = EventTarget.prototype;
const { postMessage } = MessagePort.prototype;

export const RealChannel = MessageChannel;
/** Where the page really is. In a replay the game is told otherwise. */
export const realOrigin = location.origin;
export const realNow = performance.now.bind(performance);
export const realDate = Date.now;
export const realTimeout = globalThis.setTimeout.bind(globalThis);
export const clearRealTimeout = globalThis.clearTimeout.bind(globalThis);
export const realFetch = globalThis.fetch.bind(globalThis);

/** The prototype of each of the browser's classes, by name. */
export const PROTOTYPES = new Map<string, object>(
  Object.getOwnPropertyNames(globalThis).flatMap((name) => {
    const found = /^[A-Z]/.test(name) && Object.getOwnPropertyDescriptor(globalThis, name)?.value;
    return typeof found === 'function' && found.prototype ? [[name, found.prototype] as const] : [];
  }),
);

/** A class's own method or getter. It is taken early, so a worker may lack the class. */
export function nativeOf(className: string, key: string): Method {
  const found = Object.getOwnPropertyDescriptor(PROTOTYPES.get(className) ?? {}, key);
  return found?.get ?? found?.value;
}

export function listen<Fired = Event>(
  target: EventTarget,
  type: string,
  listener: (event: Fired) => void,
  options?: AddEventListenerOptions | boolean,
): void {
  addEventListener.call(target, type, listener as EventListener, options);
}

export function unlisten(
  target: EventTarget,
  type: string,
  listener: (event: Event) => void,
  capture?: boolean,
): void {
  removeEventListener.call(target, type, listener, capture);
}

/** The type of whichever of these events comes first. */
export function firstOf(target: EventTarget, ...types: string[]): Promise<string> {
  return new Promise((resolve) => {
    const heard = (event: Event): void => {
      for (const type of types) unlisten(target, type, heard);
      resolve(event.type);
    };
    for (const type of types) listen(target, type, heard);
  });
}

export function realPost(port: MessagePort, message: unknown, transfer: Transferable[] = []): void {
  Reflect.apply(postMessage, port, [message, transfer]);
}

/** Hears retick's own messages on a port. */
export function receive<Message>(port: MessagePort, onMessage: (message: Message) => void): void {
  listen<MessageEvent<Message>>(port, 'message', ({ data }) => onMessage(data));
  port.start();
}

/** Runs `first` in a macrotask of its own. Unlike a timer, this is never throttled. */
export const inNextTurn = perThread('turns', () => {
  const { port1, port2 } = new RealChannel();
  const turns: [first: () => void, afterMicrotasks?: () => void][] = [];
  // The browser runs all microtasks between two listeners, and nothing else.
  receive(port1, () => turns[0][0]());
  receive(port1, () => turns.shift()?.[1]?.());
  return (first: () => void, afterMicrotasks?: () => void): void => {
    turns.push([first, afterMicrotasks]);
    realPost(port2, 0);
  };
});
