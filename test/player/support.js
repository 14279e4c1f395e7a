import { join, resolve } from 'node:path';
import { afterAll, beforeEach, expect, onTestFinished } from 'vitest';
import { launchPuppeteer } from '../../dist/node/browsers/puppeteer.js';
import { openGame } from '../../dist/node/games/open-game.js';
import { playInBrowser, recordInBrowser } from '../../dist/node/serve/game-server.js';
import { startRetick } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { launchWebKit } from './webkit-tab.js';

/** A game that keeps every input, and tells the test through `draw` what is on the screen. */
export function probe({ fields = '', setup = '', update = '', draw = '' } = {}) {
  return `export default {
  name: 'probe',
  screen: { width: 400, height: 300 },
  setup(ctx) { const state = { tick: 0, log: [] }; ${setup}; return state; },
  update(state, ctx) {
    state.tick = ctx.tick;
    for (const input of ctx.inputs) state.log.push({ tick: ctx.tick, ...input });
    ${update}
  },
  draw(state, view) { globalThis.shown = structuredClone(state); ${draw} },
  result: (state) => state,
  ${fields}
};`;
}

const LAUNCH = {
  chromium: () => launchPuppeteer('chromium'),
  // Without a loudspeaker, Firefox's audio clock would stand still.
  firefox: () =>
    launchPuppeteer(
      'firefox',
      {},
      { extraPrefsFirefox: { 'media.cubeb.force_mock_context': true } },
    ),
  webkit: launchWebKit,
};

/** One browser for a file's tests, as vitest.config.mjs chooses it. The result opens a tab in it. */
export function useBrowser() {
  const engine = process.env.PLAYER_BROWSER ?? 'chromium';
  let launching;
  beforeEach((context) => needBrowsers(context, engine));
  afterAll(async () => (await launching)?.close());
  return async (url, { before, viewport = { width: 660, height: 400 } } = {}) => {
    launching ??= LAUNCH[engine]();
    const page = await (await launching).newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.setDefaultTimeout(100_000);
    onTestFinished(async () => {
      if (!page.isClosed()) await page.close();
      expect(errors).toEqual([]);
    });
    await page.setViewport(viewport);
    if (before) await page.evaluateOnNewDocument(before);
    await page.goto(url);
    return page;
  };
}

export function serving(cwd, ...args) {
  return startRetick([...args, '--no-open', '--port', 0, '--json'], { cwd });
}

/** Serves in this process until the test ends, as `record` and `play` do. Gives the URL. */
function served(start) {
  return new Promise((onListening, reject) => {
    const interrupt = new AbortController();
    const session = { port: 0, signal: interrupt.signal, onListening, say() {}, onRecorded() {} };
    const ended = start(session).catch(reject);
    onTestFinished(() => {
      interrupt.abort();
      return ended;
    });
  });
}

export async function servedPlayer(folder, file, entry = 'game.js', flags = {}) {
  const game = await openGame(join(folder, entry), flags);
  return served((session) => playInBrowser(game, resolve(folder, file), session));
}

/** It records to a.retick. */
export async function servedRecorder(folder) {
  const game = await openGame(join(folder, 'game.js'));
  const more = { options: { seed: 1 }, destination: { output: join(folder, 'a.retick') } };
  return served((session) => recordInBrowser(game, { ...session, ...more }));
}

export async function press(page, label) {
  await (await page.waitForSelector(`button[aria-label="${label}"]`)).click();
}

/** Waits until the probe has drawn this many more ticks. */
export async function ticksPass(page, ticks = 2) {
  const from = await (await page.waitForFunction('globalThis.shown')).jsonValue();
  await page.waitForFunction(`shown.tick >= ${from.tick + ticks}`);
}

/** Waits until the player is at rest on this tick. */
export function restsAt(page, tick) {
  return page.waitForSelector(`[role=slider][aria-busy=false][aria-valuenow="${tick}"]`);
}

export function noticeWith(page, words) {
  return textWith(page, '.notice', words);
}

/** Waits for such an element that holds these words, and gives all of its text. */
export async function textWith(page, selector, words) {
  const find = (selector, words) =>
    [...document.querySelectorAll(selector)].find((each) => each.textContent.includes(words))
      ?.textContent;
  return (await page.waitForFunction(find, {}, selector, words)).jsonValue();
}

/** Turns the game's screen units into the page's. */
export async function screenPoints(page, { width, height } = { width: 400, height: 300 }) {
  const box = await (await page.waitForSelector('.screen.shown canvas')).boundingBox();
  return (x, y) => [box.x + (x * box.width) / width, box.y + (y * box.height) / height];
}

/** For `before`: notes each sound that starts, and measures what reaches the loudspeaker. */
export function listenIn() {
  globalThis.started = [];
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (when, offset) {
    const { loop, playbackRate, buffer } = this;
    started.push({ loop, pitch: playbackRate.value, seconds: buffer.duration, offset });
    start.call(this, when, offset);
  };
  const { connect } = AudioNode.prototype;
  let meter;
  AudioNode.prototype.connect = function (target) {
    if (target instanceof AudioDestinationNode) {
      meter ??= new AnalyserNode(this.context);
      connect.call(this, meter);
    }
    return connect.call(this, target);
  };
  globalThis.heard = () => {
    const wave = new Float32Array(2048);
    meter?.getFloatTimeDomainData(wave);
    return [...wave];
  };
  globalThis.loudness = () => Math.max(...heard());
}

/** A quarter of a second of a square wave, as a WAV file. */
export function beepFile() {
  const samples = Buffer.from(Array.from({ length: 2000 }, (_, i) => (i & 8 ? 200 : 56)));
  const head = Buffer.from('RIFF....WAVEfmt ....................data....');
  const words = { 4: 36 + samples.length, 16: 16, 20: 0x10001, 24: 8000, 28: 8000, 32: 0x80001 };
  for (const [at, word] of Object.entries({ ...words, 40: samples.length })) {
    head.writeUInt32LE(word, Number(at));
  }
  return Buffer.concat([head, samples]);
}
