import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { summariseRecording } from '../../src/node/inspect/recording-summary.ts';
import { until } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { decoded, html, PIXEL, reach, workshop } from './support.js';

const PASSWORD = 'zq7-hunter-zq7';
const TOKEN = 'token-5f3a9c';
const shop = workshop();

/** Another site. It greets a socket that joins, echoes the password, and counts every contact. */
async function mockServer() {
  const heard = [];
  const server = createServer((request, response) => {
    heard.push(request.url);
    response.writeHead(200, {
      'Access-Control-Allow-Origin': '*',
      'Access-Control-Allow-Headers': 'authorization',
      'Access-Control-Expose-Headers': '*',
      'X-Session': TOKEN,
      'X-Rank': '4',
    });
    response.end(request.url.endsWith('.png') ? PIXEL : `{"top":90,"mail":"ada@example.test"}`);
  });
  new WebSocketServer({ server }).on('connection', (socket) => {
    heard.push('socket');
    socket.on('message', (join) => {
      heard.push(String(join));
      socket.send(JSON.stringify({ move: Math.random(), echo: JSON.parse(join).password }));
      socket.send(Uint8Array.of(200, 2));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { heard, host: `127.0.0.1:${server.address().port}` };
}

test('an online match replays exactly, offline, and no secret is in the file', async (context) => {
  needBrowsers(context, 'chromium');
  const { heard, host } = await mockServer();
  const script = `var state = {};
    let typed = '';
    retick.redact(({ kind, value }) => kind === 'network' && typeof value === 'string' ? value.replace(/\\w+@[\\w.]+/, 'someone') : value);
    addEventListener('keydown', (e) => { typed += e.key + e.code + e.keyCode; });
    join.onclick = async () => {
      const socket = new WebSocket('ws://${host}/match?token=${TOKEN}');
      socket.onopen = () => socket.send(JSON.stringify({ password: word.value, token: '${TOKEN}' }));
      socket.onmessage = async ({ data }) => {
        if (data instanceof Blob) state.bytes = [...new Uint8Array(await data.arrayBuffer())];
        else state.move = JSON.parse(data).move;
      };
      const response = await fetch('http://${host}/scores?key=${TOKEN}', { headers: { authorization: '${TOKEN}' } });
      state.fetched = [(await response.json()).top, response.headers.get('X-Rank')];
      const request = new XMLHttpRequest();
      request.open('POST', 'http://${host}/report');
      request.responseType = 'text';
      request.onload = () => { state.posted = JSON.parse(request.responseText).top; };
      request.send(word.value);
      onmessage = ({ data }) => { state.welcomed = data.account.word.length > 0; };
      postMessage({ account: { word: word.value } }, '*');
      navigator.sendBeacon('http://${host}/beacon', word.value);
      Object.assign(new Image(), { onload: () => { state.avatar = true; }, src: 'http://${host}/avatar.png' });
    };`;
  const body = `<input id="word" type="password"><button id="join">Join</button><img alt="" src="http://${host}/pixel.png">`;
  shop.write({ 'index.html': html(body, script) });
  const { bytes, result, said } = await shop.record(async (page) => {
    await page.type('#word', PASSWORD);
    await page.click('#join');
    await reach(
      page,
      'state.move && state.bytes && state.posted && state.avatar && state.welcomed',
    );
  });
  expect(result).toMatchObject({ bytes: [200, 2], fetched: [90, '4'], posted: 90 });
  expect(heard.join()).toContain(PASSWORD);
  expect(said).not.toContain('Warning');
  expect(decoded(bytes)).not.toMatch(/hunter|token-|ada@|KeyZ|"z"/);
  const outside = summariseRecording(bytes).outside.map(({ kind, name }) => `${kind} ${name}`);
  expect(outside).toEqual(
    expect.arrayContaining([
      `network ws://${host}/match`,
      `network http://${host}/scores`,
      'field value',
    ]),
  );

  const contacts = heard.length;
  const verdict = await shop.verify('chromium', bytes);
  expect(verdict).toMatchObject({ status: 'match', result });
  expect(verdict.journal[`network:ws://${host}/match`]).toBe(2);
  expect(heard.length).toBe(contacts);
  expect(
    await shop.verify('chromium', bytes, { allow: ['device', 'load', 'field'] }),
  ).toMatchObject({
    status: 'rejected',
    message: expect.stringContaining('network'),
  });

  shop.change('index.html', 'JSON.parse(data).move', '-JSON.parse(data).move');
  expect((await shop.verify('chromium', bytes)).status).toBe('diverged');
});

test('a replay stays on its page when the game leaves for another site', async (context) => {
  needBrowsers(context, 'chromium');
  const { heard, host } = await mockServer();
  const script = `var state = 'playing';
    onkeydown = () => { state = 'over'; open('http://${host}/share'); location = 'http://${host}/scores'; };`;
  shop.write({ 'index.html': html('', script) });
  const { bytes } = await shop.record(async (page) => {
    await page.keyboard.down('a');
    await until(() => heard.includes('/scores') && heard.includes('/share'));
  });
  const contacts = () => heard.filter((path) => path !== '/favicon.ico').length;
  const before = contacts();
  expect(await shop.verify('chromium', bytes)).toMatchObject({ status: 'match', result: 'over' });
  expect(contacts()).toBe(before);
});
