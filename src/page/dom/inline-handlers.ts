// Handlers that are written as `onclick="..."`.
import { handlerNames } from '../apis/handlers.ts';
import type { Anything } from '../runtime/patch.ts';
import { observeTrees } from './nodes.ts';

const adopted = new WeakMap<Element, Set<string>>();

export function installInlineHandlers(): void {
  observeTrees(adoptChanged, { childList: true, attributeFilter: [...handlerNames] });
}

function adoptChanged(records: MutationRecord[]): void {
  for (const { type, target, addedNodes, attributeName } of records) {
    if (type === 'attributes') adopt(target as Element, attributeName as string);
    for (const node of addedNodes) if (node instanceof Element) adoptAll(node);
  }
}

function adoptAll(root: Element): void {
  for (const element of [root, ...root.querySelectorAll('*')]) {
    for (const name of element.getAttributeNames())
      if (handlerNames.has(name)) adopt(element, name);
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
