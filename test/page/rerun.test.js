// What a rerun makes of edits. replays.test.js also reruns every trap after a harmless one.
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT, scratch, startRetick } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { html, PIXEL, reach, stopRecording, workshop } from './support.js';

const shop = workshop();

/** Reruns after each edit in turn, and checks that the new file verifies. */
async function rerunAfter(page, bytes, ...edits) {
  shop.write({ 'index.html': page });
  for (const [from, to] of edits) shop.change('index.html', from, to);
  const outcome = await shop.rerun(bytes);
  const { status, message } = await shop.verify('chromium', outcome.bytes);
  if (outcome.status !== 'crashed') expect([status, message]).toEqual(['match', undefined]);
  return outcome;
}

test('input finds its target in an edited page, or is reported', async (context) => {
  needBrowsers(context, 'chromium');
  const page = html(
    '<p><button>Sell</button><button>Buy</button></p><input id="who">',
    `var state = { gold: 0, name: '' };
    onclick = ({ target }) => { if (target.textContent === 'Buy') state.gold += 5; };
    who.oninput = () => { state.name = who.value; };
    onkeydown = ({ code }) => { if (code === 'Escape') state.gold *= 2; };`,
  );
  shop.write({ 'index.html': page });
  const { bytes, result } = await shop.record(async (tab) => {
    await tab.click('button + button');
    await tab.type('#who', 'Al');
    await tab.keyboard.press('Escape');
    await tab.keyboard.press('Shift');
  });
  expect(result).toEqual({ gold: 10, name: 'Al' });
  const after = (...edits) => rerunAfter(page, bytes, ...edits);
  expect(await after(['<p>', '<h1>Shop</h1><p><button>Help</button>'])).toMatchObject({
    status: 'passed',
    result,
  });
  expect(await after(['gold: 0', 'muted: false, gold: 0'])).toMatchObject({ status: 'passed' });
  const hiding = [
    'onclick =',
    'onpointerup = ({ target }) => { target.hidden = true; }; onclick =',
  ];
  expect(await after(hiding)).toMatchObject({ status: 'passed', result });
  // Nobody listened to these events, or read this field, when it was recorded.
  expect(
    await after(
      ['onclick', 'onpointerup'],
      ['onkeydown = ({ code })', 'onkeyup = ({ key: code })'],
    ),
  ).toMatchObject({ result });
  expect(await after(['+= 5', '+= 6'])).toMatchObject({
    status: 'changed',
    changes: [{ path: 'watch.gold', expected: 10, actual: 12 }],
  });
  for (const [edit, obstacle] of [
    ['', 'gone'],
    ['<button disabled>Buy</button>', 'disabled'],
    ['<button hidden>Buy</button>', 'hidden'],
  ]) {
    const { status, changes } = await after(['<button>Buy</button>', edit]);
    expect([status, changes[0].path]).toEqual(['changed', 'input']);
    expect(changes[0].message).toMatch(
      new RegExp(`The click at [\\d.]+ s cannot be delivered: button "Buy" is ${obstacle}`),
    );
  }
});

test('timers follow the recorded clock, and new assets take no time', async (context) => {
  needBrowsers(context, 'chromium');
  const page = html(
    '',
    `var state = { frames: 0, beats: 0 };
    const load = (name) => fetch(name).then((file) => file.blob()).then((blob) => new Promise((onload) => Object.assign(new Image(), { onload, src: URL.createObjectURL(blob) })));
    Promise.all(['a.png', 'b.png'].map(load)).then(() => {
      setInterval(() => { if (state.beats < 8) state.beats++; }, 30);
      requestAnimationFrame(function frame() { state.frames++; requestAnimationFrame(frame); });
    });`,
  );
  shop.write({ 'index.html': page, 'a.png': PIXEL, 'b.png': PIXEL, 'c.png': PIXEL });
  const { bytes, result } = await shop.record((tab) =>
    reach(tab, 'state.beats === 8 && state.frames > 50'),
  );
  const after = (...edits) => rerunAfter(page, bytes, ...edits);
  expect(await after(["['a.png'", "['c.png', 'a.png'"])).toMatchObject({
    status: 'passed',
    result,
    notes: [],
  });
  const timed = await after([
    'const load',
    'setTimeout(() => { state.at = performance.now(); }, 333); const load',
  ]);
  expect([timed.status, Math.floor(timed.result.at / 10)]).toEqual(['passed', 33]);
  const slower = await after(['}, 30)', '}, 60)']);
  expect(slower).toMatchObject({
    status: 'changed',
    result,
    changes: [{ message: expect.stringContaining('ends as recorded') }],
  });
});

test('outside answers go by name, and one that the file lacks is a failed request', async (context) => {
  needBrowsers(context, 'chromium');
  const heard = [];

  const server = createServer(({ url }, response) => {
    heard.push(url);
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end(url);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const site = `http://127.0.0.1:${server.address().port}`;
  const page = html(
    '',
    `var state = {};
    const ask = (name) => fetch('${site}/' + name).then((answer) => answer.text(), () => 'failed').then((text) => { state[name] = text; });
    onkeydown = () => { state.saved = localStorage.level; ask('one'); ask('two'); };`,
  );
  shop.write({ 'index.html': page });
  const { bytes, result } = await shop.record(async (tab) => {
    await tab.evaluate('localStorage.level = 4');
    await tab.keyboard.press('a');
    await reach(tab, 'state.one && state.two');
  });
  const request = `const x = new XMLHttpRequest(); x.open('POST', '${site}/log'); x.onerror = () => { state.log = 'failed'; }; x.send();`;
  const outcome = await rerunAfter(
    page,
    bytes,
    ["ask('one'); ask('two');", `ask('new'); ask('two'); ask('one'); ${request}`],
    ['state.saved =', 'state.muted = localStorage.muted; state.saved ='],
  );
  expect(outcome).toMatchObject({
    status: 'passed',
    result: { ...result, saved: '4', new: 'failed', log: 'failed' },
  });
  expect(outcome.notes.join()).toMatch(/"muted".*\/new, so the game got a failed request.*\/log/);
  expect(heard.sort()).toEqual(['/one', '/two']);
});

test('a fixed crash passes and plays on, and an error that the page lives through does not', async (context) => {
  needBrowsers(context, 'chromium');
  const page = html(
    '',
    `var state = 0, bag = {}, frames = 0;
    onkeydown = () => { bag = null; };
    requestAnimationFrame(function frame() { frames++; if (state < 5) state += 1; bag.size; requestAnimationFrame(frame); });`,
  );
  shop.write({ 'index.html': page });
  let framesAtCrash;
  const { bytes } = await shop.record(async (tab) => {
    await reach(tab, 'state === 5');
    await tab.keyboard.press('a');
    await tab.evaluate(() => new Promise((resolve) => setTimeout(resolve, 300)));
    framesAtCrash = await tab.evaluate('frames');
    await tab.keyboard.press('a');
  });
  const after = (...edits) => rerunAfter(page, bytes, ...edits);
  const fix = ['bag.size', 'bag?.size'];
  expect(await after()).toMatchObject({ status: 'crashed', at: { line: 6 } });
  const fixed = await after(fix, ['bag = null;', 'if (!bag) state = frames; bag = null;']);
  expect(fixed).toMatchObject({ status: 'passed', fixed: true });
  expect(fixed.result).toBeGreaterThan(framesAtCrash + 10);
  expect((await after(fix, ['state += 1', 'state += 2'])).status).toBe('changed');
  expect((await after(fix, ['bag = null;', 'Promise.reject(new Error("late"));'])).message).toBe(
    'late',
  );
});

test('a file of format version 1 is rerun by the hashes that it has', async (context) => {
  needBrowsers(context, 'chromium');
  const folder = join(ROOT, 'test/fixtures/v1/page');
  const bytes = readFileSync(join(folder, 'game.retick'));
  shop.copy(folder, '.');
  const page = readFileSync(join(folder, 'index.html'), 'utf8');
  const listener = ['<script', "<script>addEventListener('keydown', () => {});</script><script"];
  expect(await rerunAfter(page, bytes, listener)).toMatchObject({
    status: 'passed',
    result: { turns: 3 },
  });
  shop.change('game.js', '** 1.1', '** 1.2');
  const { status, changes } = await rerunAfter(page, bytes);
  expect([status, changes[0].tick, 'expected' in changes[0]]).toEqual(['changed', 7, false]);
});

test("a deployed site's file says first that it is of another version", async (context) => {
  needBrowsers(context, 'chromium');
  const tag = '<script src="retick-page.js" data-version="1.1" data-watch="state"></script>';
  const page = html(tag, 'var state = 0; onkeydown = () => state++;');
  shop.write({ 'index.html': page });
  const { page: tab } = await shop.visitDeployed();
  await tab.keyboard.press('a');
  const bytes = await stopRecording(tab);
  expect((await shop.verify('chromium', bytes)).changed).toBeUndefined();
  const { notes } = await rerunAfter(page, bytes, ['"1.1"', '"1.2"'], ['state++', 'state--']);
  const first = expect.stringMatching(
    /^It was recorded with version "1.1", and this build is "1.2"/,
  );
  expect([notes[0], (await shop.verify('chromium', bytes)).message]).toEqual([first, first]);
});

test.for([
  ['a page', 'index.html', html('', 'var state = 0; setInterval(() => { state += 1; }, 5);')],
  [
    'a module',
    'game.js',
    'export default { setup: () => ({ n: 0 }), update(s) { s.n += 1; }, result: (s) => s.n };',
  ],
])(
  'an edit reruns the open replay of %s, and returns to its tick',
  async ([, name, source], context) => {
    needBrowsers(context, 'chromium');

    const cwd = scratch({ [name]: source });
    let file = 'a.retick';
    if (name === 'game.js')
      await startRetick(['record', name, '--ticks', 30, '-o', file], { cwd }).ended;
    else {
      shop.write({ [name]: source });
      ({ file } = await shop.record((tab) => reach(tab, 'state > 30')));
    }
    const watch = name === 'game.js' ? [] : ['--watch', 'state'];
    const playing = startRetick(['play', name, file, '--no-open', ...watch], { cwd });
    const tab = await shop.newTab();
    onTestFinished(shop.closeTabs);
    await tab.goto(`${await playing.url()}#tick=12`);
    const shows = (text) =>
      reach(
        tab,
        `document.body.innerText.includes('${text}') && document.querySelector('.tick input').value === '12'`,
      );
    await shows('tick');
    await tab.evaluate(() => new Promise((resolve) => setTimeout(resolve, 300)));
    writeFileSync(join(cwd, name), source.replace('+= 1', '+= 2'));
    await shows('comes out otherwise');
    writeFileSync(join(cwd, name), source.replace('+= 1', '+= 2 - 1'));
    await shows('The same play passes');
  },
);

test("a new timer does not move the clock that the game's frames see", async (context) => {
  needBrowsers(context, 'chromium');
  const page = html(
    '',
    `var state = [];
    requestAnimationFrame(function frame() {
      if (state.push(performance.now()) < 12) requestAnimationFrame(frame);
    });`,
  );
  shop.write({ 'index.html': page });
  const { bytes, result } = await shop.record((tab) => reach(tab, 'state.length === 12'));
  const after = (...edit) => rerunAfter(page, bytes, edit);
  expect(await after('var state', 'setInterval(() => {}, 1); var state')).toMatchObject({
    status: 'passed',
    result,
  });
  expect((await after('now()', 'now() + 0.1')).status).toBe('changed');
});
