import { sourceOf } from '../state/code.ts';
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

type ImportMetaFields = { url: string; filename?: string; dirname?: string };

/** A bundle's code is one such function. Each call evaluates all of the game's modules afresh. */
export type BundledGame = (
  environment: BundleEnvironment & { importMeta(relativeUrl: string): ImportMetaFields },
) => Promise<Game>;

export type GameLoader = (() => Promise<Game>) & { [BUILD]: Build };

export function bundledLoader(
  evaluate: BundledGame,
  environment: BundleEnvironment,
  build: Build,
): GameLoader {
  const importMeta = (relativeUrl: string) => importMetaOf(relativeUrl, environment);
  return Object.assign(() => evaluate({ ...environment, importMeta }), {
    [BUILD]: { source: () => sourceOf(evaluate), ...build },
  });
}

function importMetaOf(relativeUrl: string, environment: BundleEnvironment): ImportMetaFields {
  const url = new URL(relativeUrl, environment.url).href;
  if (environment.require === requireNothing) return { url };
  const { fileURLToPath } = environment.require('node:url') as typeof import('node:url');
  const { dirname } = environment.require('node:path') as typeof import('node:path');
  const filename = fileURLToPath(url);
  return { url, filename, dirname: dirname(filename) };
}

/** For browsers, which have none of Node's modules. */
export function requireNothing(name: string): never {
  throw new Error(`The game imports "${name}", which only Node has.`);
}
