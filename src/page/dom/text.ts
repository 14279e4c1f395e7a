import { shadowRootOf } from './nodes.ts';

const { matches } = Element.prototype;
const NOT_TEXT = 'script,style,noscript,template,[contenteditable]';

/** The page's texts in document order, with those of its shadow roots. */
export function pageTexts(): string[] {
  const texts: string[] = [];
  const visit = (parent: Node): void => {
    const shadow = shadowRootOf(parent);
    if (shadow) visit(shadow);
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node instanceof Text) texts.push(node.data);
      else if (node instanceof Element && !matches.call(node, NOT_TEXT)) visit(node);
    }
  };
  if (document.body) visit(document.body);
  return texts;
}
