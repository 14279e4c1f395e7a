import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readHeader } from '../../src/index.ts';
import { luaFilesOf, luaSettingsIn } from '../../src/node/build/lua-folder.ts';
import { retick, scratch } from '../support/cli.js';

const MAIN = `local rules = require("lib.rules")
function setup() return { units = { { hp = 9 }, { hp = 9 } } } end
function update(state, ctx) rules.hit(state.units[2], ctx.tick) end
function result(state) return { hp = state.units[2].hp, bytes = #rules.name } end
`;
const RULES = `local rules = { name = "caf\xe9" }
function rules.hit(unit, tick)
  if tick == 7 then unit.hp = unit.hp - 2 end
end
return rules
`;
const latin1 = (text) => Buffer.from(text, 'latin1');
const RECORD = ['record', 'main.lua', '--ticks', 10, '-o', 'a.retick', '--json'];

test('a folder is read byte for byte, with its settings and without its neighbours', async () => {
  const cwd = scratch({
    'main.lua': `\ufeff${MAIN.replaceAll('\n', '\r\n')}`,
    'lib/rules.lua': latin1(RULES),
    'other.lua': 'not Lua at all',
    'retick.json': '\ufeff{ "name": "a \\" name", "ticksPerSecond": 20 }',
  });
  expect((await retick(RECORD, { cwd })).json[0].result).toEqual({ hp: 7, bytes: 4 });
  const header = readHeader(readFileSync(join(cwd, 'a.retick')));
  expect([header.name, header.ticksPerSecond]).toEqual(['a " name', 20]);
  expect(Object.keys(header.files)).toEqual(['lib/rules.lua', 'main.lua', 'retick.json']);
});

test.for([
  ['require "a" require(\'b\') dofile("c/d.lua")', ['a.lua', 'b/init.lua', 'c/d.lua']],
  ['-- require(name)\n--[==[ require "a" ]] ]==] x = "-- required" require("c.d")', ['c/d.lua']],
  ['require("A") require("gone") dofile("../main.lua") package.loaded.x = 1', []],
  ['x = "\\"" .. "\\\\" require "a" -- \\\nrequire "b"', ['a.lua', 'b/init.lua']],
  ['load("return require \\"a\\"")', 'all'],
  ['require("c." .. name)', 'all'],
  ['pcall(require, "a")', 'all'],
  ['package.path = "c/?.lua" require("d")', 'all'],
  ['load("return require \'a\'")', 'all'],
])('%j needs the files %j', ([code, expected]) => {
  const all = ['a.lua', 'b/init.lua', 'c/d.lua', 'unused.lua'];
  const others = [...all, 'node_modules/x.lua', '.git/x.lua', 'notes.txt'];
  const root = scratch({
    'main.lua': code,
    ...Object.fromEntries(others.map((name) => [name, ''])),
  });
  symlinkSync(root, join(root, 'c/loop'));
  symlinkSync('nowhere', join(root, 'dangling.lua'));
  expect(luaFilesOf(root, 'main.lua')).toEqual([
    'main.lua',
    ...(expected === 'all' ? all : expected),
  ]);
});

test('a string of millions of escapes is passed over', () => {
  const root = scratch({ 'main.lua': `x = "${'a\\n'.repeat(3e6)}" require "a"`, 'a.lua': '' });
  expect(luaFilesOf(root, 'main.lua')).toEqual(['main.lua', 'a.lua']);
});

test('errors name the Lua file and line, or the setting', async () => {
  const cwd = scratch({
    'main.lua': MAIN,
    'lib/rules.lua': RULES.replace('unit.hp - 2', 'unit.armour.x'),
    'broken/main.lua': '\nfunction (',
    'settings/Retick.JSON': '{ "fps": 30 }',
  });
  const crash = await retick(RECORD, { cwd });
  expect(crash.code).toBe(1);
  expect(crash.stderr).toMatch(/tick 7.*field 'armour'.*at lib\/rules\.lua:3/s);
  const [verdict] = (await retick(['verify', 'main.lua', 'a.retick', '--json'], { cwd })).json;
  expect(verdict).toMatchObject({ status: 'crashed', at: { file: 'lib/rules.lua', line: 3 } });
  const { code, stderr } = await retick(['record', 'broken/main.lua', '--ticks', 1], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining('broken/main.lua:2')]);
  expect(() => luaSettingsIn(join(cwd, 'settings'))).toThrow('has "fps"');
});

test('diagnose gives the tick, and the field as a Lua path', async () => {
  const cwd = scratch({ 'main.lua': MAIN, 'lib/rules.lua': RULES });
  await retick([...RECORD, '--evidence'], { cwd });
  const edited = scratch({ 'main.lua': MAIN, 'lib/rules.lua': RULES.replace('- 2', '- 3') });
  const args = ['diagnose', join(edited, 'main.lua'), 'a.retick', '--json'];
  for (const more of [[], ['--against', 'main.lua']]) {
    const { code, json } = await retick([...args, ...more], { cwd });
    expect([code, json[0].tick]).toEqual([1, 7]);
    expect(json[0].differences).toMatchObject([{ path: 'units[2].hp', expected: 7, actual: 6 }]);
  }
});

test('check passes a sound game, and names the field that a draw changes', async () => {
  const meddling = `${MAIN}function draw(state) state.units[1].hp = 0 end`;
  const cwd = scratch({ 'main.lua': MAIN, 'bad.lua': meddling, 'lib/rules.lua': RULES });
  expect((await retick(['check', 'main.lua', '--ticks', 20], { cwd })).code).toBe(0);
  const { code, stdout } = await retick(['check', 'bad.lua', '--ticks', 20], { cwd });
  expect([code, stdout]).toEqual([1, expect.stringContaining('units[1].hp')]);
});
