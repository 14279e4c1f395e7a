import { statSync } from 'node:fs';
import { extname } from 'node:path';
import { RetickError } from '../../format/errors.ts';
import { withFile } from '../files/read.ts';

/** A game as the command line names it. `root` and `watch` are for page games. */
export type Target = { path: string; kind: 'module' | 'page'; root?: string; watch?: string };

const MODULE_EXTENSIONS = /^\.([cm]?[jt]s|[jt]sx|lua)$/;

export function targetOf(path: string, { root, watch }: Pick<Target, 'root' | 'watch'>): Target {
  const isFolder = withFile('open the game', path, () => statSync(path).isDirectory());
  const extension = extname(path).toLowerCase();
  if (isFolder || extension === '.html' || extension === '.htm') {
    return { path, kind: 'page', root, watch };
  }
  if (!MODULE_EXTENSIONS.test(extension)) {
    const hint = extension === '.retick' ? ' Name the game first, then the recording.' : '';
    const kinds = 'a .ts, .js, .mjs or .lua module, an .html file or a folder';
    throw new RetickError('usage', `${path} is not a game. A game is ${kinds}.${hint}`);
  }
  if (root !== undefined || watch !== undefined) {
    throw new RetickError('usage', '--root and --watch are for page games, and this is a module.');
  }
  return { path, kind: 'module' };
}
