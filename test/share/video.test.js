import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { exportVideo } from '../../dist/node/export/export-video.js';
import { openGame } from '../../dist/node/games/open-game.js';
import { gameOf } from '../diagnose/support.js';
import { html, reach, workshop } from '../page/support.js';
import { press, restsAt, servedPlayer, textWith, useBrowser } from '../player/support.js';
import { retick, scratch, startRetick, until } from '../support/cli.js';
import { needFfmpeg } from '../support/needs.js';
import { coloursOf, key, loudnessOf, SAFE } from './support.js';

const openTab = useBrowser();
beforeEach(needFfmpeg);

const HUMMING = SAFE.replace(
  'setup:',
  'sounds: { hum: { durationMs: 300, samples: (rate) => Float32Array.from({ length: 0.3 * rate }, (_, i) => Math.sin(i / 20)) } }, setup:',
).replace('for (const input', "if (ctx.tick === 60) ctx.audio.play('hum');\nfor (const input");

async function played(ticks = 120) {
  const game = gameOf(HUMMING, 'game.js');
  const keys = { 60: key('q'), 90: key('w') };
  return {
    game,
    file: await game.record(ticks, { before: (run, tick) => keys[tick] && run.input(keys[tick]) }),
  };
}

async function filmed(game, file, name, options) {
  const output = join(scratch(), name);
  const more = {
    format: name.split('.')[1],
    signal: new AbortController().signal,
    onStart: () => () => {},
    ...options,
  };
  await exportVideo(game, { name, bytes: readFileSync(file) }, output, more);
  return output;
}

test.each(['mp4', 'webm', 'gif'])(
  'the %s has each frame of the range, in order',
  async (format) => {
    const { game, file } = await played();
    const video = await filmed(await openGame(game.path), file, `clip.${format}`, {
      from: 30,
      fps: 10,
    });
    expect(coloursOf(video)).toBe('rrrrrgggggbbbbb');
    if (format !== 'gif') expect(loudnessOf(video)).toMatch(/^\.{5}#{3}\.{6,8}$/);
  },
);

const pages = workshop();

test("a page's video shows its DOM", async () => {
  const script = `var state = { keys: 0, frames: 0 };
    document.body.style.background = 'red';
    onkeydown = () => { document.body.style.background = 'blue'; state.keys++; };
    (function loop() { state.frames += state.keys; requestAnimationFrame(loop); })();`;
  pages.write({ 'index.html': html('', script) });
  const { file } = await pages.record(async (page) => {
    await new Promise((wake) => setTimeout(wake, 400));
    await page.keyboard.press('a');
    await reach(page, 'state.frames > 20');
  });
  expect(
    coloursOf(await filmed(await openGame(pages.target.path), file, 'clip.gif', { fps: 10 })),
  ).toMatch(/^r{2,}b{2,}$/);
});

test('an export that diverges, lacks ffmpeg or is interrupted leaves the old file, and nothing else', async () => {
  const { game, file } = await played(6000);
  const cwd = scratch({ 'clip.gif': 'the old clip' });
  const args = ['export', game.path, file, '-o', 'clip.gif', '--force'];
  const lacking = await retick(args, { cwd, env: { RETICK_FFMPEG: 'no-such-program' } });
  expect([lacking.code, lacking.stderr]).toEqual([
    2,
    expect.stringMatching(/needs ffmpeg.*Install it/),
  ]);
  const running = startRetick(args.with(4, 'clip.mp4'), { cwd });
  await until(() => readdirSync(cwd).length > 1);
  running.child.kill('SIGINT');
  expect((await running.ended).stderr).toContain('Nothing was written');
  writeFileSync(game.path, HUMMING.replace("'qwe'[", "'xwe'["));
  expect((await retick([...args, '--from', 50, '--to', 70], { cwd })).stderr).toContain(
    'stops at tick 60',
  );
  expect([readdirSync(cwd), readFileSync(join(cwd, 'clip.gif'), 'utf8')]).toEqual([
    ['clip.gif'],
    'the old clip',
  ]);
});

test('the player makes a video of the range that is selected', async () => {
  const { game, file } = await played();
  const page = await openTab(`${await servedPlayer(game.folder, file)}#tick=0`);
  const downloadPath = scratch();
  await (await page.createCDPSession()).send('Browser.setDownloadBehavior', {
    behavior: 'allow',
    downloadPath,
  });
  const { x, y, width } = await (await restsAt(page, 0)).boundingBox();
  await page.keyboard.down('Shift');
  await page.mouse.move(x + 0.512 * width, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 0.712 * width, y + 20);
  await page.mouse.up();
  await page.keyboard.up('Shift');
  await press(page, 'Export a video');
  await page.select('select[name=format]', 'gif');
  await press(page, 'Make the video');
  await textWith(page, '.clip p', 'Downloaded');
  await until(() => readdirSync(downloadPath).includes('1.gif'));
  expect(coloursOf(join(downloadPath, '1.gif'))).toBe('g'.repeat(10));
});
