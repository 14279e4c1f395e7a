import { symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../../src/node/http/server.ts';
import { scratch } from '../support/cli.js';

async function start() {
  const folder = scratch({
    'game/a b.txt': 'public',
    'game/.env': 'secret',
    'game-two/key.txt': 'secret',
    'key.txt': 'secret',
  });
  symlinkSync(join(folder, 'key.txt'), join(folder, 'game/link.txt'));
  const server = await serve({ root: join(folder, 'game'), handle: () => undefined });
  onTestFinished(server.close);
  const { port } = new URL(server.url);
  const ask = (path, headers) =>
    new Promise((resolve, reject) => {
      get({ host: '127.0.0.1', port, path, headers }, async (response) => {
        resolve(`${response.statusCode} ${await text(response)}`);
      }).on('error', reject);
    });
  return { port, ask, url: server.url };
}

test("serves the game's folder, and nothing hidden or outside it", async () => {
  const { ask } = await start();
  expect(await ask('/a%20b.txt')).toBe('200 public');
  const outside = ['/../key.txt', '/..%2fkey.txt', '/%2e%2e/key.txt', '/..%2fgame-two/key.txt'];
  for (const path of [...outside, '/link.txt', '/.env', '/%00', '/%', '/']) {
    expect(await ask(path)).toBe('404 Not found.');
  }
});

test('refuses other hosts and origins', async () => {
  const { ask, port } = await start();
  const askWith = async (headers) => (await ask('/a%20b.txt', headers)).slice(0, 3);
  expect(await askWith({ host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(
    '200',
  );
  for (const headers of [
    { host: `rebound.example:${port}` },
    { origin: 'http://other.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'script' },
  ]) {
    expect(await askWith(headers)).toBe('403');
  }
});

test('a port that was asked for must be free, and a preferred one need not be', async () => {
  const port = Number((await start()).port);
  await expect(serve({ port, handle() {} })).rejects.toThrow(`Cannot listen on port ${port}`);
  const other = await serve({ preferredPort: port, handle() {} });
  await other.close();
  expect(other.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(other.url).not.toContain(`:${port}/`);
});

test.each([
  ['bytes=1-3', '206 ubl'],
  ['bytes=4-', '206 ic'],
  ['bytes=-2', '206 ic'],
  ['bytes=2-99', '206 blic'],
  ['bytes=6-', '416 '],
  ['bytes=0-0,4-5', '200 public'],
  ['lines=1-2', '200 public'],
  ['nonsense', '200 public'],
])('the range %s gives %s', async (range, answer) => {
  expect(await (await start()).ask('/a%20b.txt', { range })).toBe(answer);
});
