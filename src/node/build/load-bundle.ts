import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { runInThisContext } from 'node:vm';
import { type BundleEnvironment, bundledLoader, type GameLoader } from '../../run/bundled.ts';
import * as library from '../library.ts';
import type { Bundle } from './bundle.ts';
import { SourceMapper, STACK_FRAMES } from './source-mapper.ts';

let scripts = 0;

export function environmentFor({ entry }: Bundle): BundleEnvironment {
  return { library, require: createRequire(entry), url: pathToFileURL(entry).href };
}

/** Makes a bundle runnable in this process. Each call of the loader gives a fresh instance. */
export function loaderFor(bundle: Bundle): GameLoader {
  const { files, lowered } = bundle;
  const filename = `retick-game-${++scripts}.js`;
  const sourceMapper = new SourceMapper(bundle);
  Error.stackTraceLimit = Math.max(Error.stackTraceLimit, STACK_FRAMES);
  return bundledLoader(runInThisContext(bundle.code, { filename }), environmentFor(bundle), {
    files,
    lowered,
    locate: (error) => sourceMapper.ofError(error, filename),
  });
}
