// What the commands do, for tests that need a file or a verdict and are not about the command.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { record, verify } from '../../dist/index.js';
import { bundleGame } from '../../dist/node/build/bundle.js';
import { loaderFor } from '../../dist/node/build/load-bundle.js';
import { memorySaves } from '../../dist/sources/saves.js';

export const bytesOf = (folder, file) => readFileSync(join(folder, file));

export const bundleOf = (folder, game = 'game.js') => bundleGame(join(folder, game));

export async function verdictOf(folder, file, game) {
  return verify(loaderFor(await bundleOf(folder, game)), bytesOf(folder, file));
}

/** `inputs` has an event by the tick that gets it. Returns the file's bytes. */
export async function recordTo(folder, file, { game, ticks, inputs = {} }) {
  const loader = loaderFor(await bundleOf(folder, game));
  const run = await record(loader, { seed: 1, host: memorySaves() });
  while (run.tick < ticks) {
    if (inputs[run.tick + 1]) run.input(inputs[run.tick + 1]);
    run.step();
  }
  writeFileSync(join(folder, file), run.finish());
  return bytesOf(folder, file);
}
