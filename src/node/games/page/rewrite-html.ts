import MagicString from 'magic-string';
import { parse, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import { SCRIPT_TYPE } from '../../../page/runtime/schema.ts';
import { OWN_PATH } from '../../../upload/protocol.ts';
import { rewriteScript } from './rewrite-script.ts';

export type HtmlOptions = {
  /** Whether scripts are rewritten. */
  lowered: boolean;
  replaying: boolean;
  /** Whether the page is shown in the player's frame, which it must not notice. */
  framed?: boolean;
  /** The page's own path, if its writes are to be traced. */
  traced?: string;
};

export const INJECTED_PATH = `${OWN_PATH}page.js`;
const TAG_SCRIPT = /(^|\/)retick-page(\.min)?\.js([?#]|$)/;

/** Puts retick's script first in a page. Every line keeps its number, and every element its place. */
export function rewriteHtml(html: string, options: HtmlOptions): string {
  const text = new MagicString(html);
  let opening = 0;
  const visit = (node: Tree.ChildNode): void => {
    if (node.nodeName === '#documentType') opening = node.sourceCodeLocation?.endOffset ?? 0;
    if (!('tagName' in node)) return;
    const startTag = node.sourceCodeLocation?.startTag;
    if (startTag && /^(html|head)$/.test(node.tagName)) opening = startTag.endOffset;
    if (startTag) rewriteElement(node, text, options);
    for (const child of node.childNodes) visit(child);
  };
  parse(html, { sourceCodeLocationInfo: true }).childNodes.forEach(visit);
  return text.appendLeft(opening, `<script src="${INJECTED_PATH}"></script>`).toString();
}

function rewriteElement(element: Tree.Element, text: MagicString, options: HtmlOptions): void {
  const { tagName, attrs, sourceCodeLocation } = element;
  const attribute = (name: string): string | undefined =>
    attrs.find((each) => each.name === name)?.value;
  const replace = (name: string, replacement = ''): void => {
    const place = sourceCodeLocation?.attrs?.[name];
    if (!place) return;
    const lineEnds = text.original
      .slice(place.startOffset, place.endOffset)
      .replace(/[^\r\n]/g, '');
    text.update(place.startOffset, place.endOffset, `${replacement} ${lineEnds}`);
  };
  if (tagName === 'meta') {
    const header = attribute('http-equiv') ?? '';
    if (
      /^content-security-policy/i.test(header) ||
      (options.replaying && /^refresh/i.test(header))
    ) {
      replace('http-equiv');
    }
  }
  // These make a connection that no content security policy stops.
  if (
    tagName === 'link' &&
    options.replaying &&
    /preconnect|dns-prefetch/i.test(attribute('rel') ?? '')
  )
    replace('rel');
  if (tagName === 'script' || /preload/i.test(attribute('rel') ?? '')) replace('integrity');
  for (const { name, value } of options.lowered ? attrs : []) {
    const code = name.startsWith('on') ? rewriteScript(value, undefined, options.framed) : value;
    if (code !== value) {
      replace(name, `${name}="${code.replace(/["&\r\n]/g, (each) => `&#${each.charCodeAt(0)};`)}"`);
    }
  }
  if (tagName !== 'script' || !SCRIPT_TYPE.test(attribute('type')?.trim() ?? '')) return;
  // An async script runs whenever it arrives, and a deferred one in its turn.
  replace('async', 'defer');
  if (TAG_SCRIPT.test(attribute('src') ?? '')) replace('src');
  const place = element.childNodes[0]?.sourceCodeLocation;
  if (!place || !options.lowered) return;
  const traced =
    options.traced === undefined ? undefined : { file: options.traced, firstLine: place.startLine };
  const code = text.original.slice(place.startOffset, place.endOffset);
  text.update(place.startOffset, place.endOffset, rewriteScript(code, traced, options.framed));
}
