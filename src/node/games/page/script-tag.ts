import { parse, type DefaultTreeAdapterTypes as Tree } from 'parse5';

export const TAG_SCRIPT = /(^|\/)retick-page(\.min)?\.js([?#]|$)/;

/** What a page says of itself in the data attributes of retick's script. */
export type ScriptTag = { version?: string; watch?: string };

export function scriptTagIn(html: string): ScriptTag {
  const waiting: Tree.ChildNode[] = html.includes('retick-page') ? [...parse(html).childNodes] : [];
  for (const node of waiting) {
    if (!('tagName' in node)) continue;
    const attribute = (name: string): string | undefined =>
      node.attrs.find((each) => each.name === name)?.value;
    if (node.tagName === 'script' && TAG_SCRIPT.test(attribute('src') ?? '')) {
      return { version: attribute('data-version'), watch: attribute('data-watch') };
    }
    waiting.push(...node.childNodes);
  }
  return {};
}
