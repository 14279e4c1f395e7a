import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diagnoseFiles } from '../../dist/node/diagnose/diagnose-files.js';
import { openGame } from '../../dist/node/games/open-game.js';
import { reach, workshop } from '../page/support.js';
import { ROOT, scratch } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { gameAt, gameOf } from './support.js';

const FAULTS = join(ROOT, 'test/vectors/faults');
const fault = (name) => gameAt(join(FAULTS, name));
const inFile = (name, line) => ({ file: expect.stringContaining(name), line });

test.each([
  ['rapier-controller.js', 'controller', 20],
  ['rot-generator.js', 'rng', 8],
])("%s has one cause, in the game's own code", async (name, expression, line) => {
  const { findings } = await fault(name).check(80);
  expect(findings).toMatchObject([{ proven: true, expression, writtenAt: inFile(name, line) }]);
});

describe('Lua', () => {
  test('a profiler that one viewer has on is named with its line', async () => {
    const game = fault('profiler.lua');
    const { findings, differences } = await game.diagnose(
      await game.record(60, { local: { profile: true } }),
    );
    expect(findings).toMatchObject([
      { kind: 'local', proven: true, expression: 'ctx.local.profile' },
    ]);
    expect(differences.map(({ writtenAt }) => writtenAt?.line)).toContain(10);
  });

  test('a file-level local is missed by a player who joins from the state', async () => {
    const lines = { readAt: { line: 14 }, writtenAt: { line: 14 } };
    expect((await fault('file-level-local.lua').check(60)).findings).toMatchObject([
      { expression: 'cursor', ...lines },
    ]);
  });

  test('the order of pairs is varied on request, and only then', async () => {
    const game = fault('pairs-order.lua');
    expect((await game.check(60)).status).toBe('match');
    const { findings } = await game.check(60, { conditions: ['pairs'] });
    expect(findings).toMatchObject([{ kind: 'pairs-order', readAt: { line: 21 } }]);
  });

  test.each([
    ['lua52-math.lua', '5.2'],
    ['luajit-seed.lua', 'luajit'],
  ])('%s runs with an older library, and names the switch without it', async (name, compat) => {
    const source = readFileSync(join(FAULTS, name), 'utf8');
    await expect(gameOf(source, name).record(40)).rejects.toThrow(
      /compat.*retick\.json|retick\.json.*compat/s,
    );
    const game = gameOf({ [name]: source, 'retick.json': JSON.stringify({ compat }) }, name);
    expect(await game.diagnose(await game.record(40))).toMatchObject({
      status: 'match',
      result: { length: 2 },
    });
  });
});

test('of many edits, the one to blame is named, though it is a constant far from the write', async () => {
  const files = (speed, note) => ({
    'rules.ts': `export const NAME = '${note}';\nexport const SPEED = ${speed}; // @speed`,
    'game.ts': `import { SPEED } from './rules';\n// ${note}\nexport default {\n  setup: () => ({ x: 0 }),\n  update(state) { state.x += SPEED; },\n  draw() { return '${note}'; },\n};`,
  });
  const [older, game] = [gameOf(files(2, 'old')), gameOf(files(3, 'new'))];
  const { findings } = await game.diagnose(await older.record(9), {
    older: await openGame(older.path),
  });
  const { file, line } = game.at('speed');
  expect(findings).toMatchObject([{ proven: true, changedAt: { file, line }, alsoChangedAt: [] }]);
});

test('the line is the one that stored the value, and a new order is called that', async () => {
  const game = gameOf(`const seen = [];
    export default {
      setup: () => ({ names: new Set() }),
      update(state, ctx) {
        const names = seen.length > 0 ? ['b', 'a'] : ['a', 'b'];
        if (ctx.tick === 3) state.names = new Set(names); // @store
      },
      draw: () => seen.push(1),
    };`);
  const { message, differences } = await game.diagnose(await game.record(9, { draws: () => 1 }));
  expect(message).toContain('only the order differs');
  expect(differences).toMatchObject([{ onlyOrder: true, writtenAt: game.at('store', 'update') }]);
});

test('two headers that differ are told by their field, and check says what it could not try', async () => {
  const game = gameOf(
    'export default { setup: (ctx) => ({ n: ctx.params.rules.lives }), update() {} };',
  );
  const [file, otherFile] = [
    await game.record(3, { params: { rules: { lives: 3 } } }),
    await game.record(3, { params: { rules: { lives: 4 } } }),
  ];
  expect((await game.diagnose(file, { otherFile })).findings[0].message).toContain(
    'params.rules.lives',
  );
  const { tried, notTried } = await game.check(9, { params: { rules: { lives: 3 } } });
  expect(tried.join()).not.toContain('draw');
  expect(notTried.join()).toContain('draw');
});

describe("a page's edited line", () => {
  const pages = workshop();

  test('is found whether it is a constant, a condition or a step', async (context) => {
    needBrowsers(context, 'chromium');
    pages.target.watch = 'game';
    pages.copy(join(FAULTS, 'catch'), '');
    const { file } = await pages.record(async (page) => {
      await page.click('#wide');
      await page.select('#level', 'hard');
      await page.click('#start');
      await page.keyboard.down('ArrowRight');
      await reach(page, 'game.x > 330');
      await page.keyboard.up('ArrowRight');
      await reach(page, 'game.caught > 1');
    });
    const edits = [
      ['POINTS = 10', 'POINTS = 25', 1],
      ['game.width / 2) {', 'game.width / 8) {', 30],
      ['+= PADDLE_SPEED', '+= PADDLE_SPEED * 2', 23],
    ];
    for (const [from, to, line] of edits) {
      const folder = scratch();
      cpSync(join(FAULTS, 'catch'), folder, { recursive: true });
      writeFileSync(
        join(folder, 'game.js'),
        readFileSync(join(folder, 'game.js'), 'utf8').replace(from, to),
      );
      const game = await openGame(folder, { watch: 'game' });
      const request = {
        game,
        older: await openGame(pages.target.path, pages.target),
        file,
        engines: ['chromium'],
        tickTimeout: 60,
        say() {},
      };
      const { findings } = (await diagnoseFiles(request)).diagnosis;
      expect(findings).toMatchObject([{ proven: true, changedAt: inFile('game.js', line) }]);
    }
  });
});
