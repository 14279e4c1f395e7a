// Handlers set as `element.onclick = ...` or written as `onclick="..."`.
import { handlerOf, setHandler } from '../runtime/event-handlers.ts';
import { PROTOTYPES } from '../runtime/natives.ts';
import { type Anything, gameIsAsking } from '../runtime/patch.ts';
import { inGame } from '../runtime/tasks.ts';
import { observeTrees } from './nodes.ts';

const HANDLER = /^on[a-z]/;
// These handlers listen for an event that is spelt otherwise.
const PREFIXED = /^webkit(animation|transition)(\w)/;
const names = new Set<string>();
const adopted = new WeakMap<Element, Set<string>>();

export function installInlineHandlers(): void {
  patchHolder(window);
  for (const prototype of new Set(PROTOTYPES.values())) {
    if (prototype instanceof EventTarget) patchHolder(prototype);
  }
  observeTrees(adoptChanged, { childList: true, attributeFilter: [...names] });
}

function adoptChanged(records: MutationRecord[]): void {
  for (const { type, target, addedNodes, attributeName } of records) {
    if (type === 'attributes') adopt(target as Element, attributeName as string);
    for (const node of addedNodes) if (node instanceof Element) adoptAll(node);
  }
}

function patchHolder(holder: object): void {
  // The handlers of these two are the window's.
  const forwards = holder === HTMLBodyElement.prototype || holder === HTMLFrameSetElement.prototype;
  for (const key of Object.getOwnPropertyNames(holder)) {
    const { get, set, configurable } =
      (HANDLER.test(key) && Object.getOwnPropertyDescriptor(holder, key)) || {};
    if (!get || !set || !configurable) continue;
    names.add(key);
    const type = typeOf(key);
    const targetOf = (self: object | undefined): object =>
      !self || forwards || (self instanceof HTMLBodyElement && isWindowEvent(type)) ? window : self;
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

function adoptAll(root: Element): void {
  for (const element of [root, ...root.querySelectorAll('*')]) {
    for (const name of element.getAttributeNames()) if (names.has(name)) adopt(element, name);
    if (element instanceof HTMLAnchorElement && isScriptLink(element)) {
      element.addEventListener('click', followScriptLink);
    }
  }
}

function isScriptLink({ href }: HTMLAnchorElement): boolean {
  return /^javascript:(?!\W*(void\W*0\W*)?$)/i.test(href);
}

/** The browser would run a `javascript:` link outside any task. */
function followScriptLink(this: HTMLAnchorElement, event: Event): void {
  if (event.defaultPrevented || !isScriptLink(this)) return;
  event.preventDefault();
  const code = this.href.slice('javascript:'.length);
  setTimeout(code.replace(/(%[\da-f]{2})+/gi, decodeURIComponent));
}

function adopt(element: Anything, name: string): void {
  const own = adopted.get(element) ?? new Set();
  if (element.hasAttribute(name)) {
    adopted.set(element, own.add(name));
    // Reading the handler is what takes it over.
    void element[name];
  } else if (own.delete(name)) element[name] = null;
}
