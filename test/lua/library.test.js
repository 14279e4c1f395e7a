import { expect, onTestFinished, test, vi } from 'vitest';
import { record, verify } from '../../src/index.ts';
import { luaGame } from '../../src/lua/index.ts';
import { memorySaves } from '../../src/sources/saves.ts';
import { recordTicks } from '../support/runs.js';
import { editHarmlessly, evaluate, gameOf, onStockLua } from './harness.js';

const HOUR = 3_600_000;
const [SPRING, AUTUMN] = [Date.UTC(2024, 2, 31, 1), Date.UTC(2024, 9, 27, 1)];
const BERLIN = {
  name: 'Europe/Berlin',
  offsetAt: (time) => (time >= SPRING && time < AUTUMN ? 2 * HOUR : HOUR),
};

test('math.random follows the seed, and after randomseed is Lua 5.4 to the digit', async () => {
  const roll = 'math.random(1 << 40)';
  expect(await evaluate(`return ${roll}`)).toBe(await evaluate(`return ${roll}`));
  expect(await evaluate(`return ${roll}`, { seed: 2 })).not.toBe(await evaluate(`return ${roll}`));
  const reseeded = `math.randomseed() return ${roll}`;
  expect(await evaluate(reseeded, { seed: 2 })).not.toBe(await evaluate(reseeded));
  const seeded = `math.randomseed(42) return ${roll} .. " " .. math.random()`;
  const stock = `function setup() end function result() ${seeded} end`;
  expect(await evaluate(seeded)).toBe(await onStockLua(stock, 0));
});

test('one more math.random is caught in its tick, though the state does not show it', async () => {
  const source = (tick) => `function setup() return {} end
    function update(_, ctx) if ctx.tick == ${tick} then math.random() end end`;
  const { bytes } = await recordTicks(gameOf(source(0)), 20);
  expect(await verify(gameOf(source(12)), bytes)).toMatchObject({ status: 'diverged', tick: 12 });
});

test("os.time, os.date and os.clock are the run's clock in the recorder's zone", async () => {
  const game = gameOf(
    `function setup() return {} end
    function update(state) state[#state + 1] = os.date("%F %T %z ") .. os.time() .. " " .. os.clock() end
    function result(state) return state end`,
    { ticksPerSecond: 1 },
  );
  const host = { ...memorySaves(), zone: BERLIN };
  const { bytes } = await recordTicks(game, 2, { startTime: SPRING - 2000, host });
  expect(await verify(game, bytes)).toMatchObject({
    status: 'match',
    result: [
      '2024-03-31 01:59:59 +0100 1711846799 1.0',
      '2024-03-31 03:00:00 +0200 1711846800 2.0',
    ],
  });
});

test('os.date and os.time agree with the C library', async () => {
  const seen = await evaluate(
    `local fields = { year = 2024, month = 14, day = -3, hour = 0 }
    local twice = ${AUTUMN / 1000} + 1800
    return {
      os.date("!%a %A %b %B %c %C %d %D %e %F %g %G %h %H %I %j %m %M %p %r", 1735520645),
      os.date("!%R %S %T %u %U %V %w %W %x %X %y %Y %z %% %Ey %Od", 1735520645),
      os.date("!%c", -86400 * 400), os.time(fields), fields,
      os.time(os.date("*t", twice)) - twice, os.time(os.date("*t", twice - 3600)) - twice,
      os.date("*t", twice - 3600).isdst, (pcall(os.date, "%Q")), (pcall(os.date, "%c", 1 << 60)),
    }`,
    { host: { ...memorySaves(), zone: BERLIN } },
  );
  expect(seen).toEqual([
    'Mon Monday Dec December Mon Dec 30 01:04:05 2024 20 30 12/30/24 30 2024-12-30 25 2025 Dec 01 01 365 12 04 AM 01:04:05 AM',
    '01:04 05 01:04:05 1 52 01 1 53 12/30/24 01:04:05 24 2024 +0000 % 24 30',
    'Wed Nov 27 00:00:00 1968',
    1738018800,
    { year: 2025, month: 1, day: 28, hour: 0, min: 0, sec: 0, wday: 3, yday: 28, isdst: false },
    ...[0, -3600, true, false, false],
  ]);
});

test('a time budget ends at the same place, and so do table.sort ties and tostring', async () => {
  const body = `
    local steps_local, start = 0, os.clock()
    while os.clock() - start < 0.002 do steps_local = steps_local + 1 end
    --[[edit]]
    local items = {}
    for i = 1, 3000 do items[i] = { rank = (i == 1 or i == 1500) and -1 or i % 5, id = i } end
    table.sort(items, function(a, b) return a.rank < b.rank end)
    local sum, names = 0, {}
    for _, item in ipairs(items) do sum = sum * 31 + item.id end
    for i, each in ipairs { {}, function() end, function() end, coroutine.create(print), math.abs } do
      names[i] = tostring(each)
      assert(names[i] == ("%s: %p"):format(type(each), each))
    end
    return { steps_local, sum, names }`;
  const first = await evaluate(body);
  expect(first[0]).toBeGreaterThan(2000);
  expect(new Set(first[2]).size).toBe(5);
  expect(await evaluate(editHarmlessly(body))).toEqual(first);
});

test.for([
  ['io.open("save")', 'ctx.files.read'],
  ['io.lines("save")', 'ctx.files.read'],
  ['io.read()', 'ctx.inputs'],
  ['io.write("x")', 'ctx.files.write'],
  ['io.stderr:write("x")', 'ctx.files.write'],
  ['io.popen("ls")', 'ctx.task'],
  ['os.execute("ls")', 'ctx.task'],
  ['os.exit(1)', 'ctx.marker'],
  ['os.getenv("HOME")', 'ctx.params'],
  ['os.remove("save")', 'ctx.files'],
  ['package.loadlib("a", "b")', 'ctx.params'],
])('%s fails at its line, and names %s', async ([call, member]) => {
  const error = await evaluate(`\nreturn (${call})`).catch((thrown) => thrown);
  expect(error.message).toContain(member);
  expect(error.place).toEqual({ file: 'main.lua', line: 2 });
});

test('require, dofile and package.path work within the files, however they were saved', async () => {
  const files = {
    'lib/a.lua': '\ufeffloads = (loads or 0) + 1\r\nreturn { [[x\r\ny]], ... }',
    '.\\lib\\b\\init.lua': '#!/usr/bin/lua\nreturn debug.getinfo(1).currentline',
    'vendor/c.lua': Uint8Array.from(Buffer.from('return #"\xe9"', 'latin1')),
  };
  const body = `package.path = package.path .. ";./vendor/?.lua"
    return { require("lib.a"), require("lib.a") and loads, require("lib/b"), require("c"),
      dofile("lib/../vendor/c.lua"), select(2, pcall(require, "gone")):match("[^\\n]*") }`;
  expect(await evaluate(body, { files })).toEqual([
    ['x\ny', 'lib.a', 'lib/a.lua'],
    ...[1, 2, 1, 1, "module 'gone' not found:"],
  ]);
});

const LONG_NAME = `${'deep/'.repeat(15)}unit.lua`;
test.for([
  ['a fault', 'local t\nreturn t.x', 'attempt to index a nil value'],
  ['a table', '\nerror({ message = "no gold" })', 'no gold'],
  ['a message with no position', '\nerror("no gold", 0)', 'no gold'],
  ['a coroutine', 'coroutine.wrap(function()\nerror("no gold") end\n)()', 'no gold'],
  ['a misuse of ctx', 'local ctx = ...\nctx.random.int(0)', 'takes a whole number'],
  ['two bounds', 'local ctx = ...\nctx.random.int(1, 6)', 'use math.random(low, high)'],
  ['a missing module', '\nrequire("gone")', "module 'gone' not found"],
  ['endless recursion', 'local function f()\nreturn 1 + f() end f()', 'stack overflow'],
])('an error from %s has its file and line', async ([, code, message]) => {
  const files = { [LONG_NAME]: code };
  const error = await evaluate(`loadfile("${LONG_NAME}")(ctx)`, { files }).catch((each) => each);
  expect(error.message).toContain(message);
  expect(error.place).toEqual({ file: LONG_NAME, line: 2 });
});

test.for([
  ...['.random:int(6)', '.random:pick({ 1 })', '.random:shuffle({ 1 })', '.random:stream("a")'],
  ...['.storage:get("a")', '.clock:now()', ':sync("a", print)', ':task("a", print)'],
])('ctx%s is refused for its colon', (call) =>
  expect(evaluate(`ctx${call}`)).rejects.toThrow('with a dot, not a colon'),
);

test('a game that cannot start says why', async () => {
  expect(() => luaGame({ entry: 'a.lua', files: { 'b.lua': '' } })).toThrow('not among the files');
  expect(() => luaGame({ entry: 'a.lua', files: { 'a.lua': 1 } })).toThrow('a string or a Uint8');
  expect(() => luaGame()).toThrow('needs `entry` and `files`');
  const hidden = gameOf('function setup() end local function update() end');
  await expect(record(hidden)).rejects.toThrow('update is missing');
  await expect(record(gameOf('\nx = = 1'))).rejects.toThrow('main.lua:2: unexpected symbol');
  await expect(record(gameOf(Buffer.from('\ufeffx = 1', 'utf16le')))).rejects.toThrow('UTF-16');
});

test('a NaN prints the same whatever sign the processor gave it', async () => {
  const body = 'local nan = 0 / 0 return nan .. " " .. -nan .. (" %.1f %.1f"):format(-nan, -1.25)';
  expect(await evaluate(body)).toBe('nan nan nan -1.2');
});

test('print goes to the console as text', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  await evaluate('print("100%s", 2.0, nil) warn("off") warn("@on") warn("a", "b")');
  expect(log.mock.calls.map((call) => call[1])).toEqual(['100%s\t2.0\tnil', 'Lua warning: ab']);
});
