// `pairs` in a Lua game beside stock wasmoon, a sorted `pairs` and native Lua, then an hour's memory.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { LuaFactory } from 'wasmoon';
import { record } from '../dist/index.js';
import { luaGame } from '../dist/lua/index.js';

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const VISITS = 2_000_000 * SCALE;
const ROUNDS = 5;
const HOUR = 216_000 * SCALE;

const KEYS = {
  string: '"key" .. i',
  integer: 'i * 7',
  table: '{}',
  function: 'function() return i end',
  coroutine: 'coroutine.create(print)',
};
const SORTED_PAIRS = `
local function pairs(t)
  local keys, i = {}, 0
  for key in next, t do keys[#keys + 1] = key end
  table.sort(keys)
  return function() i = i + 1 return keys[i], t[keys[i]] end
end`;

const walking = (key, size, visits) => `
local t = {}
for i = 1, ${size} do t[${key}] = i end
function work()
  local sum = 0
  for _ = 1, ${visits} // ${size} do for _, value in pairs(t) do sum = sum + value end end
  return sum
end`;
const MIXED = `
function work()
  local sum = 0
  for _ = 1, ${VISITS / 2000} do
    local list, set = {}, {}
    for i = 1, 200 do list[#list + 1] = { x = i, name = "n" .. i } end
    for _, item in ipairs(list) do set[item] = item.x end
    for _, x in pairs(set) do sum = sum + x end
  end
  return sum
end`;

/** Processor time, which other programs disturb less. */
function leastMs(run) {
  const times = Array.from({ length: ROUNDS }, () => {
    const before = process.cpuUsage();
    run();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

function start(source) {
  return record(luaGame({ entry: 'main.lua', files: { 'main.lua': source } }), { seed: 1 });
}

async function inRetick(source) {
  const run = await start(`${source}
    function setup() return {} end
    function update(state) state.sum = work() end`);
  const ms = leastMs(() => run.step());
  run.finish();
  return { ms, sum: run.state.read().sum };
}

async function inWasmoon(source) {
  const engine = await new LuaFactory().createEngine();
  engine.doStringSync(source);
  let sum;
  const ms = leastMs(() => {
    sum = Number(engine.doStringSync('return tostring(work())'));
  });
  engine.global.close();
  return { ms, sum };
}

function nativeMs(source) {
  const input = `${source}
    local least = math.huge
    for _ = 1, ${ROUNDS} do local at = os.clock() work() least = math.min(least, os.clock() - at) end
    print(least * 1000)`;
  const { stdout } = spawnSync('lua5.4', ['-'], { input, encoding: 'utf8' });
  return stdout ? Number(stdout) : undefined;
}

async function compare(title, source, target, sortedSource) {
  const [ours, stock] = [await inRetick(source), await inWasmoon(source)];
  assert.equal(ours.sum, stock.sum);
  const times = (ms) => `${(ms / stock.ms).toFixed(2)}x`;
  const native = nativeMs(source);
  const peers = [`native lua5.4 ${native ? times(native) : 'is not installed'}`];
  if (sortedSource) peers.unshift(`sorted pairs ${times(10 * (await inWasmoon(sortedSource)).ms)}`);
  console.log(`${title}: ${times(ours.ms)} stock wasmoon's time${target}; ${peers.join('; ')}`);
}

for (const [type, key] of Object.entries(KEYS)) {
  for (const size of [10, 1000]) {
    // Objects have no order to be sorted by.
    const sortable = type === 'string' || type === 'integer';
    const sorted = sortable && SORTED_PAIRS + walking(key, size, VISITS / 10);
    const title = `pairs, ${size} ${type} keys`;
    await compare(title, walking(key, size, VISITS), ' (target: at most 1.5x)', sorted);
  }
}
await compare('making tables and strings, appending, keying by object', MIXED, '');

const run = await start(`
  function setup() return { live = {}, seen = setmetatable({}, { __mode = "k" }) } end
  function update(state, ctx)
    for i = 1, 20 do
      local spark = { name = "spark" .. ctx.tick .. "." .. i, x = math.random() }
      spark.fade = function() return spark.x end
      if i == 1 then state.live[ctx.tick % 30 + 1], state.seen[spark] = spark, true end
    end
    state.brain = coroutine.create(function() end)
  end`);
const samples = [];
for (let tick = 1; tick <= HOUR; tick++) {
  run.step();
  if (tick % (HOUR / 6) !== 0) continue;
  globalThis.gc?.();
  samples.push([run.state.vm.heap.bytes.length, process.memoryUsage().heapUsed]);
}
run.finish();
const mebibytes = (index) => samples.map((each) => (each[index] / 2 ** 20).toFixed(1)).join(', ');
console.log(
  `an hour that allocates, in MiB at each sixth (target: flat): the VM's memory ${mebibytes(0)}; ` +
    `JavaScript's heap, with the recording, ${mebibytes(1)}`,
);
