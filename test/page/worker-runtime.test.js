// The page runtime needs no DOM: with a realm of its own, it records and replays in a worker.
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../../src/node/http/server.ts';
import { ROOT } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { workshop } from './support.js';

const { newTab } = workshop();

const WORKER = `
import { PageRecorder } from './src/page/runtime/recorder.ts';
import { PageReplayer } from './src/page/runtime/replayer.ts';
import { realTimeout } from './src/page/runtime/natives.ts';
import { installTimers } from './src/page/runtime/timers.ts';

const nothing = () => undefined;
const realm = {
  baseUrl: () => location.href,
  size: () => ({ width: 1, height: 1 }),
  start(onLoaded) { installTimers(); realTimeout(onLoaded); },
  text: () => '',
  observeText: nothing, imageSource: nothing, toWire: nothing, fromWire: nothing,
};

function game(speed, onOver) {
  globalThis.state = [];
  const timer = setInterval(() => {
    if (state.push(speed * Math.random() + Date.now()) < 10) return;
    clearInterval(timer);
    onOver?.();
  }, 2);
}

onmessage = async ({ data: { speed, bytes } }) => {
  if (!bytes) {
    const recorder = new PageRecorder(realm, { name: 'worker', watch: 'state', onWarning: nothing });
    game(speed, () => recorder.whenIdle(() => postMessage({ state, bytes: [...recorder.bytes()] })));
    return;
  }
  const replayer = new PageReplayer(realm, Uint8Array.from(bytes), { watch: 'state' });
  game(speed);
  await replayer.loaded;
  while (!replayer.stop) await replayer.step();
  postMessage({ state, ...replayer.stop });
};`;

test('timers, time and random numbers replay in a worker, and a changed rule is caught', async (context) => {
  needBrowsers(context, 'chromium');
  const stdin = { contents: WORKER, resolveDir: ROOT };
  const [{ text }] = (await build({ stdin, bundle: true, write: false })).outputFiles;
  const server = await serve({
    handle: ({ url }) =>
      url.pathname === '/'
        ? { type: 'text/html', body: '' }
        : { type: 'text/javascript', body: text },
  });
  onTestFinished(server.close);
  const page = await newTab();
  await page.goto(server.url);
  const inWorker = (job) =>
    page.evaluate((job) => {
      const worker = new Worker('/__retick/worker.js');
      worker.postMessage(job);
      return new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(message);
      });
    }, job);

  const { state, bytes } = await inWorker({ speed: 1 });
  expect(new Set(state).size).toBe(10);
  expect(await inWorker({ speed: 1, bytes })).toMatchObject({ status: 'match', tick: 10, state });
  expect(await inWorker({ speed: 2, bytes })).toMatchObject({ status: 'diverged', tick: 1 });
});
