import { installHiddenLinks } from '../sources/globals/hidden-links.ts';
import { ReplacedGlobals } from './replaced-globals.ts';
import '../sources/globals/index.ts';
import { active, type DeterministicGlobals, natively } from '../sources/deterministic-globals.ts';
import { type Build, buildOf, checkGame, type Game, type GameSource } from './game.ts';

/** A game that is loaded and ready for `setup`. */
export type Instance = { game: Game; assets: unknown; build: Build; replaced: ReplacedGlobals };

installHiddenLinks();

// A loader may await, so its globals stay on meanwhile, and only one can run at a time.
let lastLoad: Promise<unknown> = Promise.resolve();

/**
 * Evaluates the game's module code with these globals if it is given as a function,
 * and runs its `load`.
 */
export async function instantiate(
  source: GameSource,
  runGlobals: DeterministicGlobals,
): Promise<Instance> {
  const replaced = new ReplacedGlobals();
  const game = checkGame(
    typeof source === 'function' ? await evaluate(source, runGlobals, replaced) : source,
  );
  const assets = await replaced.during(() => natively(() => game.load?.()));
  return { game, assets, build: buildOf(game, source, game.update), replaced };
}

function evaluate(
  load: () => unknown,
  runGlobals: DeterministicGlobals,
  replaced: ReplacedGlobals,
): Promise<unknown> {
  const loading = lastLoad.then(async () => {
    const leave = replaced.enter(true);
    active.runGlobals = runGlobals;
    try {
      const loaded = load();
      runGlobals.shared = true;
      return await loaded;
    } finally {
      active.runGlobals = undefined;
      leave();
    }
  });
  lastLoad = loading.catch(() => {});
  return loading;
}
