// `location` cannot be patched, so a replay's scripts are rewritten to get this in its place. It has
// the recorded origin, and follows the game at any speed. The real one follows as fast as it may.
import { substitutes, URL_PARTS, warnOfUnreached } from '../apis/addresses.ts';
import { blobAt } from '../apis/workers.ts';
import { nativeOf, realNow, realTimeout } from '../runtime/natives.ts';
import { words } from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';
import { absoluteUrl, shownUrl } from '../runtime/urls.ts';

/** Safari allows 100 changes of address in ten seconds, and the others 200. */
const FLOOD = { changes: 40, ms: 10_000 };
const READS_ORIGIN = /\blocation\s*\.\s*(href|origin|host|hostname|port|protocol)\b/;

const replaceState = nativeOf('History', 'replaceState');
const baseUri = nativeOf('Node', 'baseURI');
const blobText = nativeOf('Blob', 'text');
const changeTimes: number[] = [];
/** Set while the real address is `real` and the game's is another. */
let ahead: { address: string; real: string } | undefined;
let isCatchingUp = false;

export function currentAddress(): string {
  if (ahead?.real !== location.href) ahead = undefined;
  return ahead?.address ?? shownUrl(location.href);
}

export function nativeBaseUrl(): string {
  return baseUri.call(document);
}

export function baseUrl(): string {
  // There the browser's is that of the exported file.
  if (runtime.embedded)
    return new URL(document.querySelector('base')?.getAttribute('href') ?? '', currentAddress())
      .href;
  const base = nativeBaseUrl();
  return base === location.href ? currentAddress() : shownUrl(base);
}

/** Changes a replay's address within its document. `atOnce` is for code that reads the real one. */
export function moveTo(address: string, atOnce = false): void {
  ahead = { address, real: location.href };
  if (atOnce) changeTimes.length = 0;
  if (!isCatchingUp && !runtime.embedded) catchUp();
}

function catchUp(): void {
  const wait = changeTimes.length < FLOOD.changes ? 0 : changeTimes[0] + FLOOD.ms - realNow();
  isCatchingUp = wait > 0;
  if (isCatchingUp) {
    realTimeout(catchUp, wait);
    return;
  }
  const { pathname, search, hash } = new URL(currentAddress());
  if (changeTimes.push(realNow()) > FLOOD.changes) changeTimes.shift();
  replaceState.call(history, null, '', location.origin + pathname + search + hash);
}

export function substituteLocation(): void {
  const go = (url: unknown): void => {
    const [from, to] = [currentAddress(), absoluteUrl(url)];
    // A replay does not leave its page.
    if (to.includes('#') && to.split('#')[0] === from.split('#')[0]) moveTo(to);
  };
  const methods = { assign: go, replace: go, reload() {}, toString: currentAddress };
  const substitute = Object.assign(Object.create(Location.prototype), methods);
  for (const part of words(URL_PARTS) as 'href'[]) {
    Object.defineProperty(substitute, part, {
      enumerable: true,
      get: () => new URL(currentAddress())[part],
      set(value) {
        if (part === 'href') go(value);
        else if (part === 'hash')
          go(currentAddress().replace(/#.*|$/s, () => `#${String(value).replace(/^#/, '')}`));
      },
    });
  }
  substitutes.set(location, substitute);
}

/** A script that the page makes for itself does not pass the server. */
export function noteMadeScript(url: string): void {
  const blob = runtime.session.live ? blobAt(url) : undefined;
  if (!blob) return;
  blobText.call(blob).then((code: string) => READS_ORIGIN.test(code) && warnOfUnreached('a blob'));
}
