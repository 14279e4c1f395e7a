import { runtime } from './runtime.ts';

function parsed(url: unknown): URL | undefined {
  try {
    return new URL(String(url), runtime.realm.baseUrl());
  } catch {
    return undefined;
  }
}

/** Whether a replay may request it: it is of the page's own origin, or made in the page. */
export function isOwnUrl(url: unknown): boolean {
  const { protocol, origin } = parsed(url) ?? {};
  return protocol === 'data:' || protocol === 'blob:' || origin === location.origin;
}

export function isMadeInPage(url: unknown): boolean {
  return /^\s*(data|blob):/i.test(String(url));
}

/** A URL for a message or a file, without the query and the user name that may hold a secret. */
export function urlName(url: unknown): string {
  const parts = parsed(url);
  if (!parts) return 'a malformed URL';
  if (isMadeInPage(parts.href)) return `a ${parts.protocol} URL`;
  const site = parts.host === location.host ? '' : `${parts.protocol}//${parts.host}`;
  return site + parts.pathname;
}

export function absoluteUrl(url: unknown): string {
  return parsed(url)?.href ?? String(url);
}
