import { statSync } from 'node:fs';
import { extname } from 'node:path';
import { RetickError } from '../../format/errors.ts';
import type { GameDriver, GameSpec } from '../driver/driver.ts';
import { withFile } from '../files/file-errors.ts';
import { matchingRoot } from './page/entry.ts';

const MODULE_EXTENSIONS = /^\.([cm]?[jt]s|[jt]sx|lua)$/;

type PageFlags = Pick<GameSpec, 'root' | 'watch'>;

export function openGame(path: string, { root, watch }: PageFlags = {}): Promise<GameDriver> {
  return driverFor({ path, kind: kindOf(path), root, watch });
}

/** Each driver is imported when needed, so that a process that only replays starts quickly. */
export async function driverFor(spec: GameSpec): Promise<GameDriver> {
  if (spec.kind === 'page') return new (await import('./page/driver.ts')).PageDriver(spec);
  return new (await import('./module/driver.ts')).ModuleDriver(spec);
}

/** Another build of the same game, with the same flags. */
export async function openOlderBuild({ spec }: GameDriver, path: string): Promise<GameDriver> {
  if (kindOf(path) !== spec.kind) {
    const message = '--against must name a game of the same kind: a module or a page.';
    throw new RetickError('usage', message, { argument: '--against' });
  }
  const root = spec.root && matchingRoot(spec.path, spec.root, path);
  return openGame(path, { root, watch: spec.watch });
}

function kindOf(path: string): GameSpec['kind'] {
  const isFolder = withFile('open the game', path, () => statSync(path).isDirectory());
  const extension = extname(path).toLowerCase();
  if (isFolder || extension === '.html' || extension === '.htm') return 'page';
  if (MODULE_EXTENSIONS.test(extension)) return 'module';
  const hint = extension === '.retick' ? ' Name the game first, then the recording.' : '';
  const kinds = 'a .ts, .js, .mjs or .lua module, an .html file or a folder';
  throw new RetickError('file', `${path} is not a game. A game is ${kinds}.${hint}`, { path });
}
