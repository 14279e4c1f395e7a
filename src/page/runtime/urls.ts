// The game sees the addresses that it had when it was recorded. The browser gets those at which
// retick serves the same files now.
import { embeddedPathOf, embeddedUrl } from './embedded.ts';
import { realOrigin } from './natives.ts';
import { isAssetPath, outsideUrlOf, servedPathOf } from './outside-files.ts';
import { here, runtime } from './runtime.ts';

/** A replay has other blobs, and another port where the game cannot be kept from seeing it. */
const PLACE = /blob:\S*|https?:\/\/[^/\s]*/g;

function parsed(url: unknown, base = here.realm.baseUrl()): URL | undefined {
  try {
    return new URL(String(url), base);
  } catch {
    return undefined;
  }
}

export function mapsAddresses(): boolean {
  return runtime.served && (runtime.rules.mapsAddresses || runtime.embedded !== undefined);
}

/** What the game is to see for one of the browser's URLs. */
export function shownUrl(real: string): string {
  const { embedded } = runtime;
  if (embedded && real === 'about:srcdoc') return embedded.exported.address;
  const path =
    embedded && real !== realOrigin ? embeddedPathOf(embedded, real) : pathOnServer(real);
  if (path === undefined) return real;
  return outsideUrlOf(path) ?? runtime.start.origin + path;
}

function pathOnServer(real: string): string | undefined {
  const path =
    mapsAddresses() && real.startsWith(realOrigin) ? real.slice(realOrigin.length) : undefined;
  return path !== undefined && /^(\/|$)/.test(path) ? path : undefined;
}

/** What the browser is to load for a URL of the game's. It is the same value wherever that will do. */
export function servedUrl<Given>(url: Given, keepsOutside = true): Given | string {
  const parts = parsed(url);
  if (!parts) return url;
  const maps =
    mapsAddresses() &&
    (runtime.embedded || parts.origin !== realOrigin) &&
    (keepsOutside || isOwnUrl(parts));
  const path = maps ? servedPathOf(parts, runtime.start.origin) : undefined;
  if (path && runtime.embedded) return embeddedUrl(runtime.embedded, path, String(url));
  const served = path ? realOrigin + path : parts.href;
  return served === parsed(url, here.realm.nativeBaseUrl())?.href ? url : served;
}

/** Whether a replay may request it: it is of the page's own origin, or made in the page. */
export function isOwnUrl(url: unknown): boolean {
  const { protocol = '', origin = '' } = parsed(url) ?? {};
  return (
    isMadeInPage(protocol) ||
    (origin === realOrigin && !runtime.embedded) ||
    origin === runtime.start.origin
  );
}

/** Whether retick's server keeps a file of another site that the page loads. */
export function isKept(url: unknown): boolean {
  const parts = parsed(url);
  return mapsAddresses() && !!parts && !isOwnUrl(parts) && !!servedPathOf(parts, undefined);
}

/** The same for one that is fetched or streamed. A deployed site's recording has those stored. */
export function isKeptAsset(url: unknown): boolean {
  return runtime.start.lowered && isKept(url) && isAssetPath(parsed(url)?.pathname ?? '');
}

export function isMadeInPage(url: unknown): boolean {
  return /^\s*(data|blob):/i.test(String(url));
}

/** A URL for a message or a file, without the query and the user name that may hold a secret. */
export function urlName(url: unknown): string {
  const parts = parsed(shownUrl(absoluteUrl(url)));
  if (!parts) return 'a malformed URL';
  if (isMadeInPage(parts.href)) return `a ${parts.protocol} URL`;
  const isHere = runtime.start.origin.endsWith(`//${parts.host}`);
  return (isHere ? '' : `${parts.protocol}//${parts.host}`) + parts.pathname;
}

export function absoluteUrl(url: unknown): string {
  return parsed(url)?.href ?? String(url);
}

export function withoutPlaces(text: string): string {
  return text.replace(PLACE, '');
}
