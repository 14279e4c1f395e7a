import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { play, record, verify } from '../../src/index.ts';
import { memorySaves } from '../../src/sources/saves.ts';
import { recordTicks } from '../support/runs.js';
import { evaluate, gameOf } from './harness.js';

const AWKWARD = `{ math.maxinteger, math.mininteger, (1 << 53) + 1, 2, 2.0, -0.0, 2^60, 1 / 0, "a\\0b",
  "\\255\\0", "\\u{feff}é", { [true] = 1, [1.5] = 2, ["1"] = 3, [1] = 4, [{ 5 }] = 6 }, {},
  { ["lua.float"] = 1 }, { __proto__ = 1 }, { nil, 2 } }`;
const SHOW = `local function show(value)
  if type(value) ~= "table" then return ("%q"):format(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = show(key) .. "=" .. show(item) end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end`;

test('values come back from storage, sync, tasks and files as they went in', async () => {
  const game = gameOf(`${SHOW}
    local sent = ${AWKWARD}
    function setup(ctx)
      ctx.storage.set("key", sent)
      ctx.files.write("file", "\\u{feff}\\0\\255")
      assert(ctx.files.read("file") == "\\u{feff}\\0\\255" and ctx.files.read("none") == nil)
      ctx.task("task", function() return sent end)
      return { ctx.storage.get("key"), ctx.sync("sync", function() return sent end) }
    end
    function update(state, ctx)
      for _, input in ipairs(ctx.inputs) do state[3] = input.value end
    end
    function result(state)
      return { show(state[1]) == show(sent), show(state[2]) == show(sent), show(state[3]) == show(sent) }
    end`);
  const { run, bytes } = await recordTicks(game, 2, { before: () => nextTurn() });
  expect(run.result()).toEqual([true, true, true]);
  expect(await verify(game, bytes)).toMatchObject({ status: 'match', result: run.result() });
});

test('a result is plain JavaScript, with every digit and byte', async () => {
  expect(await evaluate(`return ${AWKWARD}`)).toEqual([
    ...[2n ** 63n - 1n, -(2n ** 63n), 2n ** 53n + 1n, 2, 2, -0, 2 ** 60, Infinity, 'a\0b'],
    Uint8Array.of(255, 0),
    '\ufeffé',
    new Map([
      [1, 4],
      [1.5, 2],
      ['1', 3],
      [true, 1],
      [[5], 6],
    ]),
    {},
    new Map([['lua.float', 1]]),
    JSON.parse('{"__proto__": 1}'),
    new Map([[2, 2]]),
  ]);
  const ring = await evaluate('local t = { f = print } t.next = t return t');
  expect(ring.next).toBe(ring);
  expect(ring.f).toBe('<function>');
  const chain = await evaluate('local t for i = 1, 50000 do t = { i, t } end return t');
  expect(chain[1][1][0]).toBe(49_998);
});

test('inputs and params arrive as plain tables', async () => {
  const game = gameOf(`${SHOW}
    function setup(ctx) return { params = show(ctx.params), me = ctx["local"].me == ctx.local_.me } end
    function update(state, ctx)
      assert(getmetatable(ctx.inputs) == nil and getmetatable(ctx) == nil and #ctx.inputs == 2)
      state.inputs = show(ctx.inputs)
    end`);
  const run = await record(game, { params: { list: ['a', 'b'], none: null } });
  run.input({ type: 'keydown', code: 'KeyA', key: 'a' });
  const data = [2n ** 63n - 1n, 3, 0.5, 'a\0', Uint8Array.of(65), new Map([[[], 1]]), new Set([9])];
  run.input({ type: 'command', data });
  run.step();
  expect(run.state.read()).toEqual({
    me: true,
    params: '{"list"={1="a",2="b"}}',
    inputs:
      '{1={"code"="KeyA","key"="a","type"="keydown"},2={"data"={1=9223372036854775807,2=3,' +
      '3=0x1p-1,4="a\\0",5="A",6={{}=1},7={9=true}},"type"="command"}}',
  });
  run.input({ type: 'command', data: 2n ** 63n });
  expect(() => run.step()).toThrow('does not fit in a Lua integer');
});

test('ctx gives a Lua game what it gives a JavaScript one', async () => {
  const sounds = { ping: { durationMs: 100 } };
  const setup = ({ random, clock, audio, storage, files }) => {
    storage.set('a', 'x');
    const voice = audio.play('ping', { pitch: 2 });
    const playing = audio.isPlaying(voice);
    audio.stop();
    return [
      ...[random.next(), random.int(6), random.float(), random.pick(['a', 'b', 'c'])],
      ...[random.shuffle([1, 2, 3, 4, 5]), random.stream('x').stream('y').next(), clock.now()],
      ...[clock.local(), playing, audio.isPlaying('ping'), storage.keys(), files.exists('f')],
    ];
  };
  const options = { seed: 9, startTime: 1.7e12 };
  const { run } = await recordTicks({ sounds, setup, update() {} }, 0, options);
  const body = `local random, clock, audio = ctx.random, ctx.clock, ctx.audio
    ctx.storage.set("a", "x") ctx.storage.set("b", 1) ctx.storage.remove("b")
    local voice = audio.play("ping", { pitch = 2 })
    local playing = audio.isPlaying(voice)
    audio.stop()
    return { random.next(), random.int(6), random.float(), random.pick({ "a", "b", "c" }),
      random.shuffle({ 1, 2, 3, 4, 5 }), random.stream("x").stream("y").next(), clock.now(),
      clock["local"](), playing, audio.isPlaying("ping"), ctx.storage.keys(), ctx.files.exists("f") }`;
  expect(await evaluate(body, { ...options, sounds })).toEqual(run.state);
});

test('failures of the outside replay, and asserts and markers work', async () => {
  const source = `
    function setup(ctx)
      ctx.task("load", function() error("offline", 0) end)
      return {
        select(2, pcall(ctx.storage.set, "a", 1)):match("full"),
        select(2, pcall(ctx.sync, "ask", function() error("busy", 0) end)):match("busy"),
        select(2, pcall(ctx.storage.set, "a", { print })):match("holds a function"),
      }
    end
    function update(state, ctx)
      state[4] = ctx.inputs[1].error
      ctx.marker("loaded") ctx.assert("gold", 1)
    end
    function result(state) return state end`;
  const host = memorySaves();
  host.storage.set = () => {
    throw new Error('full');
  };
  const { bytes } = await recordTicks(gameOf(source), 1, { host, before: () => nextTurn() });
  const result = ['full', 'busy', 'holds a function', 'offline'];
  expect(await verify(gameOf(source), bytes)).toMatchObject({ status: 'match', result });
  expect((await play(gameOf(source), bytes)).markers).toEqual([{ name: 'loaded', tick: 1 }]);
  const faulty = gameOf(source.replace('"gold", 1', '"gold", 1.0'));
  expect(await verify(faulty, bytes)).toMatchObject({ status: 'diverged', tick: 1 });
});

test('draw reaches the canvas, with a dot or a colon, and may not use ctx', async () => {
  const game = gameOf(`
    local kept, context
    function setup(ctx) return { ctx = ctx } end
    function update() end
    function draw(state, view)
      context = context or view.context
      if view.alpha == 1 then state.ctx.random.next() elseif kept then kept:addColorStop(1) end
      kept = context:createLinearGradient(0, 1.5)
      context.fillStyle = kept
      context.fillText("é", view.canvas.width - context:measureText("a").width, { 1, 2 }, {}, view.local_.me)
    end`);
  const calls = [];
  const gradient = {};
  const context = {
    createLinearGradient: (...args) => calls.push(args) && gradient,
    measureText: () => ({ width: 7 }),
    fillText: (...args) => calls.push(args),
  };
  const canvas = { width: 100, getContext: () => context };
  const run = await record(game, { local: { me: 'red' } });
  run.draw(canvas);
  expect(calls).toEqual([
    [0, 1.5],
    ['é', 93, [1, 2], [], 'red'],
  ]);
  expect(context.fillStyle).toBe(gradient);
  expect(() => run.draw(canvas)).toThrow('lasts for one draw()');
  expect(() => run.draw(canvas, 1)).toThrow('ctx.random was used outside');
  run.step();
  expect((await verify(game, run.finish())).status).toBe('match');
});
