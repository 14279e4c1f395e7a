// The browser's own functions, taken before any of them is replaced.
const { addEventListener, removeEventListener } = EventTarget.prototype;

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

const { port1, port2 } = new MessageChannel();
const turns: [first: () => void, afterMicrotasks?: () => void][] = [];
// The browser runs all microtasks between two listeners, and nothing else.
listen(port1, 'message', () => turns[0][0]());
listen(port1, 'message', () => turns.shift()?.[1]?.());
port1.start();

/** Runs `first` in a macrotask of its own. Unlike a timer, this is never throttled. */
export function inNextTurn(first: () => void, afterMicrotasks?: () => void): void {
  turns.push([first, afterMicrotasks]);
  port2.postMessage(0);
}
