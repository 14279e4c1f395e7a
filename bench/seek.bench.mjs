// Seeks to visited ticks in a long recording of 2,000 entities, under the snapshot budget.
// It plays a 24th of six hours with a 24th of 256 MB, which spaces the snapshots as the whole
// would. SEEK_SHARE=1 plays the whole, which takes about a quarter of an hour.
import { play, record } from '../dist/index.js';

const SHARE = Number(process.env.SEEK_SHARE ?? 24);
const TICKS = Math.round((6 * 3600 * 60) / SHARE);
const BUDGET = 256e6 / SHARE;
const UPDATE_MS = 0.15;
const TARGET_MS = 100;
const SEEKS = 150;

/** `passes` is how often an update goes over the entities, which sets what it costs. */
function swarm(passes) {
  return {
    setup: ({ random }) => ({
      entities: Array.from({ length: 2000 }, (_, id) => {
        const [x, y, vx, vy] = [800, 600, 2, 2].map((range) => range * random.float());
        return { id, x, y, vx, vy, health: 100, kind: random.pick(['ant', 'bee', 'moth']) };
      }),
    }),
    update({ entities }, { random }) {
      const [toX, toY] = [random.int(800), random.int(600)];
      for (let pass = 0; pass < passes; pass++) {
        for (const each of entities) {
          const [dx, dy] = [toX - each.x, toY - each.y];
          const pull = 0.01 / Math.sqrt(1 + dx * dx + dy * dy);
          each.vx = 0.999 * each.vx + dx * pull;
          each.vy = 0.999 * each.vy + dy * pull;
          each.x += each.vx / passes;
          each.y += each.vy / passes;
        }
      }
      random.pick(entities).health = random.int(101);
    },
  };
}

/** By the processor's clock, so that other programs count for little. */
async function cpuMs(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function updateMs(game) {
  const run = await record(game, { seed: 1, checkEvery: 0 });
  const steps = () => {
    for (let i = 0; i < 2000; i++) run.step();
  };
  steps();
  return (await cpuMs(steps)) / 2000;
}

function heldBytes() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

const game = swarm(Math.max(1, Math.round((8 * UPDATE_MS) / (await updateMs(swarm(8))))));
const tickMs = await updateMs(game);
const run = await record(game, { seed: 1 });
const targets = Array.from({ length: SEEKS }, (_, i) => Math.floor(((i * 0.618034) % 1) * TICKS));
const hashes = new Map(targets.map((tick) => [tick, undefined]));
while (run.tick < TICKS) {
  if (hashes.has(run.tick)) hashes.set(run.tick, run.hash());
  run.input({ type: 'pointermove', x: run.tick % 800, y: run.tick % 601, button: 0 });
  run.step();
}

const replay = await play(game, run.finish(), { snapshotBytes: BUDGET });
const empty = heldBytes();
await replay.seek(TICKS);
const held = heldBytes() - empty;
const times = [];
for (const tick of targets) {
  times.push(await cpuMs(() => replay.seek(tick)));
  if (replay.hash() !== hashes.get(tick)) throw new Error(`The seek to ${tick} went wrong.`);
}
const stepsBack = await cpuMs(async () => {
  for (let i = 0; i < 100; i++) await replay.seek(replay.tick - 1);
});

const p95 = times.sort((a, b) => a - b)[Math.floor(0.95 * SEEKS)];
const fromStart = 0.95 * TICKS * SHARE * tickMs;
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
console.log(`${TICKS} ticks, 1/${SHARE} of six hours; an update takes ${tickMs.toFixed(3)} ms`);
console.log(`held for seeking  ${megabytes(held)} (budget ${megabytes(BUDGET)}, and the hash log)`);
console.log(`seek, median      ${times[SEEKS >> 1].toFixed(1)} ms`);
console.log(
  `seek, p95         ${p95.toFixed(1)} ms (target ${TARGET_MS}), the cost of ` +
    `${Math.round(p95 / tickMs)} updates; ${Math.round(fromStart / p95)}x as fast as from tick 0`,
);
console.log(`one tick back     ${(stepsBack / 100).toFixed(1)} ms`);
