// Records and verifies the games that are put in `games`, in a page or in Node.
import './natives.js';
import { jsonReady } from '../../../src/format/json.ts';
import * as library from '../../../src/index.ts';
import { bundledLoader, requireNothing } from '../../../src/run/bundled.ts';

export const games = {};

export function addToPage(name, game, build) {
  games[name] = bundledLoader(
    game,
    { library, require: requireNothing, url: location.href },
    build,
  );
}

export async function recordGame(name, ticks, params) {
  const run = await library.record(games[name], { seed: 7, params });
  while (run.tick < ticks) run.step();
  return { bytes: [...run.finish()], result: jsonReady(run.result()) };
}

export async function verifyGame(name, bytes) {
  return jsonReady(await library.verify(games[name], Uint8Array.from(bytes)));
}

/** What the page's Content Security Policy lets it do. */
export function abilities() {
  const works = (attempt) => {
    try {
      return Boolean(attempt());
    } catch {
      return false;
    }
  };
  const emptyModule = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);
  return {
    eval: works(() => new Function('')),
    wasm: works(() => new WebAssembly.Module(emptyModule)),
  };
}
