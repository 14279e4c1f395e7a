// Makes a site's files lead to each other without a server.

import { isUtf8 } from 'node:buffer';
import { full } from 'acorn-walk';
import MagicString from 'magic-string';
import { parse, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import { EMBEDDED_IMPORT_HOOK, fileAtPath, fragmentFor } from '../../../page/runtime/embedded.ts';
import { type ExportedFile, fileToken } from '../../../page/runtime/exported-files.ts';
import { mapEveryCssUrl, servedPathOf } from '../../../page/runtime/outside-files.ts';
import { SCRIPT_TYPE } from '../../../page/runtime/schema.ts';
import { type ExportedSite, FRAME_SETUP } from '../../../page/setup.ts';
import { OWN_PATH } from '../../../upload/protocol.ts';
import { parseProgram } from '../../build/parse.ts';
import { scriptLiteral } from './hook-places.ts';
import { attributeOf } from './html-attribute.ts';
import { INJECTED_PATH, injectedCode } from './injected-script.ts';

/** What the server has sent, by path and query. */
export type SentFiles = Map<string, { type: string; bytes: Buffer } | { movedTo: string }>;

/** A dev server's source maps are larger than the code. */
const INLINE_MAP = /\n\/\/# sourceMappingURL=data:\S*\s*$/;
const SITE = 'http://site';
const URL_ATTRIBUTES = /^(\w+ (src|poster)|(link|image|use) href|object data)$/;

/** `page` is the path of the page itself. */
export function embedFiles(
  sent: SentFiles,
  page: string,
): Pick<ExportedSite, 'files' | 'paths' | 'imports'> {
  const stored = [...new Set([page, ...sent.keys()])].flatMap((path) => {
    const file = sent.get(path);
    return file && 'bytes' in file ? { path, ...file } : [];
  });
  const paths = Object.fromEntries(stored.map(({ path }, index) => [path, index]));
  for (const [path, file] of sent) {
    const index = 'movedTo' in file ? paths[file.movedTo] : paths[path];
    if (index !== undefined) for (const key of [path, path.split('?')[0]]) paths[key] ??= index;
  }
  const embedder = new Embedder(paths);
  const files = stored.map(({ path, type, bytes }): ExportedFile => {
    const kind = /html|css|script/.exec(type)?.[0] as 'html' | 'css' | 'script' | undefined;
    if (!kind) return { type, body: bytes };
    const text = new TextDecoder(isUtf8(bytes) ? 'utf-8' : 'windows-1252')
      .decode(bytes)
      .replace(INLINE_MAP, '');
    const body =
      path === INJECTED_PATH
        ? injectedCode(`frameElement.${FRAME_SETUP}`)
        : embedder[kind](text, path);
    return { type: `${type.split(';')[0]};charset=utf-8`, body };
  });
  return { files, paths, imports: embedder.imports };
}

class Embedder {
  readonly imports: Record<string, number> = {};
  private readonly paths: Record<string, number>;

  constructor(paths: Record<string, number>) {
    this.paths = paths;
  }

  css(css: string, base: string): string {
    return mapEveryCssUrl(css, (url) => this.tokenFor(url, base, fragmentFor(url)) ?? url);
  }

  script(code: string, base: string): string {
    if (!/\b(import|export)\b/.test(code) || base.startsWith(OWN_PATH)) return code;
    const text = new MagicString(code);
    try {
      full(parseProgram(code), (node) => {
        const source = 'source' in node ? node.source : undefined;
        if (!source) return;
        if (node.type === 'ImportExpression') {
          text
            .prependRight(source.start, `${EMBEDDED_IMPORT_HOOK}(`)
            .appendLeft(source.end, `,${scriptLiteral(base)})`);
        } else if (source.type === 'Literal' && /^\.{0,2}\//.test(String(source.value))) {
          const token = this.tokenFor(String(source.value), base) ?? 'missing';
          text.update(source.start + 1, source.end - 1, token);
        }
      });
    } catch (error) {
      // The browser has the last word on what is JavaScript.
      if (!(error instanceof SyntaxError)) throw error;
    }
    return text.toString();
  }

  html(html: string, path: string): string {
    const text = new MagicString(html);
    let base = path;
    const visit = (node: Tree.ChildNode): void => {
      if (!('tagName' in node)) return;
      const href = node.tagName === 'base' && attributeOf(node, 'href');
      if (href) base = pathOf(href, path) ?? base;
      this.rewriteElement(node, text, base);
      node.childNodes.forEach(visit);
    };
    parse(html, { sourceCodeLocationInfo: true }).childNodes.forEach(visit);
    return text.toString();
  }

  private rewriteElement(element: Tree.Element, text: MagicString, base: string): void {
    const { tagName, attrs, childNodes, sourceCodeLocation } = element;
    const type = attributeOf(element, 'type')?.trim() ?? '';
    const isImportMap = tagName === 'script' && type === 'importmap';
    const embeddedValue = (name: string, value: string): string | undefined => {
      if (name === 'style') return this.css(value, base);
      // Its names join those of the export's own map, as a browser may take only one.
      if (name === 'type' && isImportMap) return 'application/json';
      const fragment = tagName === 'script' ? '' : fragmentFor(value);
      return URL_ATTRIBUTES.test(`${tagName} ${name}`) && !value.startsWith('#')
        ? this.tokenFor(value.trim(), base, fragment)
        : value;
    };
    for (const { name, value, prefix } of attrs) {
      const written = prefix ? `${prefix}:${name}` : name;
      const place = sourceCodeLocation?.attrs?.[written];
      const changed = embeddedValue(name, value) ?? value;
      if (!place || changed === value) continue;
      const escaped = changed.replace(/["&]/g, (each) => `&#${each.charCodeAt(0)};`);
      text.update(place.startOffset, place.endOffset, `${written}="${escaped}"`);
    }
    const place = childNodes[0]?.sourceCodeLocation;
    if (!place || !/^(script|style)$/.test(tagName)) return;
    const contents = text.original.slice(place.startOffset, place.endOffset);
    if (isImportMap) this.addImports(importsIn(contents), base);
    else if (tagName === 'style') {
      text.update(place.startOffset, place.endOffset, this.css(contents, base));
    } else if (SCRIPT_TYPE.test(type)) {
      text.update(place.startOffset, place.endOffset, this.script(contents, base));
    }
  }

  /** A blob is no folder, so a name that ends in a slash becomes one for each file. */
  private addImports(imports: Record<string, string>, base: string): void {
    for (const [name, url] of Object.entries(imports)) {
      const target = pathOf(url, base) ?? url;
      for (const [path, index] of Object.entries(this.paths)) {
        if (name.endsWith('/') ? path.startsWith(target) : path === target) {
          this.imports[name + path.slice(target.length)] = index;
        }
      }
    }
  }

  private tokenFor(url: string, base: string, fragment = ''): string | undefined {
    const path = pathOf(url, base);
    const index = path === undefined ? undefined : fileAtPath(this.paths, path);
    return index === undefined ? undefined : fileToken(index) + fragment;
  }
}

function pathOf(url: string, base: string): string | undefined {
  return URL.canParse(url, SITE + base) ? servedPathOf(new URL(url, SITE + base), SITE) : undefined;
}

/** A browser goes on without a map that it cannot read. */
function importsIn(importMap: string): Record<string, string> {
  try {
    return JSON.parse(importMap).imports ?? {};
  } catch {
    return {};
  }
}
