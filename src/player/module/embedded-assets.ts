import type { ModuleSetup } from './setup.ts';

/** Has requests for the game's own files answered from the page, which is all that there is. */
export function serveFromPage(assets: NonNullable<ModuleSetup['assets']>): void {
  const withoutQuery = (url: string | URL): string =>
    new URL(url, location.href).href.split(/[?#]/)[0];
  const urls = new Map<string, string>();
  for (const [path, type, bytes] of assets) {
    const url = URL.createObjectURL(new Blob([bytes.slice()], { type }));
    const escaped = path.replace(/[%?#]/g, encodeURIComponent);
    // The game's folder is the root of the site when it is served.
    for (const start of ['./', '/']) urls.set(withoutQuery(start + escaped), url);
  }
  const inPage = (url: string | URL): string | undefined => {
    // Safari before 17 lacks URL.canParse.
    try {
      return urls.get(withoutQuery(url));
    } catch {
      return undefined;
    }
  };

  const { fetch } = globalThis;
  globalThis.fetch = (input, options) =>
    fetch(inPage(input instanceof Request ? input.url : input) ?? input, options);

  const { open } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (method: string, url: string | URL, ...rest: unknown[]) {
    Reflect.apply(open, this, [method, inPage(url) ?? url, ...rest]);
  };

  globalThis.Audio = new Proxy(Audio, {
    construct: (Native, [url]) => new Native(url && (inPage(url) ?? url)),
  });

  for (const { prototype } of [HTMLImageElement, HTMLMediaElement]) {
    const source = Object.getOwnPropertyDescriptor(prototype, 'src');
    Object.defineProperty(prototype, 'src', {
      ...source,
      set(url: string) {
        source?.set?.call(this, inPage(url) ?? url);
      },
    });
  }
}
