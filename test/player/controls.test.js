import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bytesOf, recordTo, verdictOf } from '../cli/in-process.js';
import { SHOWN_GAME } from '../page/support.js';
import { ROOT, scratch } from '../support/cli.js';
import {
  listenIn,
  noticeWith,
  press,
  probe,
  restsAt,
  screenPoints,
  servedPlayer,
  serving,
  textWith,
  ticksPass,
  useBrowser,
} from './support.js';

const openTab = useBrowser();
const TICKS = 3600;
const KEY = { type: 'keydown', code: 'KeyZ', key: 'z' };

const gameWith = (extra = '') =>
  probe({
    fields: 'sounds: { hum: { durationMs: 1000, samples: (n) => new Float32Array(n).fill(0.5) } }',
    setup: `state.hero = { x: 0, name: 'Ann' }; state.bag = new Map([['owner', state.hero]]);
      ctx.audio.play('hum', { loop: true })`,
    update: `state.hero.x += 1 + ctx.random.int(3);
      if (ctx.tick % 600 === 0 && ctx.tick < ${TICKS}) ctx.marker('wave ' + ctx.tick / 600);
      if (ctx.inputs.length > 0) ctx.storage.set('last', ctx.tick); ${extra}`,
  });

let recorded;
/** With `byCommand`, it is `retick play` that serves it. */
async function player({ hash = '#tick=0', game = gameWith(), byCommand, ...options } = {}) {
  const folder = scratch({ 'game.js': gameWith() });
  const file = 'probe-20260101-000000Z.retick';
  recorded ??= await recordTo(folder, file, { ticks: TICKS, inputs: { 900: KEY } });
  writeFileSync(join(folder, file), recorded);
  writeFileSync(join(folder, 'game.js'), game);
  const command = byCommand && serving(folder, 'play', 'game.js');
  const url = await (command ? command.url() : servedPlayer(folder, file));
  const page = await openTab(url + hash, options);
  await page.waitForSelector('.pin');
  const reaches = async (tick) => {
    await restsAt(page, tick);
    expect(await page.evaluate('shown.tick')).toBe(tick);
  };
  return { folder, file, command, page, reaches };
}

const textOf = (page, selector) =>
  page.$$eval(selector, (all) => all.map((each) => each.textContent));

test('each button and each key does what it says', async () => {
  const { page, reaches } = await player({ hash: '#tick=700' });
  await reaches(700);
  const at700 = await page.evaluate('shown');
  expect(await textOf(page, '.time, .tick, .chapter')).toEqual(['0:11.66', 'tick ', 'wave 1']);
  expect(await page.$eval('.tick input', (field) => field.value)).toBe('700');
  const buttons = [
    ['Next tick', 701],
    ['Next marker', 1200],
    ['Previous tick', 1199],
    ['Previous marker', 600],
    ['Previous marker', 0],
  ];
  for (const [label, tick] of buttons) {
    await press(page, label);
    await reaches(tick);
  }
  const keys = { End: TICKS, ',': 3599, '[': 3000, ArrowLeft: 2700, ']': 3000, Digit5: 1800 };
  for (const [key, tick] of Object.entries({ ...keys, '.': 1801, ArrowRight: 2101, Home: 0 })) {
    await page.keyboard.press(key);
    await reaches(tick);
  }

  await press(page, 'Play');
  await ticksPass(page, 5);
  await press(page, 'Pause');
  await page.evaluate("location.hash = '#tick=699'");
  await reaches(699);
  await page.keyboard.press('.');
  await reaches(700);
  expect(await page.evaluate('shown')).toEqual(at700);

  await page.keyboard.press('.');
  await press(page, 'Copy a link to this tick');
  await noticeWith(page, 'link to tick 701');
  await page.reload();
  await reaches(701);

  await page.keyboard.press('?');
  expect((await textOf(page, 'dialog[open] li')).join()).toMatch(/play or pause.*take over/);
  await page.keyboard.press('Escape');
  await press(page, 'Full screen');
  await page.waitForFunction('document.fullscreenElement');

  await page.select('select', '32');
  for (const key of '++ ') await page.keyboard.press(key);
  expect(await noticeWith(page, 'The replay matches')).toContain(`tick: ${TICKS}`);
  expect(await page.$eval('select', ({ value }) => value)).toBe('64');
  for (let i = 0; i < 12; i++) await page.keyboard.press('-');
  await press(page, 'Play again');
  await page.waitForFunction('shown.tick > 0 && shown.tick < 100');
  expect(await page.$eval('select', ({ value }) => value)).toBe('0.1');
});

test('speed is game time for each moment of real time', async () => {
  // Frames that are 50 ms apart by their own clock, however long they really take.
  const before = () => {
    const { requestAnimationFrame } = globalThis;
    const stamps = new Map();
    const start = performance.now();
    globalThis.requestAnimationFrame = (next) =>
      requestAnimationFrame((real) => {
        if (!stamps.has(real)) stamps.set(real, start + 50 * stamps.size);
        next(stamps.get(real));
      });
  };
  const { page } = await player({ before });
  await page.keyboard.press(' ');
  for (const speed of [0.1, 1, 4]) {
    await page.select('select', String(speed));
    const ticksPerMs = await page.evaluate(async () => {
      // Two frames may have the same stamp, so they are not counted.
      const at = async (time) => {
        let now;
        do now = await new Promise(requestAnimationFrame);
        while (now < time);
        return [now, shown.tick];
      };
      const [start, from] = await at((await at(0))[0] + 100);
      const [end, to] = await at(start + 1000);
      return (to - from) / (end - start);
    });
    expect(ticksPerMs / (0.06 * speed)).toBeGreaterThan(0.6);
    expect(ticksPerMs / (0.06 * speed)).toBeLessThan(1.3);
  }
});

test('on a phone all controls fit, and a finger drags the timeline and finds markers', async () => {
  const viewport = { width: 360, height: 640, hasTouch: true, isMobile: true };
  const { page, reaches } = await player({ viewport });
  await page.tap('[aria-label="State and inputs"]');
  await page.waitForSelector('.row');
  const outside = await page.$$eval('header button, footer button, select, canvas, aside', (all) =>
    all.filter((each) => {
      const { left, right, bottom } = each.getBoundingClientRect();
      return left < -1 || right > innerWidth + 1 || bottom > innerHeight + 1;
    }),
  );
  expect(outside).toEqual([]);
  const { x, y, width } = await (await page.$('[role=slider]')).boundingBox();
  const finger = await page.touchscreen.touchStart(x + (5 / 6) * width - 3, y + 30);
  await reaches(3000);
  await finger.move(x + width / 3 + 4, y - 100);
  await reaches(1200);
  expect(await textOf(page, '.tip')).toEqual(['wave 2 · 0:20']);
  await finger.end();
  expect(await page.$eval('.density path', (path) => path.getBBox().x)).toBeCloseTo(0.25, 1);
});

test('the panel has the state, what this tick changed, and its inputs and journal', async () => {
  const { page, reaches } = await player({ hash: '#tick=900' });
  await reaches(900);
  const { x } = await page.evaluate('shown.hero');
  await page.keyboard.press('i');
  await page.waitForSelector('.row.changed');
  await page.waitForSelector('[aria-busy=false]');
  await page.focus('[data-path=bag]');
  await page.keyboard.press('Enter');
  expect(await textOf(page, '.row.changed')).toEqual([
    'tick900was 899',
    'logArray(1)was Array(0)',
    'heroObject',
    expect.stringMatching(`^x${x}was \\d+$`),
  ]);
  expect(await textOf(page, '.row:not(.changed)')).toEqual([
    'name"Ann"',
    'bagMap(1)',
    '"owner"→ hero',
  ]);
  expect(await textOf(page, '.panel li')).toEqual([
    'keydown{code: "KeyZ", key: "z"}',
    'storage.set last',
  ]);
  await page.keyboard.press(',');
  await reaches(899);
  expect(await textOf(page, '.panel li')).toEqual([]);
  expect(await textOf(page, '.row.changed .key')).toEqual(['tick', 'hero', 'x']);
});

test('live input changes nothing, and sound is heard at normal speed only', async () => {
  const { page, folder, file } = await player({ before: listenIn });
  const at = await screenPoints(page);
  await page.mouse.click(...at(100, 100));
  await page.waitForFunction('loudness() === 0.5');
  await page.mouse.move(...at(200, 200), { steps: 3 });
  for (const [key, loudness] of ['m0', 'm1', ' 0', ' 1', '+0']) {
    await page.keyboard.press('z');
    await page.keyboard.press(key);
    await page.waitForFunction(`loudness() === ${loudness / 2}`);
  }
  await page.keyboard.press('End');
  await noticeWith(page, 'The replay matches');
  expect(await page.evaluate('started.length')).toBe(3);
  const { hero, log } = (await verdictOf(folder, file)).result;
  expect(await page.evaluate('shown')).toMatchObject({ hero, log });
  expect(await page.evaluate('localStorage.length')).toBe(0);
});

test('a sound reaches the loudspeaker sample for sample, at its volume', async () => {
  const game = gameWith()
    .replace(
      'new Float32Array(n).fill(0.5)',
      'Float32Array.from({ length: n }, (_, i) => (i % 100) / 100)',
    )
    .replace('loop: true', 'loop: true, volume: 0.5');
  const { page } = await player({ game, before: listenIn });
  await press(page, 'Play');
  const full = await page.waitForFunction('(globalThis.wave = heard())[0] > 0 && wave');
  const wave = await full.jsonValue();
  const first = Math.round(200 * wave[0]);
  expect(wave).toEqual(wave.map((_, i) => expect.closeTo(((first + i) % 100) / 200, 4)));
});

test('it warns of a changed build, stops at the divergence, and can go on unchecked', async () => {
  const game = gameWith('if (ctx.tick === 1000) state.hero.name = "Bo"');
  const { page, reaches, command } = await player({ game, byCommand: true });
  expect(await noticeWith(page, 'has changed')).toContain('game.js has been edited');
  expect(command.output.stderr).toContain('the build differs');
  await page.waitForSelector('.divergence:not([hidden])');
  await page.keyboard.press('End');
  expect(await noticeWith(page, 'diverged at tick 1,000')).toContain('differs from the recording');
  await reaches(1000);
  // The offer is within reach even beside the panel of a phone that is held sideways.
  await page.keyboard.press('i');
  await page.waitForSelector('.row.changed');
  await reaches(1000);
  const { width } = await (await page.waitForSelector('.notice.verdict .text')).boundingBox();
  expect(width).toBeGreaterThan(150);
  await press(page, 'Go on unchecked');
  await page.waitForFunction('shown.tick > 1000');
  await page.keyboard.press('End');
  await noticeWith(page, 'Played unchecked');
  await reaches(TICKS);
});

test('a crash and a pinned value are shown with their lines', async () => {
  const game = gameWith('if (ctx.tick === 5) throw new Error("planned")');
  const lineOf = (code) => game.split('\n').findIndex((line) => line.includes(code)) + 1;
  const { page } = await player({ game, hash: '#tick=5' });
  expect(await noticeWith(page, 'planned')).toContain(`game.js:${lineOf('planned')}`);
  await page.keyboard.press('i');
  await page.locator('.row[data-path="hero.x"]').click();
  expect(await textWith(page, '.origin', 'written at')).toContain(`game.js:${lineOf('hero.x +=')}`);
});

test("a page's recording seeks both ways, and plays to a match", async () => {
  const folder = join(ROOT, 'test/fixtures/v2/deployed');
  const page = await openTab(`${await servedPlayer(folder, 'game.retick', '')}#tick=2`);
  const score = () => page.evaluate(`${SHOWN_GAME}.document.querySelector('p').textContent`);
  await restsAt(page, 2);
  expect(await score()).toBe('2');
  await page.keyboard.press('Home');
  await restsAt(page, 0);
  expect(await score()).toBe('');
  await press(page, 'Play');
  await noticeWith(page, 'The replay matches');
  expect(await score()).toBe('3');
});

test('a game with no draw says so, and opens with its state in view', async () => {
  const { page } = await player({ game: gameWith().replace('draw(', 'unused('), hash: '#tick=9' });
  await page.waitForSelector('.stage.blank');
  await page.waitForSelector('.changed[data-path=tick]');
});

test('a game whose module waits for something as it loads seeks like any other', async () => {
  const game = `await new Promise((wake) => setTimeout(wake, 100));\n${gameWith()}`;
  const { page, reaches } = await player({ game, hash: '#tick=2000' });
  await reaches(2000);
  await page.keyboard.press('[');
  await reaches(1800);
});

test('a slow seek shows its progress, and can be cancelled', async () => {
  const slow = 'if (globalThis.slow) for (const end = slow() + 30; slow() < end; );';
  const before = 'globalThis.slow = performance.now.bind(performance)';
  const { page } = await player({ game: gameWith(slow), before });
  await page.keyboard.press('End');
  await page.waitForFunction(
    "document.querySelector('.seeking:not([hidden]) progress')?.value > 0",
  );
  await press(page, 'Cancel');
  const slider = await page.waitForSelector('[aria-busy=false]');
  const tick = Number(await slider.evaluate((each) => each.ariaValueNow));
  expect(tick).toBeLessThan(TICKS);
  expect(await page.evaluate('shown.tick')).toBe(tick);
});

test('a take-over is a new file, and leaves the original and the saves alone', async () => {
  const { page, reaches, folder, file, command } = await player({
    hash: '#tick=3000',
    byCommand: true,
  });
  await reaches(3000);
  await page.evaluate("localStorage.setItem('last', 'mine')");
  await press(page, 'Take over');
  await page.waitForSelector('.recording');
  await page.keyboard.press('q');
  await ticksPass(page);
  await press(page, 'Stop');
  await page.waitForSelector('[role=slider]');
  expect(await page.evaluate('({ ...localStorage })')).toEqual({ last: 'mine' });
  command.child.kill('SIGINT');
  const saved = (await command.ended).json.at(-1);
  const { status, result } = await verdictOf(folder, saved.file);
  expect([status, result.hero, result.log]).toEqual(['match', saved.result.hero, saved.result.log]);
  const events = result.log.map(({ type, key = '' }) => type + key);
  expect(events).toEqual(['keydownz', 'keyupz', 'keydownq', 'text', 'keyupq', 'close']);
  expect(bytesOf(folder, file)).toEqual(recorded);
  expect(readdirSync(folder).filter((name) => name.endsWith('.retick'))).toHaveLength(2);
});

test('a dropped or chosen file plays, or gets a plain message and changes nothing', async () => {
  const { page, reaches, folder } = await player({ hash: '#tick=50' });
  const drop = (name, bytes) =>
    page.evaluate(
      (name, bytes) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      },
      name,
      [...bytes],
    );
  writeFileSync(join(folder, 'other.js'), probe({ fields: "name: 'chess'" }));
  const refused = [
    [
      'chess',
      await recordTo(folder, 'other', { game: 'other.js', ticks: 5 }),
      'a recording of "chess", but the game is "probe"',
    ],
    ['cat.png', Buffer.from('a picture'), 'not a retick recording'],
    ['bent', recorded.with(500, ~recorded[500]), 'damaged'],
  ];
  for (const [name, bytes, words] of refused) {
    await drop(name, bytes);
    expect(await noticeWith(page, `Cannot play ${name}`)).toContain(words);
  }
  await reaches(50);

  await drop('cut', recorded.subarray(0, -3));
  await page.waitForFunction("document.querySelector('.heading p').textContent === 'cut'");
  await page.keyboard.press('End');
  await noticeWith(page, 'Cut short at tick 3,600');

  await recordTo(folder, 'short.retick', { ticks: 7 });
  const [chooser] = await Promise.all([page.waitForFileChooser(), press(page, 'Open a recording')]);
  await chooser.accept([join(folder, 'short.retick')]);
  await noticeWith(page, 'The replay matches');
  await reaches(7);
});
