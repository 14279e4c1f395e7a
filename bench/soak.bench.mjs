// Generated games, each recorded once and replayed in several ways, in search of a false match or a
// false divergence. SOAK_TICKS and SOAK_SEED vary the run.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { record, verify } from '../dist/index.js';
import { bundleGame } from '../dist/node/build/bundle.js';
import { loaderFor } from '../dist/node/build/load-bundle.js';
import { Mt19937 } from '../dist/portable/mt19937.js';
import { gameSource, HOLDER_COUNT, SEEN } from '../test/state/styles.js';

const WANTED = Number(process.env.SOAK_TICKS ?? 2_000_000);
const SEED = Number(process.env.SOAK_SEED ?? 1);
const TICKS = 12_000;
const STYLES = Object.values(SEEN);
const generator = new Mt19937(SEED);
const below = (bound) => generator.next() % bound;
const pick = (list) => list[below(list.length)];
const folder = mkdtempSync(join(tmpdir(), 'retick-bench-'));

/** Puts a crowd that comes, goes and takes orders beside the styles. */
function withCrowd(source) {
  return `${source.replace('export default', 'const styled =')}
    export default { ...styled,
      setup: () => ({ ...styled.setup(), crowd: [], heat: new Float32Array(${below(200)}) }),
      update(state, ctx) {
        styled.update(state, ctx);
        const { crowd, heat } = state;
        for (const { data } of ctx.inputs) crowd.push({ x: data, near: ctx.random.pick([null, ...crowd]) });
        if (crowd.length > ${1 + below(6)}) crowd.shift().near = null;
        for (const each of crowd) each.x += Math.sin(each.x + Math.random());
        if (${below(2)}) state.crowd = crowd.map(({ x }) => ({ x, near: null }));
        if (heat.length > 0) heat[ctx.tick % heat.length] = Math.sqrt(Math.random() - 0.1);
      },
    };`;
}

async function compiled(source) {
  writeFileSync(join(folder, 'game.js'), source);
  return loaderFor(await bundleGame(join(folder, 'game.js')));
}

async function recorded(game) {
  const run = await record(game, { seed: generator.next(), onWarning() {} });
  while (run.tick < TICKS) {
    if (below(20) === 0) run.input({ type: 'command', data: below(1000) });
    run.step();
  }
  return run.finish();
}

let [games, ticks] = [0, 0];
const faults = [];
while (ticks < WANTED) {
  const styles = Array.from({ length: 1 + below(3) }, () => pick(STYLES));
  const source = withCrowd(
    gameSource(
      styles,
      styles.map(() => below(HOLDER_COUNT)),
    ),
  );
  const game = await compiled(source);
  const minified = await compiled(transformSync(source, { minify: true, format: 'esm' }).code);
  const bytes = await recorded(game);
  games++;
  for (const build of [game, minified]) {
    const same = await verify(build, bytes);
    if (same.status !== 'match')
      faults.push(`Game ${games} falsely ${same.status}: ${same.message}`);
    // The first ticks are left out, as some styles change nothing in them.
    const local = { part: below(styles.length), tick: 6 + below(TICKS - 5) };
    const changed = await verify(build, bytes, { local });
    // One check in 256 misses, and the next one tells.
    const lateness = changed.tick - local.tick;
    if (changed.status !== 'diverged' || lateness < 0 || lateness > 2) {
      faults.push(
        `Game ${games}, changed at tick ${local.tick}: ${changed.status} at ${changed.tick}`,
      );
    }
    ticks += same.ticks + changed.ticks;
  }
}
rmSync(folder, { recursive: true });
console.log(`${ticks.toLocaleString('en-US')} ticks replayed, of ${games} games from seed ${SEED}`);
console.log(`False matches and false divergences: ${faults.length}`);
for (const fault of faults.slice(0, 10)) console.log(fault);
if (faults.length > 0) process.exitCode = 1;
