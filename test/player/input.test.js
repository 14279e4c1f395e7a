import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../../dist/node/http/server.js';
import { verdictOf } from '../cli/in-process.js';
import { ROOT, scratch } from '../support/cli.js';
import {
  beepFile,
  listenIn,
  noticeWith,
  press,
  probe,
  screenPoints,
  servedRecorder,
  ticksPass,
  useBrowser,
} from './support.js';

const openTab = useBrowser();
let built;

/** A page of a library user's: a styled canvas, a field, and a run that steps when it is told to. */
async function libraryPage(viewport, platform = 'Linux x86_64') {
  const contents = `import { attachInput, record } from './src/index.ts';
    const game = { screen: { width: 100, height: 50 }, setup: () => ({}), update(_, ctx) { globalThis.got = ctx.inputs } };
    const run = await record(game);
    Object.defineProperty(navigator, 'platform', { value: new URL(location).searchParams.get('on') });
    globalThis.detach = attachInput(run, document.querySelector('canvas'));
    globalThis.step = () => (run.step(), got);`;
  const stdin = { contents, resolveDir: ROOT };
  built ??= await build({ stdin, bundle: true, write: false, format: 'esm' });
  const style = 'width:200px; height:200px; border:7px solid; padding:3px; object-fit:contain';
  const body = `<body style="margin:0; height:3000px"><canvas width=400 height=200 style="${style}"></canvas>
    <input><iframe></iframe><script type=module>${built.outputFiles[0].text}</script>`;
  const server = await serve({ handle: () => ({ type: 'text/html; charset=utf-8', body }) });
  onTestFinished(() => server.close());
  const page = await openTab(`${server.url}?on=${platform}`, { viewport });
  await page.waitForFunction('globalThis.step');
  // The picture is 200 by 100, and stands 10 from the left and 60 from the top.
  return { page, step: () => page.evaluate('step()'), at: (x, y) => [10 + 2 * x, 60 + 2 * y] };
}

test('mouse, wheel and keys arrive in order, in screen units, with moves coalesced', async () => {
  const { page, step, at } = await libraryPage();
  await page.mouse.move(...at(20, 10), { steps: 5 });
  await page.mouse.down();
  await page.mouse.down({ button: 'right' });
  await page.mouse.up({ button: 'right' });
  await page.mouse.move(...at(150, 10));
  await page.mouse.up();
  expect(await step()).toEqual([
    { type: 'pointermove', x: 20, y: 10, button: 0 },
    { type: 'pointerdown', x: 20, y: 10, button: 0 },
    { type: 'pointerdown', x: 20, y: 10, button: 2 },
    { type: 'pointerup', x: 20, y: 10, button: 2 },
    { type: 'pointermove', x: 150, y: 10, button: 0 },
    { type: 'pointerup', x: 150, y: 10, button: 0 },
  ]);

  await page.mouse.move(...at(50, 25));
  await page.mouse.wheel({ deltaY: 120 });
  const wheel = await page.waitForFunction("step().find(({ type }) => type === 'wheel')");
  expect(await wheel.jsonValue()).toEqual({ type: 'wheel', x: 50, y: 25, deltaX: 0, deltaY: 120 });

  await page.keyboard.down('Shift');
  await page.keyboard.down('KeyA');
  await page.keyboard.down('KeyA');
  await page.keyboard.up('Shift');
  await page.keyboard.press('PageDown');
  expect(await step()).toEqual([
    { type: 'keydown', code: 'ShiftLeft', key: 'Shift', shift: true },
    { type: 'keydown', code: 'KeyA', key: 'A', shift: true },
    { type: 'text', text: 'A' },
    { type: 'text', text: 'A' },
    { type: 'keyup', code: 'ShiftLeft', key: 'Shift' },
    { type: 'keydown', code: 'PageDown', key: 'PageDown' },
    { type: 'keyup', code: 'PageDown', key: 'PageDown' },
  ]);
  expect(await page.evaluate('scrollY')).toBe(0);

  // What is typed into the page's own field is not the game's, but the key that it holds is.
  await page.type('input', 'secret');
  await page.keyboard.up('KeyA');
  expect(await step()).toEqual([{ type: 'keyup', code: 'KeyA', key: 'a' }]);

  await page.evaluate('detach()');
  await page.mouse.click(...at(5, 5));
  await page.keyboard.press('x');
  expect(await step()).toEqual([]);
});

test.for([
  ['MacIntel', '+KeyA +MetaLeft +KeyS -KeyA -KeyS -MetaLeft +KeyA'],
  ['Win32', '+KeyA +MetaLeft +KeyS -MetaLeft'],
])('on %s, what letting go of Command does to the other keys', async ([platform, expected]) => {
  const { page, step } = await libraryPage(undefined, platform);
  for (const key of ['KeyA', 'MetaLeft', 'KeyS']) await page.keyboard.down(key);
  await page.keyboard.up('MetaLeft');
  // It repeats, as it is still down.
  for (const key of ['KeyA', 'KeyA']) await page.keyboard.down(key);
  const keys = (await step()).filter(({ code }) => code);
  const signed = keys.map(({ type, code }) => (type === 'keydown' ? '+' : '-') + code);
  expect(signed.join(' ')).toBe(expected);
});

test('fingers are told apart, and one that is cancelled lets go where it was', async () => {
  const { page, step, at } = await libraryPage({ width: 600, height: 400, hasTouch: true });
  const first = await page.touchscreen.touchStart(...at(10, 10));
  await page.touchscreen.touchStart(...at(80, 40));
  await first.end();
  await page.evaluate(() => {
    const cancel = { pointerType: 'touch', bubbles: true };
    addEventListener('pointerdown', ({ pointerId, target }) =>
      target.dispatchEvent(new PointerEvent('pointercancel', { ...cancel, pointerId })),
    );
  });
  await page.touchscreen.touchStart(...at(30, 30));
  const touch = (type, x, y, pointerId) => ({
    type,
    x,
    y,
    button: 0,
    pointerType: 'touch',
    pointerId,
  });
  expect(await step()).toEqual([
    touch('pointerdown', 10, 10, 0),
    touch('pointerdown', 80, 40, 1),
    touch('pointerup', 10, 10, 0),
    touch('pointerdown', 30, 30, 0),
    touch('pointerup', 30, 30, 0),
  ]);
});

test('a gamepad is sent when it changes by more than a tremble', async () => {
  const { page, step } = await libraryPage();
  expect(await step()).toEqual([]);
  // No browser lets a test plug one in.
  const plug = (axis) =>
    page.evaluate((axis) => {
      const pad = { connected: true, buttons: [{ value: 1 }], axes: [axis] };
      navigator.getGamepads = () => [null, axis === null ? null : pad];
    }, axis);
  const pad = { type: 'gamepad', index: 1 };
  await plug(0.5);
  expect(await step()).toEqual([{ ...pad, connected: true, buttons: [1], axes: [0.5] }]);
  await plug(0.501);
  expect(await step()).toEqual([]);
  await plug(null);
  expect(await step()).toEqual([{ ...pad, connected: false, buttons: [], axes: [] }]);
});

async function playing(files, options) {
  const folder = scratch(files);
  const page = await openTab(await servedRecorder(folder), options);
  await page.waitForFunction('globalThis.shown');
  return { folder, page };
}

/** The window really loses the focus, and the keys then go elsewhere. */
const focusElsewhere = () => document.body.appendChild(document.createElement('iframe')).focus();
const focusBack = () => focus();

test.each([
  ['walks on', '', true],
  ['stops, in a game that clears its keys', "if (type === 'blur') state.held = false;", false],
])('a hero whose key is let go in another window %s, on replay too', async (_, clear, held) => {
  const walker = (clearing) =>
    probe({
      setup: 'state.x = 0',
      update: `for (const { type } of ctx.inputs) {
        if (type.startsWith('key')) state.held = type === 'keydown'; ${clearing} }
        if (state.held) state.x++;`,
    });
  const other = clear ? '' : "if (type === 'blur') state.held = false;";
  const { folder, page } = await playing({ 'game.js': walker(clear), 'twin.js': walker(other) });
  await page.keyboard.down('ArrowRight');
  await page.waitForFunction('shown.x > 5');
  await page.evaluate(focusElsewhere);
  await page.keyboard.up('ArrowRight');
  await ticksPass(page, 5);
  await page.evaluate(focusBack);
  await ticksPass(page, 20);
  await press(page, 'Stop');
  await page.waitForSelector('[role=slider]');
  for (const move of [focusElsewhere, focusBack]) await page.evaluate(move);
  await noticeWith(page, 'The replay matches');

  const { status, result } = await verdictOf(folder, 'a.retick');
  expect([status, result.held]).toEqual(['match', held]);
  expect(result.log.map(({ type }) => type)).toEqual(['keydown', 'blur', 'focus', 'close']);
  expect(await page.evaluate('shown')).toEqual(result);
  const twin = await verdictOf(folder, 'a.retick', 'twin.js');
  expect([twin.status, twin.tick - result.log[1].tick < 2]).toEqual(['diverged', true]);
});

test('several presses of one key between two ticks are all shots', async () => {
  const gun = (count) =>
    probe({
      fields: 'ticksPerSecond: 0.01',
      setup: 'state.shots = 0',
      update: `state.shots += ${count}`,
    });
  const { folder, page } = await playing({
    'game.js': gun("ctx.inputs.filter(({ type }) => type === 'keydown').length"),
    'twin.js': gun("Number(ctx.inputs.some(({ type }) => type === 'keydown'))"),
  });
  for (const move of ['down', 'up', 'down', 'up', 'down']) await page.keyboard[move]('ArrowUp');
  await press(page, 'Stop');
  await page.waitForSelector('[role=slider]');
  const verdict = await verdictOf(folder, 'a.retick');
  expect(verdict).toMatchObject({ status: 'match', ticks: 1, result: { shots: 3 } });
  expect((await verdictOf(folder, 'a.retick', 'twin.js')).status).toBe('diverged');
});

test('sounds from files and from samples reach the loudspeaker, and stop', async () => {
  const game = probe({
    fields: `sounds: {
      beep: { durationMs: 250, url: './sounds/beep.wav' },
      hum: { durationMs: 1000, samples: (rate) => new Float32Array(rate).fill(0.5) },
      lost: { durationMs: 100, url: 'nowhere.ogg' } }`,
    update: `for (const { type, text } of ctx.inputs) {
      if (type === 'pointerdown') ctx.audio.play('hum', { loop: true, volume: 0.5 });
      if (text === 's') ctx.audio.stop();
      if (text === 'b') ctx.audio.play('lost') && ctx.audio.play('beep', { pitch: 0.25 }); }`,
  });
  const files = { 'game.js': game, 'sounds/beep.wav': beepFile() };
  const { folder, page } = await playing(files, { before: listenIn });
  await page.mouse.click(...(await screenPoints(page))(50, 50));
  await page.waitForFunction('loudness() === 0.25');
  await page.keyboard.press('s');
  await page.waitForFunction('loudness() === 0');
  await page.keyboard.press('b');
  await page.waitForFunction('started.length === 2');
  expect(await page.evaluate('started')).toMatchObject([
    { loop: true, pitch: 1, seconds: 1 },
    { loop: false, pitch: 0.25, seconds: expect.closeTo(0.25) },
  ]);
  await press(page, 'Stop');
  await page.waitForSelector('[role=slider]');
  expect((await verdictOf(folder, 'a.retick')).status).toBe('match');
});
