import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readHeader } from '../../src/format/header.ts';
import { ROOT } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { html, PIXEL, reach, stopRecording, workshop } from './support.js';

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
    message: 'The script /game.js did not load. It did when recorded.',
  });
});

test('a page whose script did not load matches only if it answered input all the same', async (context) => {
  needBrowsers(context, 'chromium');
  const verdictFor = async (body, script) => {
    shop.write({ 'index.html': html(body, `${COUNTER} ${script}`) });
    const { bytes, said } = await shop.record(async (page) => {
      await counted(page);
      await page.keyboard.press('a');
    });
    const { status, message, findings } = await shop.verify('chromium', bytes);
    expect(said).toContain('Warning');
    return `${status}: ${message ?? findings[0].message}`;
  };
  const absent = '<script src="absent.js"></script>';
  const importing = '<script type="module">import "./absent.js"</script>';
  expect(await verdictFor(absent, '')).toMatch(/^error: The script \/absent.js did not load/);
  expect(await verdictFor(importing, '')).toMatch(/^error: .*a module that it imports/);
  expect(await verdictFor('<script>new Engine()</script>', '')).toMatch(/^crashed: .*Engine/);
  expect(await verdictFor(absent, "onkeydown = () => document.body.append('!');")).toMatch(
    /^match: The script \/absent.js did not load/,
  );
});

test('an async function must throw as it did when recorded', async (context) => {
  needBrowsers(context, 'chromium');
  const script = `var state = 0;
    onkeydown = async () => { if (++state === 2) null.boom; };`;
  shop.write({ 'index.html': html('', script) });
  const sound = await shop.record((page) => page.keyboard.type('a'));
  const broken = await shop.record(async (page) => {
    await Promise.all([
      new Promise((heard) => page.once('pageerror', heard)),
      page.keyboard.type('ab'),
    ]);
  });
  const verdictOf = ({ bytes }) => shop.verify('chromium', bytes);
  expect(await verdictOf(broken)).toMatchObject({ status: 'crashed', at: { line: 5 } });
  shop.change('index.html', '=== 2', '=== 1');
  expect(await verdictOf(sound)).toMatchObject({ status: 'diverged', tick: 1, at: { line: 5 } });
  shop.change('index.html', 'null.boom', '0');
  expect((await verdictOf(broken)).message).toMatch(/rejected .* when recorded, but not now/);
});

test('a missing file is named, and so is a worker that does nothing', async (context) => {
  needBrowsers(context, 'chromium');
  const script = `var state = 0;
    Object.assign(new Image(), { onload: () => { state++; }, src: 'hero.png' });
    new Worker('worker.js').onmessage = () => { state++; };`;
  const worker = 'createImageBitmap(new ImageData(1, 1)).then(postMessage);';
  shop.write({ 'index.html': html('', script), 'hero.png': PIXEL, 'worker.js': worker });
  const { bytes } = await shop.record((page) => reach(page, 'state === 2'));
  shop.write({ 'worker.js': '' });
  expect(await shop.verify('chromium', bytes)).toMatchObject({
    status: 'diverged',
    message: expect.stringContaining('In the worker /worker.js'),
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
  shop.write({ 'index.html': html('<iframe srcdoc="<script>1</script>"></iframe>', script) });
  const { bytes, said } = await shop.record((page) => reach(page, 'state'));
  expect(said).toMatch(/WeakRef shows.*The frame in srcdoc is not recorded/s);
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
  const handle = ({ url }) =>
    url.pathname === '/api/daily' ? { type: 'application/json', body: '{"bonus":10}' } : undefined;
  const { page } = await shop.visitDeployed({ path: 'index.html', handle });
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

test('a page recording of format version 1 still matches', async (context) => {
  needBrowsers(context, 'chromium');
  const folder = join(ROOT, 'test/fixtures/v1/page');
  const bytes = readFileSync(join(folder, 'game.retick'));
  shop.copy(folder, '.');
  const verdict = await shop.verify('chromium', bytes, { strict: true });
  expect(verdict).toMatchObject({ status: 'match', ticks: 89, header: { formatVersion: 1 } });
  expect(verdict.findings).toBeUndefined();
  expect(verdict.result).toEqual({
    angle: -0.9730499999999992,
    radius: 28.228076360444554,
    turns: 3,
    stars: [0.6527278347519311, 0.9038240314647524, 0.4831042797006203],
    best: '12',
  });

  shop.change('game.js', '** 1.1', '** 1.2');
  expect(await shop.verify('chromium', bytes)).toMatchObject({ status: 'diverged', tick: 7 });
});

test('Node is refused as an engine', async () => {
  await expect((await shop.open()).startReplayer('node')).rejects.toThrow(/replays in a browser/);
});

test('a page of which nothing can be checked is no plain match', async (context) => {
  needBrowsers(context, 'chromium');
  const played = async (files, play = (page) => page.keyboard.press('a')) => {
    shop.write(files);
    const { bytes, said } = await shop.record(play);
    expect(said).toContain('Nothing that this page did after loading can be checked');
    return (options) => shop.verify('chromium', bytes, options);
  };
  const hidden = await played({ 'index.html': html('', 'let n = 0; onkeydown = () => n++;') });
  const findings = [{ message: expect.stringContaining('Name its state with --watch') }];
  expect(await hidden()).toMatchObject({ status: 'match', findings });
  expect(await hidden({ strict: true })).toMatchObject({ status: 'rejected' });

  const framed = await played({
    'index.html': html('<iframe srcdoc="<script>1</script>"></iframe>'),
  });
  const rejected = (what) => ({ status: 'rejected', message: expect.stringContaining(what) });
  expect(await framed()).toMatchObject(rejected('The frame in srcdoc is not recorded'));

  const shared =
    "const { port } = new SharedWorker('w.js'); onkeydown = () => port.postMessage(1);";
  const inWorker = await played({ 'index.html': html('', shared), 'w.js': '' });
  expect(await inWorker()).toMatchObject(rejected('the worker (/w.js) is not recorded'));

  const handOver = `const canvas = view.transferControlToOffscreen();
    const memory = new SharedArrayBuffer(8);
    new Worker('w.js').postMessage([canvas, memory], [canvas]);
    onkeydown = () => (view.className = 'playing');`;
  shop.write({ 'index.html': html('<canvas id="view"></canvas>', handOver) });
  const { bytes } = await shop.record((page) => page.keyboard.press('a'));
  expect(await shop.verify('chromium', bytes)).toMatchObject(rejected('threads that share memory'));
});

test('a recorder that is added late says so, and still hands over a file', async (context) => {
  needBrowsers(context, 'chromium');
  shop.write({ 'index.html': html('', 'let n = 0; onkeydown = () => n++;') });
  const { page, said } = await shop.visitDeployed();
  await page.addScriptTag({ url: 'retick-page.js' });
  await page.keyboard.press('a');
  const bytes = await stopRecording(page);
  const late = expect.stringContaining("The recorder was not the page's first script");
  expect(said).toContainEqual(late);
  expect(await shop.verify('chromium', bytes)).toMatchObject({ status: 'rejected', message: late });
});

test.for([
  ['type="module"', false],
  ['defer', false],
  ['type="module" async', true],
  ['', true],
])('behind <script %s>, the recorder is late: %s', async ([attributes, isLate], context) => {
  needBrowsers(context, 'chromium');
  shop.write({
    'index.html': `<!doctype html><script ${attributes} src="game.js"></script>
      <script src="retick-page.js"></script><body>`,
    'game.js': COUNTER.replace('var ', 'globalThis.'),
  });
  const { page, said } = await shop.visitDeployed();
  await counted(page);
  expect(said.some((text) => text.includes("not the page's first script"))).toBe(isLate);
  if (isLate) return;
  const bytes = await stopRecording(page);
  expect(await shop.verify('chromium', bytes)).toMatchObject({ status: 'match' });
  shop.change('game.js', 'append(++state)', "append(++state + (state === 7 ? '!' : ''))");
  expect(await shop.verify('chromium', bytes)).toMatchObject({ status: 'diverged', tick: 7 });
});
