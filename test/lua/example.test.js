import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { verify } from '../../src/index.ts';
import { launchPuppeteer } from '../../src/node/browsers/puppeteer.ts';
import { ROOT, retick, scratch, startRetick, until } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { recordTicks, withLuaFaultAt } from '../support/runs.js';
import { gameOf } from './harness.js';

const EXAMPLE = join(ROOT, 'examples/lua');

test('scripted play of the example catches fireflies, and replays without its drawing', async () => {
  const stops = [
    [200, 150],
    [400, 440],
    [600, 200],
    [400, 440],
  ];
  const files = Object.fromEntries(
    readdirSync(EXAMPLE).map((name) => [name, readFileSync(join(EXAMPLE, name))]),
  );
  const game = gameOf(files['main.lua'], { files });
  const before = (run, tick) => {
    const [x, y] = stops[Math.floor(tick / 110) % 4];
    if (tick % 110 === 1) run.input({ type: 'pointermove', x, y, button: 0 });
    if (tick % 100 === 0) run.draw();
  };
  const { run, bytes } = await recordTicks(game, 1300, { before });
  expect(run.result().caught).toBeGreaterThan(5);
  expect(await verify(game, bytes)).toMatchObject({ status: 'match', result: run.result() });
  const faulty = gameOf('', {
    files: { ...files, 'main.lua': withLuaFaultAt(700, files['main.lua']) },
  });
  expect(await verify(faulty, bytes)).toMatchObject({ status: 'diverged', tick: 700 });
});

test('the example draws in a browser, and what is played there matches in Node', async (context) => {
  needBrowsers(context, 'chromium');
  const cwd = scratch();
  cpSync(EXAMPLE, cwd, { recursive: true });
  const command = startRetick(['record', 'main.lua', '--no-open', '-o', 'a.retick'], { cwd });
  const browser = await launchPuppeteer('chromium');
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(await command.url());
  // The lantern's glass, which reaches the left edge only if the key does its work.
  const isLit = (x) =>
    page.evaluate(`document.querySelector('canvas')?.getContext('2d')
      .getImageData(${x}, 250, 1, 1).data.join() === '255,226,160,255'`);
  await until(() => isLit(400));
  await page.keyboard.down('ArrowLeft');
  await until(() => isLit(16));
  command.child.kill('SIGINT');
  await command.ended;
  const { json } = await retick(['verify', 'main.lua', 'a.retick', '--json'], { cwd });
  expect(json[0].status).toBe('match');
  expect(json[0].ticks).toBeGreaterThan(80);
});
