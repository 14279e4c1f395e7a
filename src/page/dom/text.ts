import { taskState } from '../runtime/tasks.ts';
import { isMadeInPage, isOwnUrl } from '../runtime/urls.ts';
import { observeTrees, shadowRootOf } from './nodes.ts';

const { matches } = Element.prototype;
const NOT_SHOWN = 'script,style,noscript,template,[contenteditable]';
/** Browsers spell a style differently, a replay's clicks open no `<details>`, and retick changes the rest. */
const NOT_COMPARED = /^(style|open|loading|integrity|rel|http-equiv|on.*)$/;
/** A replay has another port, and other blobs. */
const PLACE = /blob:\S*|https?:\/\/[^/\s]*/g;

/** The body's texts and elements in document order, with those of its shadow roots. */
function eachShown(each: (node: Text | Element) => void): void {
  const visit = (parent: Element | ShadowRoot): void => {
    if (parent instanceof Element) each(parent);
    const shadow = shadowRootOf(parent);
    if (shadow) visit(shadow);
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node instanceof Text) each(node);
      else if (node instanceof Element && !matches.call(node, NOT_SHOWN)) visit(node);
    }
  };
  if (document.body) visit(document.body);
}

export function pageTexts(): string[] {
  const texts: string[] = [];
  eachShown((node) => node instanceof Text && texts.push(node.data));
  return texts;
}

export function observeAttributes(onChange: () => void): () => string {
  const outsiders = new Set<string>();
  const counts = (name: string): boolean => !NOT_COMPARED.test(name) && !outsiders.has(name);
  const notice = (records: MutationRecord[]): void => {
    for (const { attributeName: name } of records) {
      // Extensions, such as password managers, mark elements with attributes of their own.
      if (name?.startsWith('data-') && taskState() === 'none') outsiders.add(name);
      if (name === null || counts(name)) onChange();
    }
  };
  observeTrees(notice, { attributes: true, childList: true });
  return () => {
    let text = '';
    eachShown((node) => {
      if (node instanceof Text) return;
      let own = '';
      for (const name of node.getAttributeNames()) {
        if (counts(name)) own += ` ${name}=${attributeOf(node, name)}`;
      }
      text += `<${node.localName}${own.replace(PLACE, '')}`;
    });
    return text;
  };
}

function attributeOf(element: Element, name: string): string | null {
  const value = element.getAttribute(name);
  // A replay puts a blank one in the place of another site's image.
  return name === 'src' && (isMadeInPage(value) || !isOwnUrl(value)) ? '' : value;
}
