import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readHeader } from '../../src/format/header.ts';
import { openPageVerifier } from '../../src/host/page/verifier.ts';
import { serve } from '../../src/host/server.ts';
import { ROOT } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { html, PIXEL, reach, workshop } from './support.js';

const shop = workshop();
const COUNTER = `var state = 0; setInterval(() => { if (state < 20) document.body.append(++state); }, 5);`;
const counted = (page) => reach(page, 'state === 20');

test('a verifier can make demands of a page recording', async (context) => {
  needBrowsers(context, 'chromium');
  shop.write({ 'index.html': html('<script src="game.js"></script>'), 'game.js': COUNTER });
  const { bytes, ticks } = await shop.record(counted);
  const { seed } = readHeader(bytes);
  const status = async (options, file = bytes) =>
    (await shop.verify('chromium', file, options)).status;
  expect(await status({ expect: { seed }, maxTicks: ticks, strict: true })).toBe('match');
  expect(await status({ expect: { seed: seed ^ 1 } })).toBe('rejected');
  expect(await status({ maxTicks: ticks - 1 })).toBe('rejected');
  expect(await status({}, bytes.subarray(0, -1))).toBe('incomplete');
  expect(await status({}, Buffer.from('not a recording'))).toBe('error');

  shop.change('game.js', 'append(++state)', "append(++state + (state === 7 ? '!' : ''))");
  expect(await shop.verify('chromium', bytes)).toMatchObject({ status: 'diverged', tick: 7 });
  expect(await status({ checks: 'asserts' })).toBe('match');
  expect(await shop.verify('chromium', bytes, { strict: true })).toMatchObject({
    status: 'rejected',
    changed: [{ file: 'game.js' }],
  });
  shop.change('game.js', 'state < 20', 'state < 19');
  expect(await status({ checks: 'asserts' })).toBe('diverged');
  expect(await shop.verify('chromium', bytes, { checks: 'none' })).toMatchObject({
    status: 'match',
    result: 19,
  });

  shop.remove('game.js');
  expect(await shop.verify('chromium', bytes)).toMatchObject({
    status: 'error',
    message: expect.stringContaining('the script /game.js'),
  });
});

test('a page whose script never loaded does not match', async (context) => {
  needBrowsers(context, 'chromium');
  shop.write({ 'index.html': html('<script src="absent.js"></script>') });
  const { bytes, said } = await shop.record((page) => page.keyboard.press('a'));
  expect(said).toContain('The script /absent.js did not load');
  expect(await shop.verify('chromium', bytes)).toMatchObject({
    status: 'error',
    message: expect.stringContaining('/absent.js'),
  });
});

test('a missing file is named, and so is one that never comes', async (context) => {
  needBrowsers(context, 'chromium');
  const script = `var state = 0;
    Object.assign(new Image(), { onload: () => { state++; }, src: 'hero.png' });
    new Worker('worker.js').onmessage = () => { state++; };`;
  const worker = 'createImageBitmap(new ImageData(1, 1)).then(postMessage);';
  shop.write({ 'index.html': html('', script), 'hero.png': PIXEL, 'worker.js': worker });
  const { bytes } = await shop.record((page) => reach(page, 'state === 2'));
  shop.write({ 'worker.js': '' });
  expect(await shop.verify('chromium', bytes)).toMatchObject({
    status: 'error',
    message: expect.stringMatching(/message 1 from Worker, and timed out/),
  });
  shop.write({ 'worker.js': worker });
  shop.remove('hero.png');
  expect(await shop.verify('chromium', bytes)).toMatchObject({
    status: 'error',
    message: expect.stringContaining('/hero.png'),
  });
});

test('what cannot be made exact is named while recording, and in the verdict', async (context) => {
  needBrowsers(context, 'chromium');
  const script = `var state = 0; new WeakRef({});
    navigator.locks.request('save', () => { state = 1; });`;
  shop.write({ 'index.html': html('<iframe src="ad.html"></iframe>', script), 'ad.html': 'Buy' });
  const { bytes, said } = await shop.record((page) => reach(page, 'state'));
  expect(said).toMatch(/WeakRef shows.*The frame \/ad.html is not recorded/s);
  const { status, findings } = await shop.verify('chromium', bytes);
  expect([status, findings.length]).toEqual(['match', 2]);
});

test('the script tag hands over a file on demand and on a crash, with no server of ours', async (context) => {
  needBrowsers(context, 'chromium');
  const script = `var state = 0;
    retick.onError((bytes) => { window.crash = [...bytes]; });
    fetch('api/daily').then((response) => response.json()).then(({ bonus }) => {
      onkeydown = () => {
        document.body.append(state += bonus + Math.random());
        if (state > 20) null.boom;
      };
    });`;
  const tag = '<script src="retick-page.js" data-name="daily" data-watch="state"></script>';
  shop.write({ 'index.html': html(tag, script) });
  shop.copy(join(ROOT, 'dist/retick-page.js'), 'retick-page.js');
  const handle = ({ url }) =>
    url.pathname === '/api/daily' ? { type: 'application/json', body: '{"bonus":10}' } : undefined;
  const site = await serve({ root: shop.target.path, handle });
  onTestFinished(() => site.close());
  const page = await shop.newTab();
  await page.goto(`${site.url}index.html`);
  await reach(page, 'onkeydown');
  await page.keyboard.press('a');
  const early = Uint8Array.from(await page.evaluate(async () => [...(await retick.bytes())]));
  const state = await page.evaluate('state');
  await page.keyboard.press('a');
  const crash = Uint8Array.from(await (await reach(page, 'window.crash')).jsonValue());
  await page.close();

  expect(state).toBeGreaterThan(10);
  expect(await shop.verify('chromium', early)).toMatchObject({
    status: 'match',
    result: state,
    header: { name: 'daily' },
  });
  expect(await shop.verify('chromium', crash)).toMatchObject({
    status: 'crashed',
    message: expect.stringContaining('boom'),
    at: { file: expect.stringMatching(/index\.html$/), line: 9 },
  });
  shop.change('index.html', 'null.boom', '0');
  expect(await shop.verify('chromium', crash)).toMatchObject({
    status: 'diverged',
    message: expect.stringContaining('but not now'),
  });
});

test('game code that the browser starts in a way of its own is named by its line', async (context) => {
  needBrowsers(context, 'chromium');
  const script = `var state;
    onkeydown = () => document.startViewTransition(() => { state = Math.random(); });`;
  shop.write({ 'index.html': html('', script) });
  const { bytes, said, result } = await shop.record(async (page) => {
    await page.keyboard.press('a');
    await reach(page, 'state');
  });
  expect(said).toContain('Code at /index.html:5 ran outside any task');
  expect(await shop.verify('chromium', bytes)).toMatchObject({ status: 'match', result });
});

test('Node is refused as an engine', async () => {
  await expect(openPageVerifier(shop.target, 'node')).rejects.toThrow(/replays in a browser/);
});
