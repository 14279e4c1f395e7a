import { expect, onTestFinished, test, vi } from 'vitest';
import { play, record, verify } from '../../src/index.ts';
import { diffStates } from '../../src/state/diff.ts';
import { recordTicks } from '../support/runs.js';
import { editHarmlessly, gameOf } from './harness.js';

async function runWith(state) {
  const game = gameOf(`function setup() ${state} end function update() end`);
  return (await recordTicks(game, 0)).run;
}

test('the hash tells apart all that Lua can', async () => {
  const values = [
    ...['1', '1.0', '"1"', '"1.0"', '\'"1.0"\'', '0.0', '-0.0', '0/0', 'nil', 'false', '""', '{}'],
    ...[
      '1 << 53',
      '2^53',
      '(1 << 53) + 1',
      '"a\\0b"',
      '"a\\0c"',
      '"\\255"',
      '"\\254"',
      '"\\u{ff}"',
    ],
    ...[
      '{ print }',
      '{ "<function>" }',
      'coroutine.create(print)',
      '{ 1 }',
      '{ ["1"] = 1 }',
      '{ [0] = 1 }',
    ],
    ...['{ nil, 1 }', '{ [-1] = 1 }', '{ [true] = 1 }', '{ [{ 1 }] = 1 }', '{ [{ 2 }] = 1 }'],
    ...['{ [print] = 1 }', '{ [print] = 1, [next] = 1 }', '{ shared, shared }'],
    ...['{ {}, {} }', '{ __proto__ = 1 }', 'finished'],
  ];
  const prelude =
    'local shared, finished = {}, coroutine.create(type) coroutine.resume(finished, 1)';
  const hashes = new Map();
  for (const value of values) {
    hashes.set((await runWith(`${prelude} return { v = ${value} }`)).hash(), value);
  }
  expect([...hashes.values()]).toEqual(values);
});

test('a setup that returns no table is warned of, once, since no check would see the game', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  await runWith('return {}');
  expect(warn).not.toHaveBeenCalled();
  await runWith('score = 0');
  expect((await runWith('return 1')).hash()).not.toBe((await runWith('return 2')).hash());
  expect(warn.mock.calls).toEqual([[expect.stringContaining('returned no table')]]);
});

test('a game that lives in globals may return them as its state', async () => {
  const source = (step) => `function setup() score = 0 return _G end
    function update(_, ctx) score = score + (ctx.tick == 4 and ${step} or 1) end`;
  const { bytes } = await recordTicks(gameOf(source(1)), 5);
  expect((await verify(gameOf(editHarmlessly(source(1))), bytes)).status).toBe('match');
  expect(await verify(gameOf(source(2)), bytes)).toMatchObject({ status: 'diverged', tick: 4 });
});

test('the hash is of values, however the tables were built', async () => {
  const grown = `local t = {} for i = 300, 1, -1 do t[i], t["k" .. i] = i, i end
    for i = 3, 300 do t[i], t["k" .. i] = nil, nil end return { t, -(0/0) }`;
  const literal = 'return { { 1, 2, k2 = 2, k1 = 1 }, 0/0 }';
  expect((await runWith(grown)).hash()).toBe((await runWith(literal)).hash());
});

test('a hash kept up from tick to tick equals one made afresh', async () => {
  const game = gameOf(`
    function setup() return { {}, {}, {} } end
    function update(state, ctx)
      for _ = 1, 6 do
        local any = { 1, 2, 30, 1.5, "a", "s" .. ctx.tick, {}, state[1], true }
        local t = state[math.random(3)]
        if math.random(2) == 1 then t[any[math.random(9)]] = any[math.random(9)]
        elseif next(t) then t[next(t)] = nil end
      end
      if ctx.tick % 9 == 0 then state[math.random(3)] = {} collectgarbage() end
    end`);
  const [hashes, fresh] = [[], []];
  await recordTicks(game, 150, { before: (run) => hashes.push(run.hash()) });
  const before = (run) => {
    run.state.describer = undefined;
    fresh.push(run.hash());
  };
  await recordTicks(game, 150, { before, checkEvery: 0 });
  expect(fresh).toEqual(hashes);
});

test.for([
  ['{ units = { { hp = 1 }, { hp = N } } }', 'units[2].hp'],
  ['{ { N } }', '[1][1]'],
  ['{ list = { 1, N == 2 and 5 or nil } }', 'list[2]'],
  ['{ list = { N == 2 and 5 or nil } }', 'list[1]'],
  ['{ grid = { [-3] = { ["end"] = { ["a b"] = N } } } }', 'grid[-3]["end"]["a b"]'],
  ['{ t = { [true] = { ["7"] = N, [7] = 0 } } }', 't[true]["7"]'],
  ['{ owner = { [{ id = 7 }] = N, [{ id = 8 }] = 0 } }', 'owner[{id = 7}]'],
  ['{ set = { [{ hp = N }] = true } }', 'set[key #1].hp'],
  ['{ timers = { [print] = N } }', 'timers[function #1]'],
  ['{ N == 2 and math.random() and nil or nil }', '[math.random]'],
])('a difference in %s is at %s', async ([state, path]) => {
  const [one, two] = await Promise.all(
    [1, 2].map((n) => runWith(`local N = ${n} return ${state}`)),
  );
  const { differences } = diffStates(one.state, two.state, one.game.types);
  expect(differences.map((each) => each.path)).toEqual([path]);
});

const GROWING = `
  local hoard, seen = {}, setmetatable({}, { __mode = "k" })
  function setup()
    local state = { sum = 0, units = {} }
    state.clock = coroutine.wrap(function()
      local count = 0
      while true do pcall(function() count = count + 1 coroutine.yield(count) end) end
    end)
    return state
  end
  function update(state, ctx)
    if ctx.tick % 100 == 0 then hoard[#hoard + 1] = ("x"):rep(1000):rep(400) .. ctx.tick end
    local unit = { id = state.clock() + #hoard }
    state.units[unit], seen[{}] = tostring(unit), true
    for each in pairs(state.units) do
      state.sum = state.sum * 31 + each.id
      if math.random(10) == 1 then state.units[each] = nil end
    end
    for _ in pairs(seen) do state.sum = state.sum + 1 end
  end`;

test('seeking restores suspended coroutines, upvalues and grown memory from snapshots', async () => {
  const game = gameOf(GROWING);
  const hashes = [];
  const { bytes } = await recordTicks(game, 1500, { before: (run) => hashes.push(run.hash()) });
  let setups = 0;
  const setup = (...args) => ++setups && game.setup(...args);
  const replay = await play({ ...game, setup }, bytes);
  for (const tick of [1499, 650, 1300, 3, 1250, 610]) {
    await replay.seek(tick);
    expect([replay.tick, replay.hash()]).toEqual([tick, hashes[tick]]);
  }
  await replay.seek(1500);
  expect(replay.verdict.status).toBe('match');
  // A snapshot that went wrong would have been made good by playing from the start.
  expect(setups).toBe(1);
});

test('looking at a state changes no byte of the VM', async () => {
  const { run } = await recordTicks(gameOf(GROWING), 90);
  const memory = () => Buffer.from(run.state.vm.heap.bytes);
  const before = memory();
  expect(diffStates(run.state, run.state, run.game.types).total).toBe(0);
  expect(run.state.read().sum).not.toBe(0);
  run.hash();
  expect(memory().equals(before)).toBe(true);
});

test('many runs of one game are alive at once, and share nothing', async () => {
  const game = gameOf(GROWING);
  const runs = [];
  for (let i = 0; i < 40; i++) runs.push(await record(game, { seed: i % 20 }));
  for (let tick = 0; tick < 5; tick++) for (const run of runs) run.step();
  const hashes = runs.map((run) => run.hash());
  for (const run of runs) run.finish();
  expect(hashes.slice(20)).toEqual(hashes.slice(0, 20));
  expect(new Set(hashes).size).toBe(20);
});

test('a portable snapshot is refused, with the reason and a way to join late', async () => {
  const run = await runWith('return { score = 1 }');
  expect(() => run.snapshot()).toThrow(/memory of its VM.*replay run\.bytes\(\)/);
  await expect(record(run.game, { keepMinutes: 1 })).rejects.toThrow('no portable snapshots');
});
