// Page games in Chromium: the size of a recording, and the time that recording adds to a frame,
// beside rrweb with canvas recording on the same scripted play.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { launchPuppeteer } from '../dist/node/browsers/puppeteer.js';
import { openGame } from '../dist/node/games/open-game.js';
import { serve } from '../dist/node/http/server.js';
import { verifyWith } from '../dist/run/verify.js';
import { assemble, ENGINE_FILES } from '../test/page/games/assemble.js';
import { steerUntil } from './page-play.mjs';
import { steadySize } from './steady-size.mjs';

const SECONDS = Number(process.env.SECONDS_OF_PLAY ?? 8);
const read = (path) => readFileSync(join(import.meta.dirname, '..', path), 'utf8');

// Each gives the script to put first in the page, and the size of what it has recorded so far.
const RECORDERS = {
  none: { script: '', take: async () => new Uint8Array() },
  retick: {
    script: read('dist/retick-page.js'),
    take: async (page) =>
      Uint8Array.from(await page.evaluate(async () => [...(await retick.bytes())])),
  },
  rrweb: {
    script: `${read('node_modules/rrweb/dist/rrweb.umd.min.cjs')}
      window.events = [];
      rrweb.record({ emit: (event) => events.push(event), recordCanvas: true });`,
    take: async (page) => gzipSync(await page.evaluate(() => JSON.stringify(events)), { level: 9 }),
  },
};

/** Plays with the keyboard, four presses a second, and measures from when the game is running. */
async function play(browser, root, { script, take }) {
  const html = readFileSync(join(root, 'index.html'), 'utf8');
  const replies = {
    '/': {
      type: 'text/html',
      body: html.replace('<head>', '<head><script src="first.js"></script>'),
    },
    '/first.js': { type: 'text/javascript; charset=utf-8', body: script },
  };
  const site = await serve({ root, handle: ({ url }) => replies[url.pathname] });
  const page = await browser.newPage();
  const protocol = await page.createCDPSession();
  await protocol.send('Performance.enable', { timeDomain: 'threadTicks' });
  const measure = async () => {
    const { metrics } = await protocol.send('Performance.getMetrics');
    const busyMs = 1000 * metrics.find(({ name }) => name === 'TaskDuration').value;
    return { busyMs, frames: await page.evaluate('state.frames'), at: performance.now() };
  };
  await page.goto(site.url);
  await page.waitForFunction('window.state?.frames > 30', { polling: 100, timeout: 0 });
  const opening = await take(page);
  const before = await measure();
  await steerUntil(page, before.at + 1000 * SECONDS);
  const after = await measure();
  const bytes = await take(page);
  await page.close();
  await site.close();
  const frames = after.frames - before.frames;
  const ms = after.at - before.at;
  // A minute's file has the opening once, and the rest in proportion.
  const kbPerMinute = (opening.length + ((bytes.length - opening.length) * 60_000) / ms) / 1000;
  return {
    bytes,
    kbPerMinute,
    fps: (1000 * frames) / ms,
    frameMs: (after.busyMs - before.busyMs) / frames,
  };
}

const folder = mkdtempSync(join(tmpdir(), 'retick-bench-'));
const browser = await launchPuppeteer('chromium');
try {
  const ours = {};
  for (const name of Object.keys(ENGINE_FILES)) {
    assemble(name, join(folder, name));
    ours[name] = await play(browser, join(folder, name), RECORDERS.retick);
    const { bytes, kbPerMinute, fps } = ours[name];
    const steady = steadySize(bytes, SECONDS - 1).kbPerMinute.toFixed(1);
    console.log(
      `${name}: ${kbPerMinute.toFixed(1)} KB in the first minute and ${steady} in each later one, at ${fps.toFixed(0)} steps a second`,
    );
  }
  const sizes = Object.values(ours)
    .map(({ kbPerMinute }) => kbPerMinute)
    .sort((a, b) => a - b);
  console.log(`median: ${sizes[sizes.length >> 1].toFixed(1)} KB a minute (target: at most 12)`);

  const path = join(folder, 'canvas');
  const [bare, peer] = [
    await play(browser, path, RECORDERS.none),
    await play(browser, path, RECORDERS.rrweb),
  ];
  const added = ({ frameMs }) => (frameMs - bare.frameMs).toFixed(2);
  console.log(
    `canvas, main-thread time added to a frame of ${bare.frameMs.toFixed(2)} ms: ` +
      `${added(ours.canvas)} ms (target: at most 0.5); rrweb: ${added(peer)} ms`,
  );
  console.log(
    `canvas, rrweb with canvas recording, gzipped: ${peer.kbPerMinute.toFixed(0)} KB a minute, ` +
      `so ${(peer.kbPerMinute / ours.canvas.kbPerMinute).toFixed(0)}x our size (target: at least 100x)`,
  );

  const replayer = await (await openGame(path)).startReplayer('chromium');
  const { status } = await verifyWith(replayer, ours.canvas.bytes, {});
  await replayer.close();
  assert.equal(status, 'match');
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
