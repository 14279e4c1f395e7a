import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve } from 'node:path';
import { RetickError } from '../../../format/errors.ts';
import { withFile } from '../../files/file-errors.ts';

/** The real path of a page's HTML file, given that file or its folder. */
export function entryOf(path: string): string {
  const real = withFile('open the game', path, () => realpathSync.native(path));
  if (!statSync(real).isDirectory()) return real;
  const index = ['index.html', 'index.htm'].map((name) => join(real, name)).find(existsSync);
  if (index) return index;
  throw new RetickError('file', `${path} has no index.html. Name the page's HTML file.`, { path });
}

/** The folder's name for an index.html, and else the file's. */
export function pageName(entry: string): string {
  const { name, dir } = parse(entry);
  return name.toLowerCase() === 'index' ? basename(dir) : name;
}

/**
 * The root of another build of the page. In a copy of the whole site, it lies as far above the HTML
 * file as `root` does. Another page of the same site has the same root.
 */
export function matchingRoot(page: string, root: string, otherPage: string): string {
  const [folder, otherFolder] = [page, otherPage].map((path) => dirname(entryOf(path)));
  const realRoot = realpathSync.native(root);
  const copy = resolve(otherFolder, relative(folder, realRoot));
  const isCopy = relative(copy, otherFolder) === relative(realRoot, folder);
  return isCopy || relative(realRoot, otherFolder).startsWith('..') ? copy : root;
}
