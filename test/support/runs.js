import { record } from '../../src/index.ts';
import { memorySaves } from '../../src/sources/saves.ts';

/** Records `ticks` ticks with saves in memory. `before(run, tick)` may send that tick's input. */
export async function recordTicks(game, ticks, { before, ...options } = {}) {
  const run = await record(game, { seed: 1, host: memorySaves(), ...options });
  while (run.tick < ticks) {
    await before?.(run, run.tick + 1);
    run.step();
  }
  return { run, bytes: run.finish() };
}

/** A Lua game's source, changed to take one random number too many in that tick. */
export function withLuaFaultAt(tick, source) {
  return `${source}
    local sound = update
    function update(state, ctx)
      sound(state, ctx)
      if ctx.tick == ${tick} then ctx.random.next() end
    end`;
}
