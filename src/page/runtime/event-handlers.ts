// `onclick` and its kind, rebuilt on addEventListener so that they become tasks as listeners do.
import type { Anything, Method } from './patch.ts';

type HandlerEntry = { handler: Method; listener: (event: Event) => void };

const handlers = new WeakMap<object, Map<string, HandlerEntry>>();

export function handlerOf(target: object, type: string): Method | null {
  return handlers.get(target)?.get(type)?.handler ?? null;
}

export function setHandler(target: Anything, type: string, handler: unknown): void {
  const byType = handlers.get(target) ?? new Map<string, HandlerEntry>();
  handlers.set(target, byType);
  const present = byType.get(type);
  if (typeof handler !== 'function') {
    if (present) EventTarget.prototype.removeEventListener.call(target, type, present.listener);
    byType.delete(type);
  } else if (present) present.handler = handler as Method;
  else {
    const entry: HandlerEntry = {
      handler: handler as Method,
      listener: (event) => callHandler(target, entry.handler, event),
    };
    byType.set(type, entry);
    EventTarget.prototype.addEventListener.call(target, type, entry.listener);
  }
}

/** What a handler's arguments and its result mean, as the HTML standard has it. */
function callHandler(target: object, handler: Method, event: Anything): void {
  if (target === globalThis && event instanceof ErrorEvent) {
    const { message, filename, lineno, colno, error } = event;
    if (handler.call(target, message, filename, lineno, colno, error) === true) {
      event.preventDefault();
    }
    return;
  }
  const result = handler.call(target, event);
  const refuses = event.type === 'beforeunload' ? result != null : result === false;
  if (refuses) event.preventDefault();
}
