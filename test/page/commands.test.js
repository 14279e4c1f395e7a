import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diagnosePage } from '../../src/host/page/diagnose.ts';
import { retick, scratch, startRetick } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { html, reach, workshop } from './support.js';

const { newTab } = workshop();
const PAGE = html('<canvas id="board"></canvas><script src="../shared/game.js"></script>');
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

function folder() {
  const changed = GAME.replace('+= 5', '+= 6');
  return scratch({
    'new/play/index.html': PAGE,
    'new/shared/game.js': GAME,
    'next/play/index.html': PAGE,
    'next/shared/game.js': changed,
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
  await reach(page, 'state.frames > 40');
  await end(page, recording);
  const ended = await recording.ended;
  await page.browserContext().close();
  expect(ended.code).toBe(0);
  return ended;
}

const closeTab = (page) => page.close();
const ENDINGS = {
  'closing the tab': closeTab,
  SIGINT: (_page, { child }) => child.kill('SIGINT'),
  'the Stop button': async (page, { url }) => {
    const controls = await page.browserContext().newPage();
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
    const [summary] = (await retick(['inspect', file, '--json'], { cwd })).json;
    expect(summary).toMatchObject({ kind: 'page', name: 'play', status: 'complete', ticks });
    expect(Object.keys(summary.files)).toEqual(['play/index.html', 'shared/game.js']);
    if (end !== closeTab) return;
    const { code, json } = await retick(['verify', ...GAME_ARGS, file, '--json'], { cwd });
    expect([code, json[0]]).toMatchObject([0, { status: 'match', ticks, result }]);
  });
}

test('a reload begins another file, unless nobody had played', async (context) => {
  needBrowsers(context, 'chromium');
  const cwd = folder();
  const { json } = await recordIn(cwd, async (page) => {
    await page.reload();
    await page.reload();
    await page.keyboard.press('a');
    await page.close();
  });
  expect(json.slice(1)).toMatchObject([
    { file: 'run.retick', result: { hero: { x: 10 } } },
    { file: 'run-2.retick', result: { hero: { x: 5 } } },
  ]);
  expect(existsSync(join(cwd, 'run-3.retick'))).toBe(false);
});

test('diagnose names the field and the draw call, each with its line', async (context) => {
  needBrowsers(context, 'chromium');
  const cwd = folder();
  await recordIn(cwd, closeTab);
  const build = (name) => ({
    kind: 'page',
    path: join(cwd, name, 'play'),
    root: join(cwd, name),
    watch: 'state',
  });
  const bytes = readFileSync(join(cwd, 'run.retick'));
  const { status, differences } = await diagnosePage(build('next'), bytes, {
    against: build('new'),
  });
  const at = (line) => ({ file: expect.stringMatching(/next.shared.game\.js$/), line });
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

test('the player seeks both ways, cancels a seek, takes no live input and leaves storage alone', async (context) => {
  needBrowsers(context, 'chromium');
  const cwd = folder();
  const { ticks, result } = (await recordIn(cwd, closeTab)).json.at(-1);
  const playing = startRetick(['play', ...GAME_ARGS, 'run.retick', '--no-open'], { cwd });
  const page = await newTab();
  await page.goto(`${await playing.url()}#tick=4`);
  const isAt = (tick) =>
    reach(
      page,
      `document.querySelector('[role=slider]').ariaValueNow == ${tick} && frames.length === 1 && frames[0].__retickReplay.tick === ${tick}`,
    );
  const state = () => page.evaluate('frames[0].state');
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

  await page.evaluate(() => {
    const pen = frames[0].CanvasRenderingContext2D.prototype;
    const { fillRect } = pen;
    window.slow = true;
    pen.fillRect = function (...args) {
      for (const end = performance.now() + 500; window.slow && performance.now() < end; );
      fillRect.apply(this, args);
    };
  });
  await page.keyboard.press('End');
  await page.locator('button[aria-label=Cancel]').setTimeout(0).click();
  await page.waitForSelector('button[aria-label=Cancel]', { hidden: true, timeout: 0 });
  await page.evaluate('slow = false');
  expect((await state()).frames).toBeLessThan(result.frames);

  await page.keyboard.press('Space');
  await page.keyboard.press('a');
  await isAt(ticks);
  expect(await state()).toEqual(result);
  expect(await page.evaluate('localStorage.length')).toBe(0);
});

test('says what is wrong with a page that cannot be recorded', async () => {
  const cwd = folder();
  const refusal = async (...args) => {
    const { code, stderr } = await retick(['record', ...args, '--no-open'], { cwd });
    return `${code} ${stderr}`;
  };
  writeFileSync(join(cwd, 'wide.html'), `\uFEFF${PAGE}`, 'utf16le');
  expect(await refusal('wide.html')).toMatch(/^2 .*saved as UTF-16/);
  expect(await refusal('new')).toMatch(/^2 .*new has no index.html/);
  expect(await refusal('new/play', '--root', 'next')).toMatch(/^2 .*does not lie within/);
  expect(await refusal('new/play', '--watch', 'a b')).toMatch(
    /^2 .*--watch takes a JavaScript expression/,
  );
});
