// Handlers that are set as `target.onmessage = ...`.
import { typeName } from '../../format/text.ts';
import { handlerOf, setHandler } from '../runtime/event-handlers.ts';
import { PROTOTYPES } from '../runtime/natives.ts';
import { gameIsAsking } from '../runtime/patch.ts';
import { inGame } from '../runtime/tasks.ts';

const HANDLER = /^on[a-z]/;
// These handlers listen for an event that is spelt otherwise.
const PREFIXED = /^webkit(animation|transition)(\w)/;

/** Every `on…` name that this browser has. */
export const handlerNames = new Set<string>();

export function installHandlers(): void {
  patchHolder(globalThis);
  for (const prototype of new Set(PROTOTYPES.values())) {
    if (prototype instanceof EventTarget) patchHolder(prototype);
  }
}

function patchHolder(holder: object): void {
  // The handlers of these two are the window's.
  const forwards = /^HTML(Body|FrameSet)Element$/.test(typeName(holder));
  for (const key of Object.getOwnPropertyNames(holder)) {
    const { get, set, configurable } =
      (HANDLER.test(key) && Object.getOwnPropertyDescriptor(holder, key)) || {};
    if (!get || !set || !configurable) continue;
    handlerNames.add(key);
    const type = typeOf(key);
    const targetOf = (self: object | undefined): object =>
      !self || forwards || (isWindowEvent(type) && typeName(self) === 'HTMLBodyElement')
        ? globalThis
        : self;
    Object.defineProperty(holder, key, {
      get() {
        // The browser compiles an attribute's text, and it is then taken over.
        const compiled = get.call(this);
        if (compiled && gameIsAsking()) this[key] = compiled;
        return handlerOf(targetOf(this), type) ?? compiled;
      },
      set(handler) {
        if (!inGame()) {
          set.call(this, handler);
          return;
        }
        set.call(this, null);
        setHandler(targetOf(this), type, handler);
        if (type === 'message' && this instanceof MessagePort) this.start();
      },
    });
  }
}

function isWindowEvent(type: string): boolean {
  return /^(blur|error|focus|load|resize|scroll)$/.test(type);
}

function typeOf(key: string): string {
  const capital = (word: string): string => word[0].toUpperCase() + word.slice(1);
  return key
    .slice(2)
    .replace(PREFIXED, (_, what, next) => `webkit${capital(what)}${capital(next)}`);
}
