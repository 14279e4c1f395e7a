// Seeking and stepping back in the player of a page game, in Chromium, beside the game's logic alone:
// the same ticks replayed with no player, no paint and nothing compared.
//
//   node bench/page-seek.bench.mjs                         the Phaser, PixiJS and three.js test games
//   node bench/page-seek.bench.mjs GAME RECORDING [ROOT]   any page, as `retick play` takes it
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { RecordingReader } from '../dist/format/recording-reader.js';
import { launchPuppeteer } from '../dist/node/browsers/puppeteer.js';
import { openGame } from '../dist/node/games/open-game.js';
import { playInBrowser, recordInBrowser } from '../dist/node/serve/game-server.js';
import { timesOf } from '../dist/page/runtime/schema.js';
import { assemble } from '../test/page/games/assemble.js';
import { steerUntil } from './page-play.mjs';

const SECONDS = Number(process.env.SECONDS_OF_PLAY ?? 120);
const ROUNDS = Number(process.env.ROUNDS ?? 3);
const STEPS = Number(process.env.STEPS ?? 100);
/** A step begins this long after the last one began, or as soon as that has ended. */
const STEP_MS = 200;
const VIEWPORT = { width: 1024, height: 768 };

const quantile = (samples, part) =>
  samples.toSorted((a, b) => a - b)[Math.ceil(part * samples.length) - 1];

/** Serves a game as a command does, and opens it in a browser of its own for as long as `use` runs. */
async function visit(serve, use) {
  const stop = new AbortController();
  const browser = await launchPuppeteer('chromium', {}, { protocolTimeout: 0 });
  let serving;
  try {
    const url = await new Promise((onListening, reject) => {
      serving = serve({ port: 0, signal: stop.signal, onListening, say() {}, onRecorded() {} });
      serving.catch(reject);
    });
    const page = await browser.newPage();
    page.setDefaultTimeout(0);
    await page.setViewport(VIEWPORT);
    return await use(page, url);
  } finally {
    stop.abort();
    await serving;
    await browser.close();
  }
}

async function record(path, output) {
  const game = await openGame(path);
  const settings = { options: { seed: 1 }, destination: { output } };
  await visit(
    (session) => recordInBrowser(game, { ...session, ...settings }),
    async (page, url) => {
      await page.goto(url);
      await steerUntil(page, performance.now() + 1000 * (SECONDS + 1));
    },
  );
}

async function timeLogicAlone(open, bytes, tick) {
  const replayer = await (await open()).startReplayer('chromium');
  try {
    const session = await replayer.open(new RecordingReader(bytes), { checks: 'none' });
    await session.runTo(0);
    const start = performance.now();
    assert.equal(await session.runTo(tick), undefined, 'the replay stopped early');
    return performance.now() - start;
  } finally {
    await replayer.close();
  }
}

/** Runs in the player: the time from a move until it rests on that tick, and every canvas has its pixels. */
async function timeMove(tick, key) {
  const start = performance.now();
  if (key) document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
  else location.hash = `#tick=${tick}`;
  const atRest = `[role=slider][aria-busy=false][aria-valuenow="${tick}"]`;
  while (!document.querySelector(atRest)) await new Promise((look) => setTimeout(look, 10));
  const probe = new OffscreenCanvas(1, 1).getContext('2d');
  const shown = document.querySelector('iframe:not(.unseen)').contentDocument;
  for (const canvas of shown.querySelectorAll('canvas')) {
    if (canvas.width > 0 && canvas.height > 0) probe.drawImage(canvas, 0, 0);
  }
  probe.getImageData(0, 0, 1, 1);
  return performance.now() - start;
}

async function timeStepsBack(page, from) {
  const times = [];
  for (let tick = from - 1; tick >= Math.max(0, from - STEPS); tick--) {
    times.push(await page.evaluate(timeMove, tick, ','));
    await sleep(Math.max(0, STEP_MS - times.at(-1)));
  }
  return times;
}

/** Waits until no copy of the page has moved for 3 seconds, and gives the time that they took. */
async function waitForSpares(page) {
  const places = () =>
    page.evaluate(() => Array.from(window, (copy) => copy.__retickReplay?.latestTick).join());
  const start = performance.now();
  let changedAt = start;
  for (let last; performance.now() < changedAt + 3000; await sleep(100)) {
    const now = await places();
    if (now !== last) changedAt = performance.now();
    last = now;
  }
  return changedAt - start;
}

function describeSteps(times) {
  const [median, most, longest] = [0.5, 0.95, 1].map((part) => quantile(times, part).toFixed(0));
  const slow = times.filter((ms) => ms > STEP_MS).length;
  return `median ${median} ms, 95% ${most} ms, longest ${longest} ms; ${slow} of ${times.length} over ${STEP_MS} ms`;
}

async function measure(name, path, file, root) {
  const open = () => openGame(path, { root });
  const bytes = readFileSync(file);
  const times = timesOf(new RecordingReader(bytes));
  const tick = Math.min(
    times.findLastIndex((ms) => ms <= 1000 * SECONDS),
    times.length - 2,
  );
  const seekThen = async (goOn) => {
    const game = await open();
    const use = async (page, url) => {
      await page.goto(`${url}#tick=0`);
      await page.waitForSelector('[role=slider][aria-busy=false]');
      return goOn(page, await page.evaluate(timeMove, tick));
    };
    return visit((session) => playInBrowser(game, resolve(file), session), use);
  };

  const rounds = [];
  while (rounds.length < ROUNDS) {
    const logicMs = await timeLogicAlone(open, bytes, tick);
    rounds.push(await seekThen((_page, seekMs) => ({ logicMs, seekMs, ratio: seekMs / logicMs })));
  }
  const [logicMs, seekMs, ratio] = ['logicMs', 'seekMs', 'ratio'].map((key) =>
    quantile(
      rounds.map((round) => round[key]),
      0.5,
    ),
  );
  const speed = (ms) => `${(ms / 1000).toFixed(1)} s, ${(times[tick] / ms).toFixed(0)}x real time`;
  console.log(`${name}, ${tick} ticks in ${(times[tick] / 1000).toFixed(0)} s`);
  console.log(`  logic alone: ${speed(logicMs)}`);
  console.log(`  seek: ${speed(seekMs)}, so ${ratio.toFixed(2)}x the logic (target: at most 2x)`);
  if (STEPS === 0) return;

  const atOnce = await seekThen((page) => timeStepsBack(page, tick));
  console.log(`  steps back, right after the seek: ${describeSteps(atOnce)}`);
  await seekThen(async (page) => {
    const idle = ((await waitForSpares(page)) / 1000).toFixed(0);
    const steps = describeSteps(await timeStepsBack(page, tick));
    console.log(`  steps back, once the spares are ready (${idle} s): ${steps}`);
  });
}

const [path, file, root] = process.argv.slice(2);
if (path) {
  assert(file, 'Name the game, and then its recording.');
  await measure(basename(file), path, file, root);
} else {
  const folder = mkdtempSync(join(tmpdir(), 'retick-bench-'));
  const games = ['phaser', 'pixi', 'three'].map((name) => [
    name,
    join(folder, name),
    join(folder, `${name}.retick`),
  ]);
  try {
    for (const [name, path, file] of games) {
      assemble(name, path);
      await record(path, file);
      await measure(name, path, file);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
