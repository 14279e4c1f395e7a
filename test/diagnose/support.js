import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleGame } from '../../dist/node/build/bundle.js';
import { loaderFor } from '../../dist/node/build/load-bundle.js';
import { check } from '../../dist/node/diagnose/check.js';
import { diagnoseFiles } from '../../dist/node/diagnose/diagnose-files.js';
import { shownPath } from '../../dist/node/files/paths.js';
import { openGame } from '../../dist/node/games/open-game.js';
import { evidenceObserver } from '../../dist/run/evidence.js';
import { recordWith } from '../../dist/run/record.js';
import { memorySaves } from '../../dist/sources/saves.js';
import { scratch } from '../support/cli.js';

const quiet = () => {};

/**
 * A game in a scratch folder, from its source or its files. A line that ends in a comment such as
 * `// @read` is named by `at('read', phase)`.
 */
export function gameOf(source, entry = 'game.ts') {
  const files = typeof source === 'string' ? { [entry]: source } : source;
  const folder = scratch(files);
  const at = (mark, phase) => {
    for (const [name, text] of Object.entries(files)) {
      const index = text.split('\n').findIndex((line) => line.split(/\s/).includes(`@${mark}`));
      if (index >= 0) return { file: shownPath(join(folder, name)), line: index + 1, phase };
    }
    throw new Error(`No line is marked @${mark}.`);
  };
  return { ...gameAt(join(folder, entry), folder), at };
}

/** A game on disk. Its recordings go into `folder`. */
export function gameAt(path, folder = scratch()) {
  const open = async () => ({ game: await openGame(path), tickTimeout: 60, say: quiet });
  let recordings = 0;
  let bundling;
  return {
    folder,
    path,

    bundle() {
      bundling ??= bundleGame(path);
      return bundling;
    },

    async loader() {
      return loaderFor(await this.bundle());
    },

    /** `draws(tick)` is how often to draw after that tick, and `before(run, tick)` may send input. */
    async record(ticks, { game, draws, before, evidence, ...options } = {}) {
      const observer = evidence && evidenceObserver(evidence === true ? undefined : evidence);
      const start = { seed: 1, startTime: 0, host: memorySaves(), ...options };
      const run = await recordWith(game ?? (await this.loader()), start, observer);
      while (run.tick < ticks) {
        await before?.(run, run.tick + 1);
        run.step();
        for (let left = draws?.(run.tick) ?? 0; left > 0; left--) run.draw();
      }
      const file = join(folder, `${++recordings}.retick`);
      writeFileSync(file, run.finish());
      return file;
    },

    async diagnose(file, more) {
      const request = { ...(await open()), file, engines: ['node'], ...more };
      return (await diagnoseFiles(request)).diagnosis;
    },

    async check(ticks, more) {
      const request = { ...(await open()), ticks, seed: 1, startTime: 0, locals: [], engines: [] };
      return (await check({ ...request, ...more })).diagnosis;
    },
  };
}

export const everyTick = () => 1;

/** A script with one command at each of these ticks. */
export function commands(byTick) {
  const events = Object.entries(byTick).map(([tick, data]) => ({
    tick: Number(tick),
    event: { type: 'command', data },
  }));
  return { events, ticks: events.at(-1).tick };
}

export function lineOf(file, text) {
  const lines = readFileSync(file, 'utf8').split('\n');
  return lines.findIndex((line) => line.includes(text)) + 1;
}
