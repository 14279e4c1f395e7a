// Files of other sites come through retick's server, which keeps them for replays.
import { printable } from '../../format/text.ts';

/** `https://cdn.example/a.js` is served as `/__retick-site/https/cdn.example/a.js`. */
export const OUTSIDE_PATH = '/__retick-site/';

/** Marks an answer of retick's server as one that its cache holds. */
export const KEPT_HEADER = 'X-Retick-Kept';

/** One clear pixel, which a replay draws in place of an image that it cannot have. */
export const BLANK_IMAGE =
  'data:image/gif;base64,R0lGODlhAQABAIAAAAAAAAAAACH5BAEAAAAALAAAAAABAAEAAAIBRAA7';

/** What a game fetches under these names is a file of its own. Any other may be a server's answer. */
const ASSET =
  /\.(m?js|css|wasm|png|jpe?g|gif|webp|avif|svg|bmp|ktx2?|basis|dds|hdr|exr|mp3|ogg|opus|wav|m4a|aac|flac|mp4|webm|[ot]tf|woff2?|gl(b|tf)|fbx|obj|drc|bin|data|mem|pck|unityweb|zip|love|gz|br)$/i;

export function isAssetPath(pathname: string): boolean {
  return ASSET.test(pathname);
}

/** The path on retick's server for a URL, given the page's origin. Undefined if it has none. */
export function servedPathOf(url: URL, origin: string | undefined): string | undefined {
  const rest = url.pathname + url.search + url.hash;
  if (!/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  if (url.origin === origin) return rest.replace(/^\/+/, '/');
  return `${OUTSIDE_PATH}${url.protocol.slice(0, -1)}/${url.host}${rest}`;
}

/** The way back, for a path that stands for another site's file. */
export function outsideUrlOf(path: string): string | undefined {
  if (!path.startsWith(OUTSIDE_PATH)) return undefined;
  const [, scheme, rest] = /^(https?)\/(.+)$/s.exec(path.slice(OUTSIDE_PATH.length)) ?? [];
  return scheme && `${scheme}://${rest}`;
}

/** Replaces each URL in a style sheet or a style, but for data and for a part of the page. */
export function mapEveryCssUrl(css: string, map: (url: string) => string): string {
  return css.replace(
    /(url\(\s*|@import\s*(?=["']))(?:(["'])(.*?)\2|([^\s"')]+))/gi,
    (whole, before: string, quote = '', quoted?: string, bare?: string) => {
      const url = quoted ?? bare ?? '';
      return /^(data:|blob:|#|$)/i.test(url) ? whole : before + quote + map(url) + quote;
    },
  );
}

/** The same for those that name a site or begin with a slash. */
export function mapCssUrls(css: string, map: (url: string) => string): string {
  return css.replace(
    /(url\(\s*["']?|@import\s*["'])((?:https?:)?\/[^\s"')]*)/gi,
    (_, before: string, url: string) => before + map(url),
  );
}

export function notInCache(address: string): string {
  return (
    `The recording needs ${printable(address, 300)}, which is not in retick's cache. ` +
    'Record the page once with the network on, or set RETICK_CACHE to the cache that has it.'
  );
}
