import '../sources/globals/index.ts';
import { active, type DeterministicGlobals, natively } from '../sources/deterministic-globals.ts';
import { type Build, buildOf, checkGame, type Game, type GameSource } from './game.ts';

/** A game that is loaded and ready for `setup`. */
export type Instance = { game: Game; assets: unknown; build: Build };

// A loader may await, so its globals stay on meanwhile, and only one can run at a time.
let lastLoad: Promise<unknown> = Promise.resolve();

/** Evaluates the game's module code with these globals, if it is given as a function. */
export async function loadGame(
  source: GameSource,
  runGlobals: DeterministicGlobals,
): Promise<Game> {
  if (typeof source !== 'function') return checkGame(source);
  const loading = lastLoad.then(async () => {
    active.runGlobals = runGlobals;
    try {
      const loaded = source();
      runGlobals.shared = true;
      return await loaded;
    } finally {
      active.runGlobals = undefined;
    }
  });
  lastLoad = loading.catch(() => {});
  return checkGame(await loading);
}

export async function instantiate(game: Game, source: GameSource): Promise<Instance> {
  return {
    game,
    assets: await natively(() => game.load?.()),
    build: buildOf(game, source, game.update),
  };
}
