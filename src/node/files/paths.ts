import { readFileSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';

/** Whether a file is retick's own code, such as the Lua adapter in a game's bundle. */
export function isOwnFile(path: string): boolean {
  return path.startsWith(resolve(import.meta.dirname, '../..') + sep);
}

/** A file that the build puts at the top of dist/. */
export function builtFile(name: string): string {
  return readFileSync(new URL(`../../../dist/${name}`, import.meta.url), 'utf8');
}

/** A path as the user would type it here. */
export function shownPath(path: string): string {
  const near = relative('.', path);
  return near.startsWith('../../') ? path : near;
}
