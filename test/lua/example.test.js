import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../src/host/browsers/launch.ts';
import { ROOT, retick, scratch, startRetick, until } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';

const EXAMPLE = join(ROOT, 'examples/lua');
const GAME = join(EXAMPLE, 'main.lua');

test('scripted play of the example catches fireflies, and replays without its drawing', async () => {
  const stops = [
    [200, 150],
    [400, 440],
    [600, 200],
    [400, 440],
  ];
  const moves = Array.from({ length: 20 }, (_, i) => {
    const [x, y] = stops[i % 4];
    return JSON.stringify({ tick: 1 + 110 * i, type: 'pointermove', x, y });
  });
  const cwd = scratch({ 'moves.jsonl': moves.join('\n') });
  const play = ['--script', 'moves.jsonl', '--seed', 1, '--draw-every', 100, '--saves', 'saves'];
  const [{ result }] = (
    await retick(['record', GAME, ...play, '-o', 'a.retick', '--json'], { cwd })
  ).json;
  expect(result.caught).toBeGreaterThan(5);
  const { json } = await retick(['verify', GAME, 'a.retick', '--json'], { cwd });
  expect(json[0]).toMatchObject({ status: 'match', result });
});

test('the example draws in a browser, and what is played there matches in Node', async (context) => {
  needBrowsers(context, 'chromium');
  const cwd = scratch();
  cpSync(EXAMPLE, cwd, { recursive: true });
  const command = startRetick(['record', 'main.lua', '--no-open', '-o', 'a.retick'], { cwd });
  const browser = await launchBrowser('chromium');
  onTestFinished(() => browser.close());
  await browser.open(await command.url());
  // The lantern's glass, which reaches the left edge only if the key does its work.
  const isLit = (x) =>
    browser.evaluate(`document.querySelector('canvas')?.getContext('2d')
      .getImageData(${x}, 250, 1, 1).data.join() === '255,226,160,255'`);
  await until(() => isLit(400));
  await browser.key('down', 'ArrowLeft');
  await until(() => isLit(16));
  command.child.kill('SIGINT');
  await command.ended;
  const { json } = await retick(['verify', 'main.lua', 'a.retick', '--json'], { cwd });
  expect(json[0].status).toBe('match');
  expect(json[0].ticks).toBeGreaterThan(80);
});
