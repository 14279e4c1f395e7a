import { expect, test } from 'vitest';
import { record, verify } from '../../src/index.ts';
import { recordTicks } from '../support/runs.js';
import { editHarmlessly, evaluate, gameOf, onStockLua } from './harness.js';

const TOWERS = `
  function setup()
    return { remembered = setmetatable({}, { __mode = "v" }), shots = {}, buried = {} }
  end
  function update(state, ctx)
    --[[pressure]]
    if next(state.remembered) then return end
    state.shots[#state.shots + 1] = ctx.tick
    state.remembered.target = {}
    setmetatable({}, {
      __gc = function() state.buried[#state.buried + 1] = math.random(9) end,
    })
  end
  function result(state) return table.concat(state.shots, " ") .. ", " .. #state.buried end`;
const PRESSURE = 'for _ = 1, 8 do local _ = ("x"):rep(1000):rep(50) end';

test('towers that remember dead targets in a weak table replay exactly under memory pressure', async () => {
  const { run, bytes } = await recordTicks(gameOf(TOWERS), 200);
  expect(run.result()).toBe('1 61 121 181, 3');
  const pressed = gameOf(editHarmlessly(TOWERS).replace('--[[pressure]]', PRESSURE));
  expect(await verify(pressed, bytes)).toMatchObject({ status: 'match', result: run.result() });
  const faulty = TOWERS.replace('--[[pressure]]', 'if ctx.tick == 30 then collectgarbage() end');
  expect(await verify(gameOf(faulty), bytes)).toMatchObject({ status: 'diverged', tick: 30 });
});

test('on stock wasmoon the same towers fire at other ticks under memory pressure', async () => {
  expect(await onStockLua(TOWERS, 200, PRESSURE)).not.toBe(await onStockLua(TOWERS, 200));
});

test('fields that are cleared and set again have one order, with or without memory pressure', async () => {
  const body = `local t, order = {}, {}
    for i = 1, 60 do t["key" .. i] = i end
    for i = 1, 60 do t["key" .. i] = nil end
    --[[pressure]]
    for i = 60, 1, -1 do t["key" .. i] = i end
    for _, i in pairs(t) do order[#order + 1] = i end
    return order`;
  const order = await evaluate(body);
  expect(await evaluate(body.replace('--[[pressure]]', PRESSURE.replace('8', '40')))).toEqual(
    order,
  );
  expect(await evaluate(body.replace('--[[pressure]]', 'collectgarbage()'))).not.toEqual(order);
});

test('collectgarbage collects at once, with finalizers and ephemerons as the manual says', async () => {
  const seen = await evaluate(`
    local log, weak = {}, setmetatable({}, { __mode = "k" })
    for i = 1, 3 do setmetatable({}, { __gc = function() log[#log + 1] = i collectgarbage() end }) end
    local kept = {}
    do local key = {} weak[key], weak[kept] = { key }, "kept" end
    local junk = {}
    for i = 1, 1000 do junk[i] = {} end
    local before = collectgarbage("count")
    junk = nil
    return { collectgarbage(), log, weak[kept], next(weak, kept) == nil and next(weak) == kept,
      before - collectgarbage("count") > 100, collectgarbage("step"),
      collectgarbage("generational"), collectgarbage("incremental"), (pcall(collectgarbage, "x")) }`);
  expect(seen).toEqual([
    0,
    [3, 2, 1],
    'kept',
    true,
    true,
    true,
    'incremental',
    'generational',
    false,
  ]);
});

test('"stop" holds weak entries until "restart"', async () => {
  const stopping =
    'if ctx.tick == 1 or ctx.tick == 130 then collectgarbage(ctx.params[ctx.tick % 2 + 1]) end';
  const game = gameOf(TOWERS.replace('--[[pressure]]', stopping));
  const { run } = await recordTicks(game, 200, { params: ['restart', 'stop'] });
  expect(run.result()).toBe('1 181, 1');
});

test('garbage is freed within a tick, and between ticks that only draw', async () => {
  const litter =
    'for i = 1, 2000 do local _ = { ("x"):rep(200):rep(100) .. i, function() end } end';
  const game = gameOf(`function setup() ${litter} return {} end
    function update() end
    function draw() ${litter} end`);
  const run = await record(game);
  run.draw();
  run.finish();
  expect(run.state.vm.heap.bytes.length).toBeLessThan(4 * 2 ** 20);
});

test('memory is flat over play that allocates', async () => {
  const game = gameOf(`
    function setup() return { live = {}, set = {} } end
    function update(state, ctx)
      local old = state.live[ctx.tick % 20]
      local new = { name = "unit " .. ctx.tick, met = {}, brain = coroutine.wrap(function() end) }
      -- A cleared key must not keep the chain of all earlier units alive.
      if old then new.met[old] = true new.met[old], state.set[old] = nil, nil end
      state.live[ctx.tick % 20], state.set[new] = new, tostring(new)
    end`);
  const sizes = [];
  const before = (run, tick) => tick % 1500 === 0 && sizes.push(run.state.vm.image().heap.length);
  await recordTicks(game, 6000, { before, checkEvery: 10 });
  expect(sizes[3]).toBeLessThan(sizes[0] * 1.1);
});

test('asking for more than 1 GiB ends the run, past any pcall', async () => {
  const game = gameOf(`function setup() return {} end
    function update() pcall(string.rep, "x", 1200000000) end`);
  const run = await record(game);
  expect(() => run.step()).toThrow('at most 1 GiB');
  expect(await verify(game, run.finish())).toMatchObject({ status: 'crashed', tick: 1 });
});
