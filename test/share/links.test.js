import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { gameOf } from '../diagnose/support.js';
import { html, reach, workshop } from '../page/support.js';
import {
  noticeWith,
  press,
  probe,
  restsAt,
  servedPlayer,
  servedRecorder,
  serving,
  textWith,
  ticksPass,
  useBrowser,
} from '../player/support.js';
import { retick } from '../support/cli.js';

const openTab = useBrowser();

test('a link opens the recording that it was copied from, or says that it cannot', async () => {
  const game = gameOf(probe(), 'game.js');
  const [first, second] = [await game.record(50), await game.record(70, { seed: 2 })];
  const page = await openTab(`${await servedPlayer(game.folder, first)}#tick=5`);
  await restsAt(page, 5);
  await (await page.$('input[type=file]')).uploadFile(second);
  await restsAt(page, 70);
  await page.keyboard.press('c');
  await noticeWith(page, 'link to tick');
  const { search, hash, href } = new URL(page.url());
  await page.goto('about:blank');
  await page.goto(href);
  await restsAt(page, 70);
  // As after the command has been started again.
  await page.goto((await servedPlayer(game.folder, second)) + search + hash);
  await restsAt(page, 70);
  for (const url of [await servedRecorder(game.folder), await servedPlayer(game.folder, first)]) {
    await page.goto(url + search + hash);
    await noticeWith(page, 'a recording that is not here');
    expect(await page.$('canvas')).toBeNull();
  }
  await (await page.$('input[type=file]')).uploadFile(second);
  await restsAt(page, 70);
});

test('an exported page asks before it drops play that was taken over', async () => {
  const game = gameOf(probe(), 'game.js');
  const file = await game.record(50);
  const { json } = await retick(['export', game.path, file, '--json']);
  const page = await openTab(`${pathToFileURL(json[0].file)}#tick=5`);
  const asked = [];
  let agrees = false;
  page.on('dialog', (dialog) => {
    asked.push(dialog.type());
    return agrees ? dialog.accept() : dialog.dismiss();
  });
  await restsAt(page, 5);
  await press(page, 'Take over');
  await page.waitForSelector('.recording');
  await ticksPass(page);
  await press(page, 'Stop');
  await noticeWith(page, 'only in this tab');
  await press(page, 'Take over');
  await (await page.$('input[type=file]')).uploadFile(file);
  await page.evaluate('location.reload()');
  await textWith(page, '.heading', 'new-recording');
  await expect.poll(() => asked).toEqual(['confirm', 'confirm', 'beforeunload']);
  agrees = true;
  await page.reload();
  await noticeWith(page, 'a recording that is not here');
});

test('a take-over past a divergence says that it went back', async () => {
  const game = gameOf(
    probe({ update: 'if (ctx.tick === 20) state.seen = globalThis.window ? 1 : 0;' }),
    'game.js',
  );
  const page = await openTab(`${await servedPlayer(game.folder, await game.record(40))}#tick=30`);
  await press(page, 'Go on unchecked');
  await restsAt(page, 40);
  await press(page, 'Take over');
  await noticeWith(page, 'Taken over at tick 19, and not at tick 40');
});

const pages = workshop();

test('once the command has ended, the player says that', async () => {
  pages.write({
    'index.html': html(
      '',
      'var state = 0; onkeydown = () => { document.body.textContent = ++state; };',
    ),
  });
  const { file, ticks } = await pages.record(async (page) => {
    await page.keyboard.press('a');
    await reach(page, 'state > 0');
  });
  const playing = serving(pages.target.path, 'play', '.', file);
  const page = await openTab(`${await playing.url()}#tick=${ticks}`);
  await restsAt(page, ticks);
  playing.child.kill('SIGINT');
  await playing.ended;
  await page.keyboard.press('Home');
  expect(await noticeWith(page, 'command has ended')).not.toContain('The game failed');
});
