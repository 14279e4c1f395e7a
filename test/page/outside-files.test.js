import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { decoded, html, PIXEL, reach, workshop } from './support.js';

const shop = workshop();

/** Another site. A file is its type and its contents, or a function that answers. */
async function otherSite(files) {
  const heard = [];
  const server = createServer(({ url }, response) => {
    heard.push(url);
    response.setHeader('Access-Control-Allow-Origin', '*');
    const file = files[url];
    if (typeof file === 'function') file(response);
    else if (file) response.writeHead(200, { 'Content-Type': file[0] }).end(file[1]);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { heard, url: `http://127.0.0.1:${server.address().port}` };
}

function useEmptyCache() {
  vi.stubEnv('RETICK_CACHE', scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
}

test("other sites' files replay from the cache, as they were, with no network", async (context) => {
  needBrowsers(context, 'chromium', 'firefox');
  useEmptyCache();
  const script = 'text/javascript';
  const files = {
    '/latest/engine.js': (response) =>
      response.writeHead(302, { Location: '/1.2/engine.js' }).end(),
    '/1.2/engine.js': [script, 'var engine = { roll: () => Math.floor(Math.random() * 1e6) };'],
    '/physics.mjs': [script, 'export { GRAVITY } from "/units.mjs";'],
    '/units.mjs': [script, 'export const GRAVITY = 9;'],
    '/late.js': [script, 'var late = "late";'],
    '/theme.css': ['text/css', 'body { background: url(/sky.png) }'],
    '/sky.png': ['image/png', PIXEL],
    '/level.bin': ['application/octet-stream', 'many-bytes'],
  };
  const { heard, url } = await otherSite(files);
  const body = `<link rel="stylesheet" href="${url}/theme.css"><script src="${url}/latest/engine.js"></script>
    <script type="importmap">{ "imports": { "physics": "${url}/physics.mjs" } }</script>
    <script type="module">import { GRAVITY } from 'physics'; window.gravity = GRAVITY;</script>`;
  const game = `var state;
    const loaded = (element, src) => new Promise((onload) => document.head.append(Object.assign(element, { onload, src })));
    onkeydown = async () => {
      await loaded(document.createElement('script'), '${url}/late.js');
      await loaded(new Image(), '${url}/sky.png');
      const level = await (await fetch('${url}/level.bin')).text();
      state = [engine.roll() + 1, gravity, late, level.length, document.body.querySelector("script").src];
    };`;
  shop.write({ 'index.html': html(body, game) });
  const { bytes, result, said } = await shop.record(async (page) => {
    await page.keyboard.press('a');
    await reach(page, 'state');
  });
  expect(result).toEqual([expect.any(Number), 9, 'late', 10, `${url}/latest/engine.js`]);
  expect(said).not.toContain('Warning');
  expect(decoded(bytes)).not.toContain('many-bytes');

  // A later recording keeps the site's new version beside the old one.
  files['/units.mjs'] = [script, 'export const GRAVITY = 1;'];
  await shop.record((page) => reach(page, 'gravity === 1'));
  const contacts = heard.length;
  for (const engine of ['chromium', 'firefox']) {
    expect(await shop.verify(engine, bytes)).toMatchObject({ status: 'match', result });
  }
  expect(heard.length).toBe(contacts);
  shop.change('index.html', 'roll() + 1', 'roll() + 2');
  expect((await shop.verify('chromium', bytes)).status).toBe('diverged');

  useEmptyCache();
  expect(await shop.verify('chromium', bytes)).toMatchObject({
    status: 'error',
    message: expect.stringMatching(`needs ${url}/.*not in retick's cache`),
  });
});

test('a response that never ends comes chunk by chunk, and can be aborted', async (context) => {
  needBrowsers(context, 'chromium', 'firefox');
  let feed;
  const { url } = await otherSite({
    '/moves'(response) {
      feed = response;
      feed.write('e4');
    },
    '/avatar': ['image/png', PIXEL],
  });
  const game = `var state = [];
    onkeydown = async () => {
      const request = new XMLHttpRequest();
      request.open('GET', '${url}/avatar');
      request.responseType = 'blob';
      await new Promise((onload) => Object.assign(request, { onload }).send());
      state.push(request.response.type);
      const stopper = new AbortController();
      const reader = (await fetch('${url}/moves', { signal: stopper.signal })).body.getReader();
      for (const _ of [1, 2]) state.push(new TextDecoder().decode((await reader.read()).value));
      stopper.abort();
      await reader.read().catch(({ name }) => state.push(name));
    };`;
  shop.write({ 'index.html': html('', game) });
  const { bytes, result } = await shop.record(async (page) => {
    await page.keyboard.press('a');
    await reach(page, 'state.length === 2');
    feed.write('e5');
    await reach(page, 'state.length === 4');
  });
  expect(result).toEqual(['image/png', 'e4', 'e5', 'AbortError']);
  expect(await shop.verify('firefox', bytes)).toMatchObject({ status: 'match', result });
  shop.change('index.html', '.value))', '.value.slice(1)))');
  expect((await shop.verify('firefox', bytes)).status).toBe('diverged');
});
