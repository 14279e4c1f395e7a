import { luaGame } from '../../src/lua/index.ts';
import { recordTicks } from '../support/runs.js';

export function gameOf(source, { files, ...options } = {}) {
  return luaGame({ ...options, entry: 'main.lua', files: { 'main.lua': source, ...files } });
}

/** What a function body returns when it runs as a game's `setup`. */
export async function evaluate(body, { files, sounds, ...options } = {}) {
  const source = `function setup(ctx) return { value = (function() ${body}\nend)() } end
    function update() end
    function result(state) return state.value end`;
  const { run } = await recordTicks(gameOf(source, { files, sounds }), 0, options);
  return run.result();
}

/** Runs a game's source on stock wasmoon, with a generator that is seeded the same each time. */
export async function onStockLua(source, ticks, betweenTicks = '') {
  const { LuaFactory } = await import('wasmoon');
  const engine = await new LuaFactory().createEngine();
  engine.doStringSync(source);
  const outcome = engine.doStringSync(`
    math.randomseed(1)
    local state = setup({})
    for tick = 1, ${ticks} do update(state, { tick = tick }) ${betweenTicks} end
    return result(state)`);
  engine.global.close();
  return outcome;
}

/** The edits that must not matter. A local to rename is spelt with `_local` at its end. */
export function editHarmlessly(source) {
  const unused = 'local function unused() return { "never", function() end } end';
  const padding = `local function padding() return "${'x'.repeat(3000)}" end`;
  return `-- ${'A comment. '.repeat(40)}\n${padding}\nfunction unused_global() end\n${source}`
    .replaceAll('--[[edit]]', `--[[ a comment ]] do ${unused} end\n`)
    .replaceAll('_local', '_renamed_to_something_that_is_longer_than_forty_bytes');
}
