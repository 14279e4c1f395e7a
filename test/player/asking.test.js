import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { gameOf } from '../diagnose/support.js';
import { html, reach, workshop } from '../page/support.js';
import { answersOf, LUA_SHOP, PAGE_SHOP, SHOP } from '../query/support.js';
import { noticeWith, press, restsAt, servedPlayer, textWith, useBrowser } from './support.js';

const openTab = useBrowser();
const WIDE = { viewport: { width: 900, height: 620 } };

async function shop(source, entry, { tick = 40, ticks = 60, ...options } = {}) {
  const game = gameOf(source, entry);
  const url = await servedPlayer(game.folder, await game.record(ticks), entry);
  const page = await openTab(`${url}#tick=${tick}`, { ...WIDE, ...options });
  await restsAt(page, tick);
  return { game, page, url };
}

async function showPanel(page) {
  if (!(await page.$('.panel'))) await page.keyboard.press('i');
}

async function enter(page, label, text) {
  await page.click(`input[aria-label="${label}"]`, { count: 3 });
  await page.keyboard.type(text);
  await page.keyboard.press('Enter');
}

// The panel may draw a row anew at any moment, and a locator then tries again.
const clickRow = (page, path) => page.locator(`.row[data-path="${path}"]`).click();
const shownTick = (page) => page.$eval('[role=slider]', (slider) => Number(slider.ariaValueNow));

/** The same clicks answer "why is gold 0?" for every kind of game. */
async function askWhy(page, line) {
  await showPanel(page);
  await clickRow(page, 'gold');
  const origin = await textWith(page, '.origin', `written at`);
  expect(origin).toMatch(new RegExp(`${line}$`));
  const tick = Number(/tick (\d+)/.exec(origin)[1]);
  await press(page, 'Previous change');
  await restsAt(page, tick);
  expect(await page.$eval('.pinned .value', (value) => value.textContent)).toBe('0');
  await press(page, 'Previous change');
  await textWith(page, '.pinned .value', '60');
  await page.waitForSelector('[role=slider][aria-busy=false]');
  expect(await shownTick(page)).toBeLessThan(tick);
  // 90, 60 and 0, from the top of the plot to its foot.
  expect(await page.$eval('.plots path', (path) => path.getAttribute('d'))).toMatch(
    /^M\S+ 0\.000.*V0\.333.*V1\.000H/,
  );
  await enter(page, 'Expression', 'state.gold * 2');
  await textWith(page, '.answer', ': 120');
  await enter(page, 'Expression', 'state.gold +');
  await textWith(page, '.answer', 'is not a');
  await press(page, 'Next change');
  await restsAt(page, tick);
  await page.click('.console summary');
  expect(await textWith(page, '.console li', 'gold')).toMatch(/gold.+60$/);
  await page.click('.console li button');
  await textWith(page, '.console li.now', 'gold');
}

test.each([
  ['game.js', SHOP.replace('5000', '4322'), 'game\\.js:4'],
  ['game.lua', LUA_SHOP, 'game\\.lua:4'],
])('%s: a pinned value has its changes, its lines and a plot', async (entry, source, line) => {
  await askWhy((await shop(source, entry)).page, line);
});

describe('a page', () => {
  const pages = workshop();
  let recording;
  async function recorded() {
    pages.write({
      'index.html': '<!doctype html><body><script src="shop.js"></script>',
      'shop.js': PAGE_SHOP,
    });
    recording ??= pages.record(async (page) => {
      await page.keyboard.press('a');
      await reach(page, 'state.frame === 40');
    });
    return recording;
  }

  test('answers the same clicks', async () => {
    const { file, ticks } = await recorded();
    const url = await servedPlayer(pages.target.path, file, '', { watch: 'state' });
    const page = await openTab(`${url}#tick=${ticks}`, WIDE);
    await restsAt(page, ticks);
    await askWhy(page, 'shop\\.js:5');
  });

  test('lists a key press once, with its key', async () => {
    pages.write({
      'index.html': html(
        '',
        `var state = 0;
        for (const target of [window, document]) target.addEventListener('keydown', () => state++);`,
      ),
    });
    const { file } = await pages.record(async (page) => {
      await page.keyboard.press('q');
      await reach(page, 'state === 2');
    });
    const url = await servedPlayer(pages.target.path, file, '', { watch: 'state' });
    const page = await openTab(`${url}#tick=1`, WIDE);
    await restsAt(page, 1);
    await showPanel(page);
    await textWith(page, '.inputs li', 'keydown');
    expect(await page.$$eval('.inputs li', (all) => all.map((each) => each.textContent))).toEqual([
      'keydown{target: "body", code: "KeyQ", key: "q", keyCode: 81, which: 81}',
    ]);
  });

  test('with no --watch, says what to do in place of a state', async () => {
    const page = await openTab(
      `${await servedPlayer(pages.target.path, (await recorded()).file, '')}#tick=1`,
      WIDE,
    );
    await restsAt(page, 1);
    await showPanel(page);
    expect(await textWith(page, '.of-state', '--watch')).not.toContain('undefined');
  });

  test('answers the command, about its globals and its lines', async () => {
    const { file } = await recorded();
    const ask = async (request) => answersOf(await pages.open(), file, request);
    expect(await ask({ kind: 'changes', expression: 'state.gold' })).toMatchObject([
      { value: 90 },
      { value: 60, writtenAt: { line: 5 } },
      { value: 0, writtenAt: { line: 5 } },
    ]);
    const atLine = await ask({
      kind: 'line',
      expression: '[state.gold = 1, price]',
      line: { file: 'shop.js', line: 5 },
    });
    expect(atLine.map(({ value }) => value)).toEqual([
      [1, 30],
      [1, 60],
    ]);
  });
});

test('the state can be searched, and a long list shows what changed in it', async () => {
  const { page } = await shop(SHOP, 'game.js', { tick: 36 });
  await showPanel(page);
  await clickRow(page, 'crowd');
  await page.waitForSelector('.row.changed[data-path="crowd[4321]"]');
  expect(await page.$$eval('.row', (rows) => rows.length)).toBeLessThan(130);
  // Space after a click plays, and leaves the row as it is.
  await page.keyboard.press(' ');
  await restsAt(page, 60);
  await page.waitForSelector('.row[data-path=crowd][aria-expanded=true]');
  await page.keyboard.press('/');
  await page.keyboard.type('LAMP');
  expect(await page.$$eval('.row', (rows) => rows.map((row) => row.textContent))).toEqual([
    'bag["\\"lamp\\""]2',
  ]);
  await page.click('.row');
  await textWith(page, '.origin', 'game.js:5');
});

test('a tick can be typed or linked as it is shown, and a long value is shown whole', async () => {
  const { page } = await shop(SHOP.replace('5000', '1').replace('4321', '0'), 'game.js', {
    ticks: 1300,
  });
  await page.evaluate("location.hash = '#tick=1,234'");
  await restsAt(page, 1234);
  await page.keyboard.press('g');
  await page.keyboard.type('35\n');
  await restsAt(page, 35);
  await showPanel(page);
  await textWith(page, '.row[data-path=tiny]', 'e-16was 1');
  const isCut = (parts) => parts.some((part) => part.scrollWidth > part.clientWidth);
  expect(await page.$$eval('.row[data-path=tiny], .row[data-path=tiny] span', isCut)).toBe(false);
});

test('after an edit, the card says so, and leads to a diagnosis and a rerun, also on a phone', async () => {
  const source = SHOP.replace('5000', '1').replace('4321', '0');
  const game = gameOf(source, 'game.js');
  const file = await game.record(60);
  writeFileSync(game.path, source.replace('count: 2', 'count: 1'));
  const page = await openTab(await servedPlayer(game.folder, file), {
    viewport: { width: 390, height: 760 },
  });
  const card = await noticeWith(page, 'diverged at tick 30');
  expect(card).toContain('game.js has been edited since this was recorded');
  expect(card).not.toMatch(/[\da-f]{10}/);
  const [screen, notice] = await Promise.all(
    ['.screen.shown', '.notice'].map(async (each) => (await page.$(each)).boundingBox()),
  );
  expect(notice.y).toBeGreaterThanOrEqual(screen.y + screen.height - 1);
  await press(page, 'Diagnose');
  await textWith(page, '.report', '--against');
  await page.keyboard.press('Escape');
  await press(page, "Rerun on today's code");
  expect(await noticeWith(page, 'comes out otherwise')).toContain('result was 0, and is 30');
});
