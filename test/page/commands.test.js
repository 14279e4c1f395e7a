import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diagnoseFiles } from '../../dist/node/diagnose/diagnose-files.js';
import { openGame, openOlderBuild } from '../../dist/node/games/open-game.js';
import { PageDriver } from '../../dist/node/games/page/driver.js';

import { summariseRecording } from '../../src/node/inspect/recording-summary.ts';
import { retick, scratch, startRetick } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { decoded, html, reach, SHOWN_GAME, workshop } from './support.js';

const shop = workshop();
const { newTab, closeTabs } = shop;
const PAGE = html('<canvas id="board"></canvas><script src="../scripts/game.js"></script>');
const GAME = `const pen = board.getContext('2d');
var state = { frames: 0, hero: { x: 0 } };
onkeydown = () => {
  state.hero.x += 5;
  localStorage.last = state.hero.x;
};
requestAnimationFrame(function frame() {
  state.frames++;
  pen.fillRect(state.hero.x, 10, 8, 8);
  requestAnimationFrame(frame);
});`;
const GAME_ARGS = ['new/play/index.html', '--root', 'new', '--watch', 'state'];

function folder(more) {
  const changed = GAME.replace('+= 5', '+= 6');
  return scratch({
    'new/play/index.html': PAGE,
    'new/scripts/game.js': GAME,
    'next/play/index.html': PAGE,
    'next/scripts/game.js': changed,
    ...more,
  });
}

async function recordIn(cwd, end) {
  const recording = startRetick(
    ['record', ...GAME_ARGS, '--no-open', '--port', 0, '-o', 'run.retick', '--json'],
    { cwd },
  );
  const page = await newTab();
  await page.goto(await recording.url());
  await reach(page, 'state.frames > 5');
  await page.keyboard.press('a');
  await page.keyboard.press('a');
  await reach(page, 'state.frames > 30');
  await end(page, recording);
  const ended = await recording.ended;
  await closeTabs();
  expect(ended.code).toBe(0);
  return ended;
}

let shared;

/** One session serves several tests: play, two reloads, more play, and a closed tab. */
function session() {
  const run = async () => {
    const cwd = folder({ 'run-2.retick': 'older' });
    const { json } = await recordIn(cwd, async (page) => {
      await page.reload();
      await page.reload();
      await page.keyboard.press('a');
      await page.close();
    });
    const names = readdirSync(cwd).filter((name) => name.endsWith('.retick'));
    const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(cwd, name))]));
    return { takes: json.slice(1), files };
  };
  shared ??= run();
  return shared;
}

test('a reload begins another file unless nobody had played, and closing the tab ends the last', async (context) => {
  needBrowsers(context, 'chromium');
  const { takes, files } = await session();
  expect(takes).toMatchObject([
    { file: 'run.retick', result: { hero: { x: 10 } } },
    { file: 'run-3.retick', result: { hero: { x: 5 } } },
  ]);
  expect(Object.keys(files)).toEqual(['run-2.retick', 'run-3.retick', 'run.retick']);
  expect(String(files['run-2.retick'])).toBe('older');
  const args = ['verify', ...GAME_ARGS, 'run.retick', 'run-3.retick', '--jobs', 1, '--json'];
  const { code, json } = await retick(args, { cwd: folder(files) });
  expect(code).toBe(0);
  expect(json.slice(0, 2)).toMatchObject(takes.map((take) => ({ ...take, status: 'match' })));
});

const ENDINGS = {
  SIGINT: (_page, { child }) => child.kill('SIGINT'),
  'the Stop button': async (_page, { url }) => {
    const controls = await newTab();
    await controls.goto(new URL('/__retick/', await url()).href);
    await controls.click('button');
  },
};

for (const [way, end] of Object.entries(ENDINGS)) {
  test(`${way} ends a recording with a complete file`, async (context) => {
    needBrowsers(context, 'chromium');
    const cwd = folder();
    const { file, ticks, result } = (await recordIn(cwd, end)).json.at(-1);
    expect(result.hero.x).toBe(10);
    const summary = summariseRecording(readFileSync(join(cwd, file)));
    expect(summary).toMatchObject({ kind: 'page', name: 'play', status: 'complete', ticks });
    expect(Object.keys(summary.files)).toEqual(['play/index.html', 'scripts/game.js']);
  });
}

test('diagnose names the field and the draw call, each with its line', async (context) => {
  needBrowsers(context, 'chromium');
  const cwd = folder((await session()).files);
  const game = await openGame(join(cwd, 'next/play'), { root: join(cwd, 'next'), watch: 'state' });
  const older = await openOlderBuild(game, join(cwd, 'new/play'));
  const request = { game, older, file: join(cwd, 'run.retick'), tickTimeout: 60, say() {} };
  const { status, differences, findings } = (await diagnoseFiles(request)).diagnosis;
  expect(findings).toMatchObject([{ kind: 'build', proven: true }]);
  const at = (line) => ({ file: expect.stringMatching(/next.scripts.game\.js$/), line });
  expect(status).toBe('diverged');
  expect(differences).toMatchObject([
    { path: 'hero.x', writtenAt: at(4) },
    {
      path: 'draws[0]',
      expected: expect.stringMatching(/^fillRect\((5|10), 10, 8, 8\)/),
      writtenAt: at(9),
    },
  ]);
});

test('diagnose gives up on a build that hangs', async (context) => {
  needBrowsers(context, 'chromium');
  const hangs = GAME.replace('state.frames++', 'for (;;)');
  const cwd = folder({ ...(await session()).files, 'new/scripts/game.js': hangs });
  const game = await openGame(join(cwd, 'new/play'), { root: join(cwd, 'new') });
  const options = { engines: ['chromium'], tickTimeout: 1, say() {} };
  const { diagnosis } = await diagnoseFiles({ game, file: join(cwd, 'run.retick'), ...options });
  expect(diagnosis).toMatchObject({
    status: 'rejected',
    message: expect.stringContaining('The game hung'),
  });
});

test('the player seeks both ways, takes no live input and leaves storage alone', async (context) => {
  needBrowsers(context, 'chromium');
  const { takes, files } = await session();
  const [{ ticks, result }] = takes;
  const cwd = folder(files);
  const playing = startRetick(['play', ...GAME_ARGS, 'run.retick', '--no-open'], { cwd });
  const page = await newTab();
  await page.goto(`${await playing.url()}#tick=4`);
  const isAt = (tick) =>
    reach(
      page,
      `document.querySelector('[role=slider]').ariaValueNow == ${tick} && ${SHOWN_GAME}.__retickReplay.tick === ${tick}`,
    );
  const state = () => page.evaluate(`${SHOWN_GAME}.__retickReplay.watched`);
  await isAt(4);
  const early = await state();
  await page.keyboard.press('End');
  await isAt(ticks);
  expect(await state()).toEqual(result);
  await page.evaluate(() => {
    location.hash = '#tick=3';
  });
  await isAt(3);
  await page.keyboard.press('.');
  await isAt(4);
  expect(await state()).toEqual(early);

  await page.keyboard.press('Space');
  await page.keyboard.press('a');
  await isAt(ticks);
  expect(await state()).toEqual(result);
  expect(await page.evaluate('localStorage.length')).toBe(0);
});

test('says what is wrong with a page that cannot be recorded', async () => {
  const cwd = folder({ 'wide.html': Buffer.from(`\uFEFF${PAGE}`, 'utf16le') });
  const open = (path, options) => () => new PageDriver({ path: join(cwd, path), ...options });
  expect(open('wide.html')).toThrow(/saved as UTF-16/);
  expect(open('new/play', { root: join(cwd, 'next') })).toThrow(/does not lie within/);
  expect(open('new/play', { watch: 'a b' })).toThrow(/--watch takes a JavaScript expression/);
  expect(await retick(['record', 'new', '--no-open'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('new has no index.html'),
  });
});

test('in the player, a page still takes itself for the top window', async (context) => {
  needBrowsers(context, 'chromium');
  const cwd = scratch();
  shop.write({
    'index.html': html(
      '',
      `var state = 0, box = { top: 1 };
      const isAlone = self === top && window.top.document === document && parent === window && !frameElement;
      onkeydown = () => { const top = box.top; if (isAlone && top === 1) document.body.append(++state); };`,
    ),
  });
  const { file, ticks, result } = await shop.record((page) => page.keyboard.press('a'));
  expect(result).toBe(1);
  const playing = startRetick(['play', shop.target.path, file, '--no-open'], { cwd });
  const page = await newTab();
  await page.goto(`${await playing.url()}#tick=${ticks}`);
  await reach(page, 'frames[0].__retickReplay.stop');
  const seen = await page.evaluate('[frames[0].__retickReplay.stop.status, frames[0].state]');
  expect(seen).toEqual(['match', 1]);

  // An open player would take the edit for a reason to rerun.
  await page.goto('about:blank');
  shop.change('index.html', 'self === top', 'self !== top');
  await page.goto(`${await playing.url()}#tick=${ticks}`);
  await reach(page, 'frames[0].__retickReplay.stop');
  expect(await page.evaluate('frames[0].__retickReplay.stop.status')).toBe('diverged');
});

test('the player shows what was scrolled to, typed and chosen, in a window of that size', async (context) => {
  needBrowsers(context, 'chromium');
  const form = `<div style="height:2000px"></div><input id="who"><input id="pin" type="password">
    <select id="level"><option>easy<option>hard</select><input id="wide" type="checkbox">`;
  const count = 'var state = 0; setInterval(() => (document.body.dataset.n = ++state), 10);';
  shop.write({ 'index.html': html(form, count) });
  let scrolled;
  const { file, ticks, bytes } = await shop.record(async (page) => {
    await page.setViewport({ width: 900, height: 300 });
    await page.type('#who', 'Ada');
    await page.type('#pin', 'hunter2');
    await page.select('#level', 'hard');
    await page.click('#wide');
    scrolled = await page.evaluate('Math.round(scrollY)');
    await reach(page, `state > ${await page.evaluate('state + 5')}`);
  });
  expect(scrolled).toBeGreaterThan(1000);
  expect(decoded(bytes)).not.toContain('hunter');
  const playing = startRetick(['play', shop.target.path, file, '--no-open'], { cwd: scratch() });
  const page = await newTab();
  await page.goto(`${await playing.url()}#tick=${ticks}`);
  await reach(page, 'frames[0].__retickReplay.stop && frames[0].innerWidth === 900');
  const seen = await page.evaluate(() => {
    const { who, pin, level, wide, scrollY, __retickReplay: replay } = frames[0];
    return [replay.stop.status, who.value, pin.value, level.value, wide.checked, scrollY];
  });
  expect(seen).toEqual(['match', 'Ada', '********', 'hard', true, expect.closeTo(scrolled, -2)]);

  // An open player would take the edit for a reason to rerun.
  await page.goto('about:blank');
  shop.change('index.html', '++state', '--state');
  await page.goto(`${await playing.url()}#tick=${ticks}`);
  await reach(page, 'frames[0].__retickReplay.stop');
  expect(await page.evaluate('frames[0].__retickReplay.stop.status')).toBe('diverged');
});
