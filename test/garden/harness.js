// Loads the garden as the command does, for tests, benchmarks and the sample recording.
import { join } from 'node:path';
import { build } from 'esbuild';
import { record } from '../../dist/index.js';
import { bundleGame } from '../../dist/node/build/bundle.js';
import { loaderFor } from '../../dist/node/build/load-bundle.js';
import { memorySaves } from '../../dist/sources/saves.js';

const FOLDER = join(import.meta.dirname, '../../examples/garden');
export const GAME = join(FOLDER, 'game.ts');
export const SAMPLE = join(FOLDER, 'sample.retick');
export const MINUTE = 6000;

export const garden = loaderFor(await bundleGame(GAME));

// Node 20 cannot import TypeScript.
const { outputFiles } = await build({
  entryPoints: [join(FOLDER, 'bot.ts')],
  bundle: true,
  write: false,
  format: 'iife',
  globalName: 'bot',
});
export const { createBot } = new Function(`${outputFiles[0].text}; return bot;`)();

/** Starts a run at noon with empty saves in memory, unless `options` says otherwise. */
export function startGarden({ game = garden, host, ...options } = {}) {
  const zone = { name: 'UTC', offsetAt: () => 0 };
  return record(game, {
    seed: 1,
    startTime: Date.UTC(2026, 5, 1, 12),
    host: { ...memorySaves(), zone, ...host },
    ...options,
  });
}

/** Has the bot play up to tick `until`. `watch(run, events)` is called after each tick. */
export function letBotPlay(run, until, watch) {
  const bot = createBot();
  while (run.tick < until) {
    const events = bot(run.state);
    for (const event of events) run.input(event);
    run.step();
    watch?.(run, events);
  }
  return run;
}

export function countObjects({ field }) {
  const inLanes = field.lanes.flatMap(({ plants, pests, shots }) => [
    ...plants,
    ...pests,
    ...shots,
  ]);
  return inLanes.filter(Boolean).length + field.fireflies.length + field.effects.length;
}
