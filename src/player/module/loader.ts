import { STACK_FRAMES } from '../../format/stack.ts';
import * as library from '../../index.ts';
import {
  type BundledGame,
  bundledLoader,
  type GameLoader,
  requireNothing,
} from '../../run/bundled.ts';
import type { BuildFields } from './setup.ts';

/** Makes a bundle runnable in this page. Each call of the loader gives a fresh instance. */
export function browserLoader(
  game: BundledGame,
  { entry, files, lowered }: BuildFields,
): GameLoader {
  Error.stackTraceLimit = STACK_FRAMES;
  const url = new URL(encodeURIComponent(entry), location.href).href;
  return bundledLoader(game, { library, require: requireNothing, url }, { files, lowered });
}
