import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { launchPuppeteer } from '../../dist/node/browsers/puppeteer.js';
import { plain } from '../../dist/node/http/exchange.js';
import { serve } from '../../dist/node/http/server.js';
import { recordTo, verdictOf } from '../cli/in-process.js';
import { retick, scratch, until } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { withLuaFaultAt } from '../support/runs.js';
import { beepFile, noticeWith, press, probe, restsAt, useBrowser } from './support.js';

const MARKUP = '</script><!--<script><img src=x onerror=broken=1>$&';

async function exported(files, game, ...flags) {
  const cwd = scratch(files);
  await recordTo(cwd, 'a.retick', { game, ticks: 120 });
  const { json, stderr } = await retick(['export', game, 'a.retick', '--json', ...flags], { cwd });
  return { cwd, stderr, ...json[0], url: pathToFileURL(join(cwd, 'a.html')).href };
}

test('an exported page plays from disk in Firefox, alone, and no request leaves it', async (context) => {
  needBrowsers(context, 'firefox');
  const heard = [];
  const outside = await serve({ handle: ({ url }) => heard.push(url.href) && plain(200, '') });
  onTestFinished(() => outside.close());
  const game = probe({
    fields: `name: ${JSON.stringify(MARKUP)},
      sounds: Object.fromEntries(['beep'].map((name) => [name, { durationMs: 250, url: 'sfx/' + name + '.wav' }])),
      async load() {
        if (typeof Image === 'undefined') return;
        const image = Object.assign(new Image(), { src: new URL("./é's dot (1).svg", import.meta.url) });
        await image.decode();
        const level = await (await fetch('/levels/' + 1 + '.json')).json();
        const sound = await (await fetch('sfx/' + 'beep'.slice() + '.wav')).arrayBuffer();
        const left = await fetch('${outside.url}', { mode: 'no-cors' }).then(() => true, () => false);
        const audio = new Audio('sfx/' + 'beep'.slice() + '.wav');
        await new Promise((heard) => { audio.onloadedmetadata = audio.onerror = heard; });
        globalThis.loaded = [image.width, level, sound.byteLength, audio.duration, left];
      }`,
    update: `state.text = ${JSON.stringify(MARKUP)}; state.x = Math.sin(ctx.tick) ** 1.5;
      if (ctx.tick === 60) ctx.marker(state.text)`,
  });
  const files = {
    'game.js': game,
    'sfx/beep.wav': beepFile(),
    "é's dot (1).svg": '<svg xmlns="http://www.w3.org/2000/svg" width="3" height="3"/>',
    'levels/1.json': '[7]',
    'levels/.secret': '',
    'notes.txt': '',
  };
  const { cwd, url, assets } = await exported(files, 'game.js', '--include', 'levels');
  expect(assets).toEqual(['levels/1.json', 'sfx/beep.wav', "é's dot (1).svg"]);
  for (const name of readdirSync(cwd)) {
    if (name !== 'a.html') rmSync(join(cwd, name), { recursive: true });
  }

  const browser = await launchPuppeteer('firefox');
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(100_000);
  const answered = [];
  page.on('response', (response) => answered.push(response.url()));
  await page.goto(url);
  await noticeWith(page, 'The replay matches');
  await page.keyboard.press('[');
  await page.keyboard.press('i');
  await restsAt(page, 60);
  await page.waitForSelector('.journal li');

  expect(await page.evaluate('loaded')).toEqual([3, [7], beepFile().length, 0.25, false]);
  expect([heard, answered.filter((each) => !/^(blob|data):/.test(each) && each !== url)]).toEqual([
    [],
    [],
  ]);
  const texts = await page.$$eval('h1, .chapter, .journal li', (all) =>
    all.map((each) => each.textContent),
  );
  expect(texts).toEqual([MARKUP, `marker ${MARKUP}`, MARKUP]);
  expect(await page.evaluate("[globalThis.broken, document.querySelector('img')]")).toEqual([
    undefined,
    null,
  ]);
});

describe('in Chromium', () => {
  const openTab = useBrowser();

  test('a Lua game is exported whole, seeks, and can be taken over and downloaded', async () => {
    const files = {
      'game.lua': `local rules = require 'rules'
        function setup(ctx) return { total = 0, [true] = 1 } end
        function update(state, ctx) state.total = state.total + rules.gain(ctx) end
        function result(state) return state.total end`,
      'rules.lua': 'return { gain = function(ctx) return 1 + ctx.random.int(9) end }',
    };
    const { cwd, url } = await exported(files, 'game.lua');
    const page = await openTab(`${url}#tick=120`);
    const { result } = await verdictOf(cwd, 'a.retick', 'game.lua');
    expect(await noticeWith(page, 'The replay matches')).toContain(`Result: ${result}`);
    for (const key of ['5', 'i']) await page.keyboard.press(key);
    await restsAt(page, 60);
    await page.waitForSelector('.changed[data-path=total]');
    expect(await page.$$eval('.row .key', (all) => all.map((key) => key.textContent))).toContain(
      '[true]',
    );

    await press(page, 'Take over');
    await press(page, 'Stop');
    const devtools = await page.createCDPSession();
    await devtools.send('Page.setDownloadBehavior', { behavior: 'allow', downloadPath: cwd });
    await press(page, 'Download');
    await until(() => existsSync(join(cwd, 'new-recording.retick')));
    const verdict = await verdictOf(cwd, 'new-recording.retick', 'game.lua');
    expect([verdict.status, verdict.ticks > 60]).toEqual(['match', true]);

    writeFileSync(join(cwd, 'game.lua'), withLuaFaultAt(90, files['game.lua']));
    await retick(['export', 'game.lua', 'a.retick', '--force'], { cwd });
    const faulty = await openTab(`${url}#tick=120`);
    expect(await noticeWith(faulty, 'diverged at tick 90')).toContain('differs from the recording');
  });
});

test('what cannot be exported or played is refused by name, and nothing is overwritten', async () => {
  const silent = probe({ fields: "sounds: { far: { durationMs: 1, url: '../far.ogg' } }" });
  const files = { 'game.js': silent, 'chess.js': probe({ fields: "name: 'chess'" }), 'p.html': '' };
  const { cwd, stderr } = await exported(files, 'game.js');
  expect(stderr).toContain('"far" will be silent');
  writeFileSync(join(cwd, 'a.html'), 'mine');
  const refusals = [
    [['export', 'p.html', 'a.retick'], 'not of a web page'],
    [['export', 'game.js', 'a.retick'], 'a.html exists already'],
    [['export', 'game.js', 'a.retick', '-o', 'a.retick', '--force'], 'what this command reads'],
    [['export', 'game.js', 'a.html'], 'a.html. This is not a retick recording'],
    [['play', 'chess.js', 'a.retick'], 'a recording of "probe", but the game is "chess"'],
    [['play', 'game.js'], 'has no probe-<time>.retick'],
  ];
  for (const [args, words] of refusals) {
    const { code, stderr } = await retick(args, { cwd });
    expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
  }

  expect(readFileSync(join(cwd, 'a.html'), 'utf8')).toBe('mine');
});
