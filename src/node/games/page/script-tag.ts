import { parse, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import { attributeOf } from './html-attribute.ts';

export const TAG_SCRIPT = /(^|\/)retick-page(\.min)?\.js([?#]|$)/;

/** What a page says of itself in the data attributes of retick's script. */
export type ScriptTag = { version?: string; watch?: string };

export function scriptTagIn(html: string): ScriptTag {
  const waiting: Tree.ChildNode[] = html.includes('retick-page') ? [...parse(html).childNodes] : [];
  for (const node of waiting) {
    if (!('tagName' in node)) continue;
    if (node.tagName === 'script' && TAG_SCRIPT.test(attributeOf(node, 'src') ?? '')) {
      return { version: attributeOf(node, 'data-version'), watch: attributeOf(node, 'data-watch') };
    }
    waiting.push(...node.childNodes);
  }
  return {};
}
