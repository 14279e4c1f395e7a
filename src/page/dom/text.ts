import { nativeOf } from '../runtime/natives.ts';
import { taskState } from '../runtime/tasks.ts';
import { isMadeInPage, isOwnUrl, withoutPlaces } from '../runtime/urls.ts';
import { observeTrees, shadowRootOf } from './nodes.ts';
import { isPlaceholderSize } from './offscreen.ts';
import { shownAttribute } from './url-attributes.ts';

const matches = nativeOf('Element', 'matches');
const NOT_SHOWN = 'script,style,noscript,template,[contenteditable]';
/** Browsers spell a style differently, a replay's clicks open no `<details>`, and retick changes the rest. */
const NOT_COMPARED = /^(style|open|loading|integrity|rel|http-equiv|on.*)$/;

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

export function observeAttributes(onChange: () => void): () => string[] {
  const outsiders = new Set<string>();
  const counts = (element: Element, name: string): boolean =>
    !NOT_COMPARED.test(name) && !outsiders.has(name) && !isPlaceholderSize(element, name);
  const notice = (records: MutationRecord[]): void => {
    for (const { attributeName: name, target } of records) {
      // Extensions, such as password managers, mark elements with attributes of their own.
      if (name?.startsWith('data-') && taskState() === 'none') outsiders.add(name);
      if (name === null || counts(target as Element, name)) onChange();
    }
  };
  observeTrees(notice, { attributes: true, childList: true });
  return () => {
    const tags: string[] = [];
    eachShown((node) => {
      if (node instanceof Text) return;
      let own = '';
      for (const name of node.getAttributeNames()) {
        if (counts(node, name)) own += ` ${name}=${attributeOf(node, name)}`;
      }
      tags.push(`<${node.localName}${withoutPlaces(own)}>`);
    });
    return tags;
  };
}

function attributeOf(element: Element, name: string): string | null {
  const real = element.getAttribute(name);
  const value = name === 'src' || name === 'href' ? shownAttribute(real) : real;
  // A replay puts a blank one in the place of another site's image.
  return name === 'src' && (isMadeInPage(value) || !isOwnUrl(value)) ? '' : value;
}
