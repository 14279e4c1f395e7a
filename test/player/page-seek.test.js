import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RecordingReader } from '../../src/format/recording-reader.ts';
import { reach, SHOWN_GAME, workshop } from '../page/support.js';
import { noticeWith, restsAt, servedPlayer, useBrowser } from './support.js';

const LAST_FRAME = 130;
const shop = workshop();
const openTab = useBrowser();

/** Runs in a browser: the pixels of each canvas of the game, and its text. */
function pictureOf({ document }) {
  const canvases = Array.from(document.querySelectorAll('canvas'), (canvas) => {
    const { id, width, height } = canvas;
    const pen = new OffscreenCanvas(width, height).getContext('2d');
    pen.drawImage(canvas, 0, 0);
    return [id, btoa(String.fromCharCode(...pen.getImageData(0, 0, width, height).data))];
  });
  return { ...Object.fromEntries(canvases), hud: document.getElementById('hud').textContent };
}

let recording;

/** The pictures to land on are those of the live game, taken right after each of its frames. */
async function record() {
  shop.copy(join(import.meta.dirname, '../page/games/paint'), '.');
  let pictures;
  const { file, bytes } = await shop.record(async (page) => {
    await page.evaluate(`window.pictures = [];
      requestAnimationFrame(function take() {
        pictures[state.frame] = (${pictureOf})(window);
        if (state.frame < ${LAST_FRAME}) requestAnimationFrame(take);
      })`);
    await page.keyboard.press('a');
    await reach(page, `state.frame > ${LAST_FRAME}`);
    pictures = await page.evaluate('pictures');
  });
  const isKey = ({ name, value }) => name === 'event' && value.type === 'keydown';
  const start = [...new RecordingReader(bytes).records()].find(({ entries }) =>
    entries.some(isKey),
  );
  return { file, pictures, tickOf: (frame) => start.tick + frame - 1 };
}

/** Counts the draws that reach the browser, and lets a test act in the midst of a copy's frame. */
function listenToCopies() {
  const { drawArrays } = WebGL2RenderingContext.prototype;
  const { save } = CanvasRenderingContext2D.prototype;
  window.realDraws = 0;
  WebGL2RenderingContext.prototype.drawArrays = function (...args) {
    window.realDraws++;
    drawArrays.apply(this, args);
  };
  CanvasRenderingContext2D.prototype.save = function () {
    top.onGameFrame?.(window.state.frame);
    save.call(this);
  };
}

async function playerAt(frame) {
  recording ??= record();
  const { file, pictures, tickOf } = await recording;
  const url = await servedPlayer(shop.target.path, file, 'index.html', { watch: 'state' });
  const page = await openTab(`${url}#tick=${tickOf(frame)}`, { before: listenToCopies });
  const player = {
    page,
    tickOf,
    restsAt: (frame) => restsAt(page, tickOf(frame)),
    goTo: (frame) => page.evaluate(`location.hash = 'tick=${tickOf(frame)}'`),
    /** The parts of the picture that are not as they were in live play, in this frame or the one it names. */
    async differences(frame) {
      const shown = await page.evaluate(`(${pictureOf})(${SHOWN_GAME})`);
      const live = pictures[frame ?? /\d+/.exec(shown.hud)[0]];
      return Object.keys(live).filter((id) => shown[id] !== live[id]);
    },
    async expectAt(frame) {
      await player.restsAt(frame);
      expect({ frame, differences: await player.differences(frame) }).toEqual({
        frame,
        differences: [],
      });
    },
    /** Presses Esc as a seek passes this frame, and uses up the seek's slice of time. */
    escapeAt: (frame) =>
      page.evaluate((frame) => {
        window.onGameFrame = (now) => {
          if (now !== frame || !document.querySelector('[role=slider][aria-busy=true]')) return;
          window.onGameFrame = undefined;
          document.body.dispatchEvent(
            new KeyboardEvent('keydown', { key: 'Escape', bubbles: true }),
          );
          for (const end = performance.now() + 50; performance.now() < end; );
        };
      }, frame),
    async hasEscaped() {
      await reach(page, '!window.onGameFrame');
      await page.waitForSelector('[role=slider][aria-busy=false]');
    },
  };
  await player.restsAt(frame);
  return player;
}

test('a seek leaves out most draws, and still lands on the pixels of live play', async () => {
  const player = await playerAt(95);
  await player.expectAt(95);
  // The canvas alone gets seven a frame.
  expect(await player.page.evaluate(`${SHOWN_GAME}.realDraws`)).toBeLessThan((7 * 95) / 2);
  await player.goTo(LAST_FRAME);
  await player.expectAt(LAST_FRAME);
});

test('twin: a seek that does not make up for lasting paint lands on other pixels, and knows it', async () => {
  const { page, tickOf, differences } = await playerAt(1);
  const control = `${SHOWN_GAME}.__retickReplay`;
  // Each is the last frame of one kind of lasting paint.
  for (const frame of [20, 26, 32, 44, 50, 56, 62, 68]) {
    const missing = await page.evaluate(`(async () => {
      await ${control}.playTo(${tickOf(frame)}, Infinity, { paintFrom: Infinity, lasting: [] });
      await ${control}.playTo(${tickOf(frame + 1)}, Infinity);
      return ${control}.missingPaint;
    })()`);
    expect(Math.max(...missing.flat())).toBe(tickOf(frame));
  }
  expect(await differences(69)).toEqual(['frozen', 'copied', 'patterned', 'streaks', 'scene']);
});

test('play that comes upon a texture which a seek left out paints it after all', async () => {
  const { page, differences } = await playerAt(95);
  await page.evaluate(() => {
    window.onGameFrame = (frame) => {
      if (frame !== 104 || document.querySelector('[role=slider][aria-busy=true]')) return;
      window.onGameFrame = undefined;
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key: ' ', bubbles: true }));
    };
  });
  await page.keyboard.press(' ');
  await reach(page, '!window.onGameFrame');
  await page.waitForSelector('button[aria-label=Play]');
  expect(await differences()).toEqual([]);
});

test('each step back shows its tick as it was, and play then goes on to a match', async () => {
  const { page, expectAt } = await playerAt(19);
  for (let frame = 18; frame >= 10; frame--) {
    await page.keyboard.press(',');
    await expectAt(frame);
    expect(await page.evaluate(`${SHOWN_GAME}.__retickReplay.watched.frame`)).toBe(frame);
  }
  await page.keyboard.press('.');
  await expectAt(11);
  await page.keyboard.press(' ');
  await noticeWith(page, 'The replay matches');
});

test('Esc in a seek back keeps the place and the picture', async () => {
  const { expectAt, goTo, escapeAt, hasEscaped } = await playerAt(95);
  await escapeAt(5);
  await goTo(18);
  await hasEscaped();
  await expectAt(95);
});

test('Esc in a seek ahead with no spare copy stops at a tick that is painted', async () => {
  // Spares wait far behind, and at this tick there is no such place.
  const { page, expectAt, goTo, escapeAt, hasEscaped } = await playerAt(1);
  await escapeAt(12);
  await goTo(95);
  await hasEscaped();
  const frame = await page.evaluate(`${SHOWN_GAME}.state.frame`);
  expect(frame).toBeLessThan(20);
  await expectAt(frame);
});
