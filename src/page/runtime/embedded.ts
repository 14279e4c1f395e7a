import type { EmbeddedSite } from './exported-files.ts';

// An exported page has no server. Each of its files is a blob, which is found by the path that it was served at.

/** Gives a module what to import for a specifier, from that module's own path. */
export const EMBEDDED_IMPORT_HOOK = '__retickEmbeddedImport';

/** A browser ignores a blob URL's fragment, so that keeps how the game spelt the address. */
const SPELLING = '#retick=';
const NO_FILE = 'blob:null/none';
const SCRIPT = /\.(m?js|tsx?)(\?|$)/;

/** A module counts by its whole URL, so a script gets no fragment. */
export function fragmentFor(given: string): string {
  const hash = given.indexOf('#');
  if (hash >= 0) return given.slice(hash);
  return SCRIPT.test(given) ? '' : SPELLING + encodeURIComponent(given).replace(/['()]/g, escape);
}

export function spellingOf(url: string): string | undefined {
  const [, spelling] = url.startsWith('blob:') ? url.split(SPELLING) : [];
  return spelling && decodeURIComponent(spelling);
}

/** A query often only keeps a cache away, and may be another each time. */
export function fileAtPath<File>(files: Record<string, File>, path: string): File | undefined {
  return files[path.split('#')[0]] ?? files[path.split(/[?#]/)[0]];
}

export function embeddedUrl({ files }: EmbeddedSite, path: string, given: string): string {
  return (fileAtPath(files, path) ?? NO_FILE) + fragmentFor(given);
}

let paths: Map<string, string> | undefined;

export function embeddedPathOf({ files }: EmbeddedSite, url: string): string | undefined {
  paths ??= new Map(Object.entries(files).map(([path, blob]) => [blob, path]));
  return paths.get(url.split('#')[0]);
}
