import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { runInThisContext } from 'node:vm';
import { bundledLoader, type GameLoader } from '../run/bundled.ts';
import type { Bundle } from './bundle.ts';
import * as library from './library.ts';
import { Places } from './places.ts';

// A journal call lies several frames below the game's own line.
const STACK_FRAMES = 40;
let scripts = 0;

/** Makes a bundle runnable in this process. Each call of the loader gives a fresh instance. */
export function loaderFor(bundle: Bundle): GameLoader {
  const { entry, files, lowered } = bundle;
  const filename = `retick-game-${++scripts}.js`;
  const places = new Places(bundle);
  Error.stackTraceLimit = Math.max(Error.stackTraceLimit, STACK_FRAMES);
  return bundledLoader(
    runInThisContext(bundle.code, { filename }),
    { library, require: createRequire(entry), url: pathToFileURL(entry).href },
    { files, lowered, locate: (error) => places.ofError(error, filename) },
  );
}
