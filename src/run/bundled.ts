import { BUILD, type Build, type Game } from './game.ts';

/** What a bundled game needs from the program that runs it. */
export type BundleEnvironment = {
  /** What `import 'retick'` gives, so that a bundle holds no copy of its own. */
  library: object;
  /** For Node's own modules, which `load`, `sync` and tasks may use. */
  require(name: string): unknown;
  /** For `import.meta.url`. */
  url: string;
};

/** A bundle's code is one such function. Each call evaluates all of the game's modules afresh. */
export type BundledGame = (environment: BundleEnvironment) => Promise<Game>;

export type GameLoader = (() => Promise<Game>) & { [BUILD]: Build };

export function bundledLoader(
  evaluate: BundledGame,
  environment: BundleEnvironment,
  build: Build,
): GameLoader {
  return Object.assign(() => evaluate(environment), { [BUILD]: build });
}

/** For browsers, which have none of Node's modules. */
export function requireNothing(name: string): never {
  throw new Error(`The game imports "${name}", which only Node has.`);
}
