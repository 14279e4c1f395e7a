// Workers and frames, beyond the plain replays of realm-traps.js.
import { expect, onTestFinished, test } from 'vitest';
import { launchPuppeteer } from '../../src/node/browsers/puppeteer.ts';
import { retick, scratch, startRetick } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { html, reach, stopRecording, workshop } from './support.js';

const shop = workshop();
const FORWARDER = html(
  '',
  `var state; const worker = new Worker('w.js');
  worker.onmessage = ({ data }) => { state = data; };
  worker.onerror = () => { state = 'broken'; };
  onkeydown = () => worker.postMessage(1);`,
);
const pressed = async (page) => {
  await page.keyboard.press('a');
  await reach(page, 'state');
};

test("a worker's crash has its line", async (context) => {
  needBrowsers(context, 'chromium');
  shop.write({ 'index.html': FORWARDER, 'w.js': 'onmessage = () => {\n  null.boom;\n};' });
  const { bytes } = await shop.record(pressed);
  expect(await shop.verify('chromium', bytes)).toMatchObject({
    status: 'crashed',
    at: { file: expect.stringMatching(/w\.js$/), line: 2 },
  });
  shop.change('w.js', 'null.boom', '');
  expect((await shop.verify('chromium', bytes)).message).toMatch(/worker.*but not now/);
});

test('the messages of a task that never ends are stored, with a warning', async (context) => {
  needBrowsers(context, 'chromium');
  const worker = 'onmessage = () => { postMessage(7); for (;;); };';
  shop.write({ 'index.html': FORWARDER, 'w.js': worker });
  const { bytes, said } = await shop.record(async (page) => {
    await pressed(page);
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 1500)));
  });
  expect(said).toContain('took seconds or never ended');
  expect(await shop.verify('chromium', bytes)).toMatchObject({ status: 'match', result: 7 });
  shop.change('index.html', 'state = data', 'state = -data');
  expect((await shop.verify('chromium', bytes)).status).toBe('diverged');
});

test('memory that threads share is reported', async (context) => {
  needBrowsers(context, 'chromium');
  shop.write({
    'index.html': FORWARDER.replace('postMessage(1)', 'postMessage(new SharedArrayBuffer(8))'),
    'w.js': 'onmessage = ({ data }) => postMessage(data.byteLength);',
  });
  const { bytes, said, result } = await shop.record(pressed);
  const warning = 'shares memory between threads';
  expect([result, said]).toEqual([8, expect.stringContaining(warning)]);
  expect((await shop.verify('chromium', bytes)).findings[0].message).toContain(warning);
});

test("diagnose names the line of a worker's draw call, and of a class", async (context) => {
  needBrowsers(context, 'chromium');
  const worker = `const pen = new OffscreenCanvas(9, 9).getContext('2d');
    onmessage = () => {
      pen.fillRect(5, 0, 1, 1);
      postMessage('won');
    };`;
  const page = FORWARDER.replace('state = data;', 'state = 1;\ndocument.body.className = data;');
  shop.write({ 'index.html': page, 'w.js': worker });
  const { file } = await shop.record(pressed);
  const differences = async (files) => {
    const cwd = scratch({ 'index.html': page, 'w.js': worker, ...files });
    const args = ['diagnose', '.', file, '--against', shop.target.path, '--engine', 'chromium'];
    return (await retick([...args, '--json'], { cwd })).json[0].differences;
  };
  expect(await differences({ 'w.js': worker.replace('5', '6') })).toMatchObject([
    { path: 'draws[0]', writtenAt: { file: 'w.js', line: 3 } },
  ]);
  expect(await differences({ 'index.html': page.replace('= data', '= "lost"') })).toMatchObject([
    { path: 'elements[0]', expected: '<body class=won>', writtenAt: { line: 6 } },
  ]);
});

test('the script tag records workers, and frames that have the tag too', async (context) => {
  needBrowsers(context, 'chromium');
  const tag = '<script src="retick-page.js" data-watch="state"></script>';
  shop.write({
    'index.html': FORWARDER.replace(
      '<body>',
      `<body>${tag}<iframe src="dice.html"></iframe>`,
    ).replace('postMessage(1)', 'postMessage(frames[0].roll() + location.href)'),
    'dice.html': html(tag, 'var roll = () => Math.random();'),
    'w.js': 'onmessage = ({ data }) => postMessage(data + Math.random());',
  });
  // The site has the game in a folder, and the copy that replays it has not.
  const handle = (exchange) => {
    exchange.url.pathname = exchange.url.pathname.replace('/games/dice', '');
  };
  const { page } = await shop.visitDeployed({ path: 'games/dice/', handle });
  await pressed(page);
  const result = await page.evaluate('state');
  const bytes = await stopRecording(page);
  const verdict = await shop.verify('chromium', bytes);
  expect([verdict.status, verdict.result, verdict.findings]).toEqual(['match', result, undefined]);
  shop.change('dice.html', 'Math.random()', '-Math.random()');
  expect((await shop.verify('chromium', bytes)).status).toBe('diverged');
});

test("the player keeps within a browser's flood protection, with a frame and a worker", async (context) => {
  needBrowsers(context, 'chromium');
  const game = `var state = [0, ''];
    const worker = new Worker('w.js');
    worker.onmessage = ({ data }) => { state = [data, location.hash]; };
    onkeydown = () => setInterval(() => {
      if (frames[0].steps === 300) return;
      history.replaceState(null, '', '#' + ++frames[0].steps);
      worker.postMessage(Number(location.hash.slice(1)));
    }, 1);`;
  shop.write({
    'index.html': html('<iframe src="count.html"></iframe>', game),
    'count.html': html('', 'var steps = 0;'),
    'w.js': 'onmessage = ({ data }) => postMessage(data);',
  });
  const { file, ticks, result } = await shop.record(async (page) => {
    await page.keyboard.press('a');
    await reach(page, 'state[0] === 300');
  });
  expect(result).toEqual([300, '#300']);
  const asShipped = { ignoreDefaultArgs: ['--disable-ipc-flooding-protection'] };
  const browser = await launchPuppeteer('chromium', {}, asShipped);
  onTestFinished(() => browser.close());
  const playing = startRetick(['play', shop.target.path, file, '--no-open'], { cwd: scratch() });
  const page = await browser.newPage();
  await page.goto(`${await playing.url()}#tick=${ticks}`);
  const ending = async () => {
    await reach(page, 'frames[0].__retickReplay.stop');
    return page.evaluate('[frames[0].__retickReplay.stop.status, frames[0].state]');
  };
  expect(await ending()).toEqual(['match', result]);
  // An open player would take the edit for a reason to rerun.
  await page.goto('about:blank');
  shop.change('index.html', "'#' +", "'#1' +");
  await page.goto(`${await playing.url()}#tick=${ticks}`);
  expect((await ending())[0]).toBe('diverged');
});
