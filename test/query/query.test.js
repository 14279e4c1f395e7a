import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openGame } from '../../src/node/games/open-game.ts';
import { gameOf } from '../diagnose/support.js';
import { retick } from '../support/cli.js';
import { answersOf, LUA_SHOP, SHOP } from './support.js';

const SMALL_SHOP = SHOP.replace('5000', '0')
  .replace('state.crowd[4321].hp = 0', '{}')
  .replace(/console\.warn/, 'void ');

async function recorded(source, entry) {
  const game = gameOf(source, entry);
  const file = await game.record(40);
  const ask = async (kind, expression, more) =>
    answersOf(await openGame(game.path), file, { kind, expression, ...more });
  return { game, file, ask };
}

describe.each([
  ['game.ts', SMALL_SHOP, '(state.gold = 5)'],
  [
    'game.lua',
    LUA_SHOP.replace('print(', 'select(1, '),
    '(function() state.gold = 5 return 5 end)()',
  ],
])('%s', (entry, source, writing) => {
  test('a value at a tick, and each change with the line that wrote it', async () => {
    const { game, ask } = await recorded(source, entry);
    expect(await ask('at', 'state.gold', { to: 29 })).toMatchObject([{ tick: 29, value: 60 }]);
    const { file, line } = game.at('pay');
    expect(await ask('changes', 'state.gold')).toMatchObject([
      { tick: 0, value: 90 },
      { tick: 10, value: 60, writtenAt: { file, line } },
      { tick: 30, value: 0, writtenAt: { file, line } },
    ]);
    expect(await ask('changes', 'state.gold', { from: 15, to: 29 })).toMatchObject([
      { tick: 15, value: 60 },
    ]);
  });

  test("a line's variables, each time that it runs", async () => {
    const { game, ask } = await recorded(source, entry);
    const line = { file: entry, line: game.at('pay').line };
    expect(await ask('line', 'price + PRICE', { line })).toMatchObject([
      { tick: 10, value: 60 },
      { tick: 30, value: 90 },
    ]);
  });

  test('an expression that writes leaves the replay as it is', async () => {
    const { game, file } = await recorded(source, entry);
    const { code, json } = await retick([
      'query',
      game.path,
      file,
      `state.gold + ${writing}`,
      '--changes',
      '--json',
    ]);
    expect([code, json.map(({ value }) => value)]).toEqual([0, [95, 65, 5]]);
  });

  test('what cannot be answered is refused in words', async () => {
    const { ask } = await recorded(`${source}\n\n`, entry);
    await expect(ask('at', 'state.gold +')).rejects.toThrow(/is not a \w+ expression/);
    await expect(ask('changes', 'state.purse.gold')).rejects.toThrow('cannot be evaluated');
    await expect(ask('at', 'state', { to: 41 })).rejects.toThrow('ends at tick 40');
    const line = { file: entry, line: source.split('\n').length };
    await expect(ask('line', '1', { line })).rejects.toThrow('has no code');
  });
});

test('answers end where the replay diverges, and the command says so', async () => {
  const { game, file } = await recorded(SMALL_SHOP);
  writeFileSync(game.path, SMALL_SHOP.replace('count: 2', 'count: 1'));
  const { code, stdout, stderr } = await retick([
    'query',
    game.path,
    file,
    'state.gold',
    '--changes',
  ]);
  expect(stdout).toMatch(/tick 10: 60 +written at \S*game\.ts:4/);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/tick 30: diverged.*retick rerun/s)]);
});

test('an expression may read ctx at a line, but not draw from it', async () => {
  const { ask } = await recorded(SMALL_SHOP);
  const at = { line: { file: 'game.ts', line: 12 }, from: 40 };
  expect(await ask('line', 'ctx.tick', at)).toMatchObject([{ tick: 40, value: 40 }]);
  await expect(ask('line', 'ctx.random.int(1, 6)', at)).rejects.toThrow('ctx.random');
});
