import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gameOf } from '../diagnose/support.js';
import { html, reach, workshop } from '../page/support.js';
import { retick, startRetick, until } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { key, readerOf, SAFE, scriptOf } from './support.js';

async function crashed(
  source = SAFE,
  entry = 'game.js',
  keys = { 200: 'e', 700: 'q', 900: 'z', 1500: 'w', 2900: 'e' },
) {
  const game = gameOf({ [entry]: source, 'moves.jsonl': scriptOf(3000, keys) }, entry);
  const run = (...args) => retick(args, { cwd: game.folder });
  await run('record', entry, '--script', 'moves.jsonl', '-o', 'long.retick');
  const inputsOf = (name) =>
    [...readerOf(join(game.folder, name)).records()].flatMap(({ entries }) =>
      entries.filter(({ kind }) => kind === 'input').map(({ value }) => value),
    );
  return { game, run, inputsOf };
}

test('a long crash shrinks to the presses that it needs, which convert to a script that crashes too', async () => {
  const { game, run, inputsOf } = await crashed();
  const { code, json } = await run(
    'minimize',
    'game.js',
    'long.retick',
    '-o',
    'small.retick',
    '--json',
  );
  const { line } = game.at('door');
  expect([code, json[0]]).toMatchObject([
    0,
    { at: { line }, before: { ticks: 2900 }, after: { events: 3, ticks: 3 } },
  ]);
  expect(inputsOf('small.retick')).toEqual([...'qwe'].map(key));
  expect((await run('verify', 'game.js', 'small.retick', '--json')).json).toMatchObject([
    { status: 'crashed', at: { line }, header: { checkEvery: 1 } },
  ]);
  expect((await run('convert', 'small.retick', 'small.jsonl')).stderr).toContain(
    '--ticks 3 --seed 1',
  );
  expect(readFileSync(join(game.folder, 'small.jsonl'), 'utf8')).toMatch(
    /^{"tick":1,"type":"keydown","code":"KeyQ","key":"q"}\n/,
  );
  expect((await run('record', 'game.js', '--script', 'small.jsonl')).stderr).toContain(
    'The door fell off',
  );
});

test('a wait that the bug needs stays, for --until in Lua', async () => {
  const source = `function setup() return { lit = 0, fuse = 0 } end
    function update(state, ctx)
      for _, input in ipairs(ctx.inputs) do if input.key == "w" then state.lit = 1 end end
      state.fuse = state.fuse + state.lit
    end`;
  const { run, inputsOf } = await crashed(source, 'game.lua');
  const { json } = await run(
    'minimize',
    'game.lua',
    'long.retick',
    '--until',
    'state.fuse == 100',
    '--json',
  );
  expect(json).toMatchObject([{ file: 'long.min.retick', after: { events: 1, ticks: 100 } }]);
  expect(inputsOf('long.min.retick')).toEqual([key('w')]);
});

test('a file that does not fail is refused', async () => {
  const { game, run } = await crashed(SAFE, 'game.js', {});
  const refusal = async (...flags) => {
    const { code, stderr } = await run('minimize', 'game.js', 'long.retick', ...flags);
    return `${code} ${stderr}`;
  };
  expect(await refusal()).toMatch(/^2 .*does not crash/);
  expect(await refusal('--until', 'state.x > 99')).toMatch(/^2 .*never becomes true/);
  expect(await refusal('--until', 'stat.x')).toMatch(/^2 .*stat is not defined/);
  expect(existsSync(join(game.folder, 'long.min.retick'))).toBe(false);
});

test('Ctrl+C keeps the smallest play so far', async () => {
  const { game, run } = await crashed(
    SAFE.replace("=== 'qwe')", "=== 'qwe' && state.clicks > 50)"),
  );
  const running = startRetick(['minimize', 'game.js', 'long.retick'], { cwd: game.folder });
  await until(() => running.output.stderr.includes('After'));
  running.child.kill('SIGINT');
  expect((await running.ended).code).toBe(3);
  expect((await run('verify', 'game.js', 'long.min.retick')).stdout).toContain('The door fell off');
});

const pages = workshop();

test('a page shrinks to its presses and the time that its timer needs', async (context) => {
  needBrowsers(context, 'chromium');
  const script = `var state = { dialled: '', frames: 0, x: 0 };
    onmousemove = (event) => { state.x = event.clientX; };
    onkeydown = ({ key }) => {
      if ('qq'[state.dialled.length] === key) state.dialled += key;
      if (state.dialled === 'qq') setTimeout(() => { state.fell = true; throw new Error('The door fell off'); }, 200);
    };
    (function loop() { document.body.textContent = ++state.frames; requestAnimationFrame(loop); })();`;
  pages.write({ 'index.html': html('', script) });
  const { file } = await pages.record(async (page) => {
    for (const [index, letter] of [...'aqq'].entries()) {
      await page.mouse.move(50 * index, 50, { steps: 5 });
      await reach(page, `state.frames > ${25 * (index + 1)}`);
      await page.keyboard.press(letter);
    }
    await reach(page, 'state.fell');
  });
  const { json, stderr } = await retick([
    'minimize',
    pages.target.path,
    file,
    '--watch',
    'state',
    '--json',
  ]);
  expect(json, stderr).toMatchObject([{ after: { events: 2 } }]);
  const [{ file: small, before, after }] = json;
  expect(after.seconds).toBeGreaterThanOrEqual(0.2);
  expect(after.seconds).toBeLessThan(before.seconds / 2);
  expect(await pages.verify('chromium', readFileSync(small))).toMatchObject({
    status: 'crashed',
    result: { dialled: 'qq', x: 0 },
  });
  const untilOne = await retick([
    'minimize',
    pages.target.path,
    small,
    '--until',
    "state.dialled === 'q'",
    '--json',
  ]);
  expect(untilOne.json, untilOne.stderr).toMatchObject([{ after: { events: 1 } }]);
});
