import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rerun, verify } from '../../src/index.ts';
import { memorySaves } from '../../src/sources/saves.ts';
import { ROOT, retick, scratch } from '../support/cli.js';
import { recordTicks } from '../support/runs.js';

/** `more` runs first in each tick, as an edit would. */
const shop = ({ price = 3, more = () => {}, result = ({ gold }) => ({ gold }) } = {}) => ({
  setup: (ctx) => ({ gold: ctx.storage.get('gold') ?? 0, bag: { potions: 9 } }),
  update(state, ctx) {
    more(state, ctx);
    if (ctx.tick === 2) ctx.task('prices', async () => 40);
    for (const { code, type, value, label } of ctx.inputs) {
      if (type === 'task' && label === 'prices') state.gold += value;
      if (code === 'KeyB')
        state.gold += ctx.random.int(1000) * 100 - price + ctx.sync('luck', Math.random);
      if (code === 'KeyS') state.bag = null;
      if (code === 'KeyD') state.bag.potions--;
    }
    ctx.storage.set('gold', state.gold);
    if (ctx.tick % 5 === 0) ctx.assert('saved', ctx.storage.get('gold'));
  },
  result,
});

async function played(keys, game = shop()) {
  const host = memorySaves();

  await recordTicks({ setup: (ctx) => [ctx.storage.set('gold', 20)], update() {} }, 0, { host });
  let last;
  const before = async (run, tick) => {
    last = run;
    await new Promise(setImmediate);
    if (keys[tick]) run.input({ type: 'keydown', code: keys[tick], key: '' });
  };
  await recordTicks(game, 12, { host, before }).catch(() => {});
  return { bytes: last.finish(), result: last.result() };
}

test.each([
  ['no edit', {}, []],
  [
    'a new state field',
    { more: (state) => (state.muted = false), result: ({ gold, muted }) => ({ muted, gold }) },
    [],
  ],
  [
    'a new storage key',
    { more: (_, ctx) => ctx.storage.get('muted') },
    [/storage.get "muted".*no such key/],
  ],
  ['a new file', { more: (_, ctx) => ctx.files.read('map') }, [/files.read "map".*no such file/]],
  ['a new sync', { more: (_, ctx) => ctx.sync('fps', () => null.boom) }, [/sync "fps"/]],
  [
    'a new task',
    { more: (_, ctx) => ctx.tick === 1 && ctx.task('ads', () => null.boom) },
    [/task "ads".*a failure/],
  ],
  [
    'a new assert and marker',
    { more: (_, ctx) => [ctx.assert('tick', ctx.tick), ctx.marker('m')] },
    [],
  ],
  ['a new look at the calendar', { more: (_, ctx) => ctx.clock.local() }, []],
])('passes after %s, and gives a file that verifies', async (_, edit, notes) => {
  const { bytes, result } = await played({ 4: 'KeyB', 8: 'KeyB' });
  expect(result.gold).toBeGreaterThan(100);
  const outcome = await rerun(shop(edit), bytes);
  expect(outcome).toMatchObject({
    status: 'passed',
    ticks: 12,
    result,
    changes: [],
    notes: notes.map((each) => expect.stringMatching(each)),
  });
  expect(await verify(shop(edit), outcome.bytes)).toMatchObject({ status: 'match', result });
  expect((await rerun(shop({ ...edit, price: 4 }), bytes)).status).toBe('changed');
});

test('a changed rule gives each change with both values', async () => {
  const { bytes, result } = await played({ 8: 'KeyB' });
  const values = { expected: result.gold, actual: expect.closeTo(result.gold - 1) };
  expect(await rerun(shop({ price: 4 }), bytes)).toMatchObject({
    status: 'changed',
    changes: [
      { path: 'assert:saved', tick: 10, ...values },
      { path: 'result.gold', tick: 12, ...values },
    ],
    notes: [],
  });
  const drawing = await rerun(shop({ more: (_, ctx) => ctx.random.next() }), bytes);
  expect(drawing).toMatchObject({
    status: 'changed',
    notes: [expect.stringMatching(/drew 13 random numbers, and 1 when/)],
  });
});

test('a crash is one until it is fixed, and what came before it is still compared', async () => {
  const { bytes } = await played({ 3: 'KeyB', 6: 'KeyS', 7: 'KeyD' });
  const again = await rerun(shop(), bytes);
  expect(again).toMatchObject({
    status: 'crashed',
    tick: 7,
    message: expect.stringContaining('potions'),
  });
  expect((await verify(shop(), again.bytes)).status).toBe('crashed');
  const more = (state) => (state.bag ??= { potions: 0 });
  expect(await rerun(shop({ more }), bytes)).toMatchObject({
    status: 'passed',
    fixed: true,
    ticks: 7,
  });
  expect((await rerun(shop({ more, price: 4 }), bytes)).status).toBe('changed');
});

test('says when there is nothing to compare, and gives an outcome for any file', async () => {
  const bare = { setup: () => ({}), update() {} };
  const { bytes } = await recordTicks(bare, 3);
  expect((await rerun(bare, bytes)).notes).toEqual([
    expect.stringContaining('only a crash could fail it'),
  ]);
  expect(await rerun({ ...bare, name: 'other' }, bytes)).toMatchObject({
    status: 'error',
    message: expect.stringContaining('other'),
  });
  expect((await rerun(bare, Uint8Array.of(1))).status).toBe('error');
});

const LUA = `function setup(ctx) return { x = 0 } end
function update(state, ctx)
  for _, input in ipairs(ctx.inputs) do state.x = state.x + 2 end
end
function result(state) return state.x end`;

test('the command reports, accepts and writes, here for a Lua game', async () => {
  const cwd = scratch({
    'main.lua': LUA,
    'next/main.lua': LUA.replace('+ 2', '+ 3'),
    'broken/main.lua': LUA.replace('+ 2', '+ nil'),
    'moves.jsonl': '{"tick":2,"type":"keydown","code":"KeyA","key":"a"}',
  });
  const run = (...args) => retick(args, { cwd });
  const stored = () => readFileSync(join(cwd, 'tests/a.retick'));
  await run('record', 'main.lua', '--script', 'moves.jsonl', '-o', 'tests/a.retick');
  const original = stored();
  expect(await run('rerun', 'main.lua', 'tests')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^passed .*result 2/),
  });
  const changed = await run(
    'rerun',
    'next/main.lua',
    'tests',
    '--junit',
    'r.xml',
    '-o',
    'b.retick',
  );
  expect(changed).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('result was 2, and is 3'),
  });
  expect(readFileSync(join(cwd, 'r.xml'), 'utf8')).toMatch(/failures="1".*type="changed"/s);
  expect((await run('verify', 'next/main.lua', 'b.retick', '--strict')).code).toBe(0);
  expect((await run('rerun', 'main.lua', 'tests', '-o', 'tests/a.retick', '--force')).code).toBe(2);

  const crashed = await run('rerun', 'broken/main.lua', 'tests', '--update', '--json');
  expect([crashed.code, crashed.json]).toMatchObject([
    1,
    [{ status: 'crashed', tick: 2, at: { line: 3 } }],
  ]);
  expect(stored()).toEqual(original);
  expect((await run('rerun', 'next/main.lua', 'tests', '--update')).code).toBe(0);
  expect((await run('rerun', 'next/main.lua', 'tests', '--json')).json).toMatchObject([
    { status: 'passed', result: 3 },
  ]);

  const library = await import(join(ROOT, 'dist/node/library.js'));
  expect((await library.rerun(join(cwd, 'main.lua'), stored())).status).toBe('changed');
});
