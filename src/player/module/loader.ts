import { RetickError } from '../../format/errors.ts';
import { STACK_FRAMES } from '../../format/stack.ts';
import * as library from '../../index.ts';
import {
  type BundledGame,
  bundledLoader,
  type GameLoader,
  requireNothing,
} from '../../run/bundled.ts';
import { type BuildFields, GAME_GLOBAL } from './setup.ts';

/** Makes a bundle runnable in this page. Each call of the loader gives a fresh instance. */
export function browserLoader(
  game: BundledGame,
  { entry, files, lowered }: BuildFields,
): GameLoader {
  Error.stackTraceLimit = STACK_FRAMES;
  const url = new URL(encodeURIComponent(entry), location.href).href;
  return bundledLoader(game, { library, require: requireNothing, url }, { files, lowered });
}

/** The game of the command's script that ran last. */
export function servedGame(): BundledGame {
  const game: BundledGame | undefined = Reflect.get(globalThis, GAME_GLOBAL);
  if (!game) throw new RetickError('browser', 'The game has syntax that this browser lacks.');
  return game;
}

/** Undefined if the command has ended. */
export function loadServedGame(src: string): Promise<BundledGame | undefined> {
  return new Promise((resolve) => {
    const script = Object.assign(document.createElement('script'), { src });
    script.onload = () => resolve(servedGame());
    script.onerror = () => resolve(undefined);
    document.head.append(script);
  });
}
