import MagicString from 'magic-string';
import { parse, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import { isAssetPath, mapCssUrls, OUTSIDE_PATH } from '../../../page/runtime/outside-files.ts';
import { SCRIPT_TYPE } from '../../../page/runtime/schema.ts';
import { attributeOf } from './html-attribute.ts';
import { rewriteScript, type ScriptOptions } from './rewrite-script.ts';
import { TAG_SCRIPT } from './script-tag.ts';

type HtmlOptions = ScriptOptions & {
  /** The path of retick's script. */
  injected: string;
  replaying: boolean;
};

/** The attribute by which each kind of element loads a file. */
const LOADING: Record<string, string | undefined> = {
  script: 'src',
  img: 'src',
  audio: 'src',
  video: 'src',
  source: 'src',
  iframe: 'src',
  link: 'href',
  base: 'href',
};
const LOADING_LINK = /stylesheet|preload/i;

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
  return text.appendLeft(opening, `<script src="${options.injected}"></script>`).toString();
}

function rewriteElement(element: Tree.Element, text: MagicString, options: HtmlOptions): void {
  const { tagName, attrs, sourceCodeLocation } = element;
  const attribute = (name: string): string | undefined => attributeOf(element, name);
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
    const isRefresh = options.replaying && /^refresh/i.test(header);
    if (isRefresh || /^content-security-policy/i.test(header)) replace('http-equiv');
  }
  const rel = tagName === 'link' ? (attribute('rel') ?? '') : '';
  // These make a connection that no content security policy stops.
  if (options.replaying && /preconnect|dns-prefetch/i.test(rel)) replace('rel');
  const { mapUrl } = options;
  const isLoadingLink = LOADING_LINK.test(rel);
  if (tagName === 'script' || isLoadingLink) replace('integrity');
  const rewritten = (name: string, value: string): string => {
    if (name.startsWith('on')) return rewriteScript(value, { ...options, addHooks: undefined });
    if (name === 'style' && mapUrl) return mapCssUrls(value, mapUrl);
    const loads = name === LOADING[tagName] && (tagName !== 'link' || isLoadingLink);
    return loads && mapUrl ? (servedSource(tagName, value.trim(), mapUrl) ?? value) : value;
  };
  for (const { name, value } of attrs) {
    const code = rewritten(name, value);
    if (code !== value) {
      replace(name, `${name}="${code.replace(/["&\r\n]/g, (each) => `&#${each.charCodeAt(0)};`)}"`);
    }
  }
  const place = element.childNodes[0]?.sourceCodeLocation;
  const rewriteContents = (rewrite: (contents: string, line: number) => string): void => {
    if (!place) return;
    const { startOffset, endOffset, startLine } = place;
    const contents = text.original.slice(startOffset, endOffset);
    text.update(startOffset, endOffset, rewrite(contents, startLine));
  };
  if (mapUrl && tagName === 'style') rewriteContents((css) => mapCssUrls(css, mapUrl));
  if (mapUrl && tagName === 'script' && attribute('type') === 'importmap') {
    rewriteContents((json) => json.replace(/(?<=")(https?:)?\/\/[^"\\]*/g, mapUrl));
  }
  if (tagName !== 'script' || !SCRIPT_TYPE.test(attribute('type')?.trim() ?? '')) return;
  // An async script runs whenever it arrives, and a deferred one in its turn.
  replace('async', 'defer');
  if (TAG_SCRIPT.test(attribute('src') ?? '')) replace('src');
  rewriteContents((code, firstLine) => rewriteScript(code, { ...options, firstLine }));
}

/** Undefined where it stays as it is: another site's frame, or sound that may be an endless stream. */
function servedSource(
  tagName: string,
  url: string,
  mapUrl: (url: string) => string,
): string | undefined {
  const served = mapUrl(url);
  if (served === url) return undefined;
  if (!served.startsWith(OUTSIDE_PATH)) return served;
  const isStreamed = /^(audio|video|source)$/.test(tagName) && !isAssetPath(url.split(/[?#]/)[0]);
  return tagName === 'iframe' || isStreamed ? undefined : served;
}
