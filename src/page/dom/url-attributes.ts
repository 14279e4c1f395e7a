// The elements and the document hold the browser's URLs, and show the game its own.

import type { Method } from '../../sources/globals/replace.ts';
import { URL_PARTS } from '../apis/addresses.ts';
import { spellingOf } from '../runtime/embedded.ts';
import { nativeOf, realOrigin } from '../runtime/natives.ts';
import { OUTSIDE_PATH, outsideUrlOf } from '../runtime/outside-files.ts';
import {
  eachMember,
  gameIsAsking,
  patchConstructor,
  patchGetter,
  patchMethod,
  patchSetter,
} from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';
import { withoutRecording } from '../runtime/tasks.ts';
import { isKeptAsset, isMadeInPage, mapsAddresses, servedUrl, shownUrl } from '../runtime/urls.ts';
import { baseUrl, currentAddress } from './location.ts';
import { observeTrees } from './nodes.ts';
import { waitingSource } from './scripts.ts';

/** The attributes that load something, but for those of scripts and images. */
const LOADING = {
  'HTMLMediaElement HTMLSourceElement HTMLTrackElement HTMLIFrameElement': 'src',
  HTMLLinkElement: 'href',
};
const LOADERS = 'img[src],audio[src],video[src],source[src],track[src],iframe[src],link[href]';

const getAttribute = nativeOf('Element', 'getAttribute');

export function installUrlAttributes(): void {
  const maps = mapsAddresses();
  patchMethod(
    Element.prototype,
    'setAttribute',
    (element, args, native) => {
      const name = args[0].toLowerCase();
      const isSource =
        name === 'src' &&
        (element instanceof HTMLImageElement || element instanceof HTMLScriptElement);
      if (isSource) element.src = args[1];
      else if (maps && element.matches(LOADERS.replaceAll(`[${name}]`, '')))
        native(name, servedFor(element, args[1]));
      else native(...args);
    },
    ([name]) => isUrlName(name) && gameIsAsking(),
  );
  if (!runtime.rules.mapsAddresses && !maps) return;
  patchMethod(
    Element.prototype,
    'getAttribute',
    (element, [name], native) => waitingSource(element) ?? shownAttribute(native(name)),
    ([name]) => isUrlName(name) && gameIsAsking(),
  );
  if (maps) mapAddresses();
}

function isUrlName(name: unknown): boolean {
  return typeof name === 'string' && name.length < 5 && /^(src|href)$/i.test(name);
}

export function shownAttribute(value: string | null): string | null {
  return value && (spellingOf(value) ?? outsideUrlOf(value) ?? shownUrl(value));
}

function mapAddresses(): void {
  eachMember(LOADING, (holder, key) => {
    patchSetter(holder, key, (element, url, native) => native(servedFor(element, url)));
  });
  const reading = {
    ...LOADING,
    'HTMLMediaElement HTMLImageElement': 'currentSrc',
    HTMLFormElement: 'action',
  };
  eachMember(reading, (holder, key) =>
    patchGetter(holder, key, (_self, native) => shownUrl(native())),
  );
  patchConstructor('Audio', (args, native) =>
    native(...args.map((url) => url && servedUrl(url, isKeptAsset(url)))),
  );
  // What `innerHTML` makes passes no setter.
  observeTrees(serveAdded, { childList: true });
  if (runtime.session.live) return;
  eachMember({ Document: 'URL documentURI domain', Node: 'baseURI' }, (holder, key) => {
    patchGetter(holder, key, (node, native) => {
      if ((node.ownerDocument ?? node) !== document) return shownUrl(native());
      if (key === 'domain') return new URL(currentAddress()).hostname;
      return key === 'baseURI' ? baseUrl() : currentAddress();
    });
  });
  eachMember({ 'HTMLAnchorElement HTMLAreaElement': URL_PARTS }, (holder, key, className) => {
    const href = nativeHrefs[className];
    patchGetter(holder, key, (link, native) => {
      const real = href.call(link);
      return real.startsWith(realOrigin) ? Reflect.get(new URL(shownUrl(real)), key) : native();
    });
  });
}

const nativeHrefs: Record<string, Method> = {
  HTMLAnchorElement: nativeOf('HTMLAnchorElement', 'href'),
  HTMLAreaElement: nativeOf('HTMLAreaElement', 'href'),
};

/** A frame of another site stays one, and a stream of sound may never end. */
function servedFor(element: Element, url: unknown): unknown {
  if (url === '') return url;
  const isFile = element instanceof HTMLLinkElement || element instanceof HTMLImageElement;
  return servedUrl(url, isFile || (!(element instanceof HTMLIFrameElement) && isKeptAsset(url)));
}

function serveAdded(records: MutationRecord[]): void {
  if (document.readyState === 'loading') return;
  for (const { addedNodes } of records) {
    for (const node of addedNodes) {
      if (!(node instanceof Element)) continue;
      withoutRecording(() => {
        if (node.matches(LOADERS)) serve(node);
        if (node.firstElementChild) node.querySelectorAll(LOADERS).forEach(serve);
      });
    }
  }
}

function serve(element: Element): void {
  const name = element instanceof HTMLLinkElement ? 'href' : 'src';
  const url = getAttribute.call(element, name);
  const loadsAsItIs = runtime.embedded
    ? isMadeInPage(url)
    : !/^(https?:)?\/\//.test(url) || url.includes(OUTSIDE_PATH);
  if (loadsAsItIs) return;
  const served = servedFor(element, url);
  if (served !== url) element.setAttribute(name, String(served));
}
