import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { verify } from '../../src/index.ts';
import { retick, scratch } from '../support/cli.js';
import { recordTicks } from '../support/runs.js';
import { editHarmlessly, evaluate, gameOf, onStockLua } from './harness.js';

const debris = (key) => `
  function setup()
    local state = { buildings = {}, debris = {} }
    for i = 1, 30 do
      --[[edit]]
      local building_local = { name = "building " .. i, size = i }
      state.buildings[${key}] = building_local
    end
    return state
  end
  function update(state, ctx)
    if ctx.tick ~= 3 then return end
    for _, building in pairs(state.buildings) do
      state.debris[#state.debris + 1] = building.size * 1000 + math.random(999)
    end
  end
  function result(state) return table.concat(state.debris, " ") end`;
const KEYED_BY = { name: 'building_local.name', building: 'building_local' };

test.for(Object.keys(KEYED_BY))('debris from buildings keyed by %s replays exactly', async (by) => {
  const source = debris(KEYED_BY[by]);
  const { run, bytes } = await recordTicks(gameOf(source, { name: 'main' }), 5);
  expect(run.result().split(' ')).toHaveLength(30);
  const folder = scratch({ 'main.lua': editHarmlessly(source), 'a.retick': bytes });
  const { json } = await retick(['verify', 'main.lua', 'a.retick', '--json'], { cwd: folder });
  expect(json[0]).toMatchObject({ status: 'match', ticks: 5, result: run.result() });
  const faulty = gameOf(source.replace('999', '500'), { name: 'main' });
  expect(await verify(faulty, bytes)).toMatchObject({ status: 'diverged', tick: 3 });
});

test('on stock wasmoon the same debris changes with the clock, and with a harmless edit', async () => {
  const now = vi.spyOn(Date, 'now').mockReturnValue(1e12);
  onTestFinished(() => now.mockRestore());
  const [byName, byBuilding] = Object.values(KEYED_BY).map(debris);
  const first = [await onStockLua(byName, 5), await onStockLua(byBuilding, 5)];
  expect(await onStockLua(byName, 5)).toBe(first[0]);
  expect(await onStockLua(editHarmlessly(byBuilding), 5)).not.toBe(first[1]);
  now.mockReturnValue(1e12 + 5000);
  expect(await onStockLua(byName, 5)).not.toBe(first[0]);
});

const small = fc.integer({ min: -3, max: 40 });
const keyCode = fc.oneof(
  small.map(String),
  small.map((n) => `${n} + 0.5`),
  small.map((n) => `math.maxinteger - ${n}`),
  small.map((n) => `"key${n}"`),
  small.map((n) => `("long\\0"):rep(10) .. ${n}`),
  fc.constantFrom(
    ...['true', 'false', '{}', 'make_local()', 'table.pack()', 'function() end', 'close_local()'],
    ...['coroutine.create(print)', 'coroutine.wrap(print)', 'coroutine.running()', 'load("")'],
    ...['math.abs', 'string.rep', 'ctx.marker', 'io.stdout', 'io.stderr', '("a"):gmatch("a")'],
    ...['debug.upvalueid(close_local(), 1)', 'tostring({})', 'make_local', '_G'],
  ),
);
const step = fc.oneof(
  { weight: 6, arbitrary: fc.nat().map((n) => `set(${n})`) },
  { weight: 2, arbitrary: fc.nat().map((n) => `clear(${n})`) },
  fc.constantFrom('walk()', 'walk(3)', 'collectgarbage()', '--[[edit]]', 'litter()'),
);
const programs = fc
  .tuple(
    fc.array(keyCode, { minLength: 2, maxLength: 40, size: 'max' }),
    fc.array(step, { minLength: 10, maxLength: 120, size: 'max' }),
  )
  .map(
    ([keys, steps]) => `
    local ctx = ...
    local function make_local() return {} end
    --[[edit]]
    local function close_local() local n = 0 return function() return n end end
    local keys, number = {}, {}
    local function add(key) if not number[key] then keys[#keys + 1] = key number[key] = #keys end end
    ${keys.map((key) => `add((${key})) --[[edit]]`).join('\n')}
    local t, present, log = {}, {}, {}
    local function set(n) n = n % #keys + 1 t[keys[n]], present[n] = n, true end
    local function clear(n) n = n % #keys + 1 t[keys[n]], present[n] = nil, nil end
    local function litter() for _ = 1, 3 do local _ = ("x"):rep(1000):rep(200) end end
    local function walk(clear_every)
      local left = {}
      for n = 1, #keys do left[n] = present[n] end
      for key, n in pairs(t) do
        assert(left[n] and keys[n] == key, "visited twice, or not in the table")
        left[n], log[#log + 1] = nil, n
        if clear_every and n % clear_every == 0 then clear(n - 1) litter() collectgarbage() end
      end
      assert(next(left) == nil, "not visited")
    end
    ${steps.join('\n')}
    walk()
    return table.concat(log, " ")`,
  );

test('random table programs visit each key once, in an order that harmless edits keep', async () => {
  const property = fc.asyncProperty(programs, fc.nat(), async (program, seed) => {
    const orderOf = (code) =>
      evaluate('return loadfile("program.lua")(ctx)', { files: { 'program.lua': code }, seed });
    const order = await orderOf(program);
    expect(await orderOf(editHarmlessly(program))).toBe(order);
    // The heap is then swept at other moments.
    expect(await orderOf(program.replace(':rep(1000):rep(200)', ':rep(2):rep(1)'))).toBe(order);
  });
  await fc.assert(property, { seed: 6, numRuns: 20 });
});

test('random table programs have one order in another process, edited and in another folder', async () => {
  const sample = fc.sample(programs, { seed: 7, numRuns: 30 });
  const files = Object.fromEntries(sample.map((code, index) => [`p/${index + 1}.lua`, code]));
  files['main.lua'] = `
    function setup() return {} end
    function update(state, ctx) state[ctx.tick] = loadfile("p/" .. ctx.tick .. ".lua")(ctx) end
    function result(state) return state end`;
  const edited = Object.entries(files).map(([name, code]) => [`a/b/${name}`, editHarmlessly(code)]);
  const { run, bytes } = await recordTicks(gameOf(files['main.lua'], { name: 'main', files }), 30);
  const result = run.result();
  expect(result.join(' ').split(' ').length).toBeGreaterThan(500);
  const cwd = scratch({ ...Object.fromEntries(edited), 'a.retick': bytes });
  const { json } = await retick(['verify', 'a/b/main.lua', 'a.retick', '--json'], { cwd });
  expect(json[0]).toMatchObject({ status: 'match', ticks: 30, result });
});

test('string keys look shuffled, and differently for each seed', async () => {
  const body = `local t, order = {}, {}
    for i = 10, 29 do t["unit" .. i] = i end
    for _, i in pairs(t) do order[#order + 1] = i end
    return order`;
  const orders = [];
  for (let seed = 0; seed < 12; seed++) orders.push(await evaluate(body, { seed }));
  expect(new Set(orders.map(String)).size).toBe(12);
  for (const order of orders) expect(order).not.toEqual(order.toSorted());
  expect(await evaluate(body, { seed: 3, startTime: 5e11 })).toEqual(orders[3]);
});

test('__pairs, lists and a bad key to next are as the manual says', async () => {
  const seen = await evaluate(`
    local seen = {}
    local proxy = setmetatable({}, { __pairs = function() return next, { "a", "b", "c" }, nil end })
    for key, value in pairs(proxy) do seen[#seen + 1] = key .. value end
    seen[#seen + 1] = select(2, pcall(next, { x = 1 }, {}))
    return seen`);
  expect(seen).toEqual(['1a', '2b', '3c', "invalid key to 'next'"]);
});

test.for(['{ speed = 2 }', '{}', '{ 1, 2 }', '{ [true] = 1 }'])(
  'an object %s in the state may gain a method, but not a value',
  async (fields) => {
    const source = (member) => `
    function setup() local Unit = ${fields} ${member} return { unit = Unit, x = 0 } end
    function update(state) state.x = state.x + 1 end`;
    const { bytes } = await recordTicks(gameOf(source('')), 3);
    expect((await verify(gameOf(source('function Unit.rest() end')), bytes)).status).toBe('match');
    expect((await verify(gameOf(source('Unit.rest = 1')), bytes)).status).toBe('diverged');
  },
);

test('nothing that draw, result or sync allocates, shows, measures or rolls reaches a tick', async () => {
  const game = gameOf(`
    local function new(id) return { id = id, act = function() return id end } end
    local sprites = setmetatable({}, { __mode = "k" })
    local function meddle(state)
      for unit in pairs(state.units) do sprites[unit] = { new(0), tostring(unit), tostring({}) } end
      math.randomseed(math.random(1000))
      collectgarbage() collectgarbage("stop")
      return #state.holes + #("x"):rep(1000):rep(100)
    end
    function setup()
      return { units = {}, holes = {}, weak = setmetatable({}, { __mode = "k" }), sum = 0 }
    end
    function update(state, ctx)
      ctx.sync("meddle", function() return meddle(state) end)
      local unit = new(ctx.tick)
      state.units[unit], state.weak[new(0)], state.weak[unit.act] = true, 0, ctx.tick
      for each in pairs(state.units) do state.sum = state.sum * 31 + each.id end
      for _, tick in pairs(state.weak) do state.sum = state.sum * 31 + tick end
      for _ = 1, 4 do state.holes[math.random(32)] = math.random() < 0.7 or nil end
      if ctx.tick % 7 == 0 then state.length, state.name = #state.holes, tostring(unit) end
      state.count = collectgarbage("count")
    end
    draw = meddle
    function result(state) return { meddle(state), tostring(state), math.random(1000000) } end`);
  const before = (run, tick) => (tick % 3 === 0 ? run.result() : run.draw());
  const { run, bytes } = await recordTicks(game, 200, { before, local: { a: [{}, {}] } });
  expect(await verify(game, bytes)).toMatchObject({ status: 'match', result: run.result() });
});

test('a module that draw loads first is the same to a tick as if nothing had drawn', async () => {
  const files = {
    'art.lua': 'return require("flock")',
    'flock.lua': 'local t = {} for i = 1, 20 do t[{}] = math.random(99) end return t',
  };
  const game = gameOf(
    `function setup() return {} end
    function update(state, ctx)
      for _, n in pairs(ctx.tick > 1 and require("flock") or {}) do state[#state + 1] = n end
    end
    function draw(state) assert(require("art") == require("flock")) end
    function result(state) return #state end`,
    { files },
  );
  const { bytes } = await recordTicks(game, 3, { before: (run) => run.draw() });
  expect(await verify(game, bytes)).toMatchObject({ status: 'match', result: 40 });
});

test('the length of a table with holes is the same whether or not draw has asked for it', async () => {
  const source = `
    function setup()
      local list = {}
      for i = 1, 16 do list[i] = i <= 10 or nil end
      return { list = list }
    end
    function update(state, ctx)
      if ctx.tick == 2 then state.list[8] = nil state.length = #state.list end
    end
    function draw(state) return #state.list end
    function result(state) return state.length end`;
  const { bytes } = await recordTicks(gameOf(source), 2, { before: (run) => run.draw() });
  expect(await verify(gameOf(source), bytes)).toMatchObject({ status: 'match', result: 7 });
});

test('a draw that does change the state is caught', async () => {
  const game = gameOf(`
    function setup() return { x = 0 } end
    function update() end
    function draw(state) state.x = 1 end`);
  const { bytes } = await recordTicks(game, 9, { before: (run, tick) => tick === 4 && run.draw() });
  expect(await verify(game, bytes)).toMatchObject({ status: 'diverged', tick: 4 });
});
