// What portability costs: the physics example's update, single functions, and bytes on a page.
import { once } from 'node:events';
import { join } from 'node:path';
import { runInThisContext } from 'node:vm';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { gzipSync } from 'node:zlib';
import { Mt19937 } from '../dist/portable/mt19937.js';
import { race } from './measure.mjs';

const ROOT = join(import.meta.dirname, '..');
const ROUNDS = 41;
const ROUND_TICKS = 500;
const CLICK = { type: 'pointerdown', x: 400, y: 380, button: 0 };

/** Calls a function with the globals of game logic. Importing retick wraps this thread's globals. */
async function gameLogic() {
  const { record } = await import('../dist/index.js');
  let job;
  const run = await record({ setup: () => ({}), update: () => job() }, { seed: 1 });
  return (work) => {
    job = work;
    run.step();
  };
}

/** Each side has a thread, so that the native one never meets retick. */
async function playRounds({ code, portable }) {
  const generator = new Mt19937(1);
  if (!portable) Math.random = () => generator.float();
  const within = portable ? await gameLogic() : (work) => work();
  const library = { defineGame: (game) => game };
  const { default: game } = await runInThisContext(code)({ library });
  const state = game.setup();
  let tick = 0;
  parentPort.on('message', () => {
    let ms = 0;
    for (let left = ROUND_TICKS; left > 0; left--) {
      const ctx = { tick: ++tick, inputs: tick % 60 === 0 ? [CLICK] : [] };
      const start = performance.now();
      within(() => game.update(state, ctx));
      ms += performance.now() - start;
    }
    parentPort.postMessage(ms);
  });
}

async function comparePhysics() {
  const { buildGame, bundleGame } = await import('../dist/node/build/bundle.js');
  const path = join(ROOT, 'examples/physics/game.ts');
  const sides = [await buildGame(path), await bundleGame(path)].map(({ code }, portable) => ({
    worker: new Worker(import.meta.filename, { workerData: { code, portable } }),
    times: [],
  }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { worker, times } of sides) {
      worker.postMessage('go');
      times.push((await once(worker, 'message'))[0]);
    }
  }
  for (const { worker } of sides) await worker.terminate();
  const [native, portable] = sides.map(
    ({ times }) => (times.sort((a, b) => a - b)[ROUNDS >> 1] * 1000) / ROUND_TICKS,
  );
  console.log(
    `physics update: ${portable.toFixed(0)} µs in a run, ${native.toFixed(0)} µs on native Math, ` +
      `so ${(portable / native).toFixed(2)}x (target: at most 1.3x)`,
  );
}

async function compareFunctions() {
  const values = Array.from({ length: 1000 }, (_, i) => ((i * 7919) % 1000) / 10 + 0.05);
  const names = ['sin', 'atan2', 'exp', 'log', 'pow', 'hypot'];
  // A loop of its own for each, since one loop that calls them all would inline none.
  const loopOver = (name, side) => {
    const source = `/* ${name} ${side} */ let sum = 0; for (const x of values) sum += f(x, 1.7); return sum;`;
    return new Function('f', 'values', `return () => { ${source} }`)(Math[name], values);
  };
  const sorter = (sort) => () => sort.call([...values], (a, b) => a - b);
  const loops = (side) => [...names.map((name) => loopOver(name, side)), sorter([].sort)];
  const native = loops('native');
  const within = await gameLogic();
  const [inside, outside] = [loops('inside'), loops('outside')];
  for (const [i, name] of [...names, 'sort'].entries()) {
    const times = race(
      { native: native[i], inside: () => within(inside[i]), outside: outside[i] },
      { calls: 100 },
    );
    const [inTick, outOfTick] = [times.inside, times.outside].map((us) =>
      (us / times.native).toFixed(1),
    );
    console.log(`${name}: ${inTick}x native in a tick, ${outOfTick}x outside`);
  }
}

async function measureSize() {
  const { build } = await import('esbuild');
  const cases = [
    ['record and attachInput', '{ record, attachInput }', 50],
    ['every export', '*', 75],
  ];
  for (const [name, exported, limit] of cases) {
    const stdin = { contents: `export ${exported} from './dist/index.js'`, resolveDir: ROOT };
    const options = { stdin, bundle: true, minify: true, format: 'esm', write: false };
    const { length } = gzipSync((await build(options)).outputFiles[0].contents);
    const size = `${(length / 1000).toFixed(1)} KB (limit: ${limit})`;
    console.log(`${name}, minified and gzipped: ${size}`);
  }
}

if (isMainThread) {
  await compareFunctions();
  await comparePhysics();
  await measureSize();
} else await playRounds(workerData);
