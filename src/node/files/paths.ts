import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { printable } from '../../format/text.ts';
import { withFile } from './file-errors.ts';

/** Whether a file is retick's own code, such as the Lua adapter in a game's bundle. */
export function isOwnFile(path: string): boolean {
  return path.startsWith(resolve(import.meta.dirname, '../..') + sep);
}

/** Of a file that the build puts at the top of dist/. */
export function builtPath(name: string): string {
  return resolve(import.meta.dirname, '../../../dist', name);
}

export function builtFile(name: string): string {
  return readFileSync(builtPath(name), 'utf8');
}

/** From `root`, with forward slashes on every platform. */
export function portablePath(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, '/');
}

/** A path as the user would type it here. It has forward slashes, which Windows takes too. */
export function shownPath(path: string): string {
  const near = portablePath('.', path);
  return near.startsWith('../../') ? path.replaceAll(sep, '/') : near;
}

/** A file's name within one line, even if it holds a line end. */
export function printablePath(path: string): string {
  return printable(path, 4096);
}

/** The real paths of a file, or of all that a folder holds. */
export function filesAt(path: string): string[] {
  const real = withFile('include', path, () => realpathSync.native(path));
  const inside = statSync(real).isDirectory() ? readdirSync(real, { recursive: true }) : [''];
  return inside
    .map((name) => join(real, String(name)))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
}
