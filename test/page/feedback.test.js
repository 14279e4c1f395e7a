// What the commands and the player tell a person about a page.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { matchingRoot } from '../../src/node/games/page/entry.ts';
import { noticeWith, serving } from '../player/support.js';
import { retick, scratch, startRetick } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { html, reach, workshop } from './support.js';

const { newTab } = workshop();
beforeEach((context) => needBrowsers(context, 'chromium'));

const GAME = `var state = 0;
onkeydown = ({ key }) => {
  if (key === 'x') null.boom;
  document.body.append(state += 1);
};`;
const site = (game = GAME, more = {}) =>
  scratch({ 'index.html': html('<script src="game.js"></script>'), 'game.js': game, ...more });

async function startRecording(keys) {
  const cwd = site();
  const args = ['record', '.', '--watch', 'state', '-o', 'run.retick'];
  const command = serving(cwd, ...args);
  const page = await newTab();
  await page.goto(await command.url());
  for (const key of keys) await page.keyboard.press(key);
  return { cwd, command, page };
}

const recordings = new Map();
function recordingOf(keys) {
  const record = async () => {
    const { cwd, command } = await startRecording(keys);
    command.child.kill('SIGINT');
    return { ...(await command.ended), bytes: readFileSync(join(cwd, 'run.retick')) };
  };
  if (!recordings.has(keys)) recordings.set(keys, record());
  return recordings.get(keys);
}

async function playerFor(bytes, game) {
  const cwd = site(game, { 'run.retick': bytes });
  const command = serving(cwd, 'play', '.', 'run.retick', '--watch', 'state');
  const page = await newTab();
  await page.goto(await command.url());
  return { page, command };
}

/** Frames pass while the button is down, as they do under a real finger. */
async function slowClick(page, selector) {
  const { x, y, width, height } = await (await page.waitForSelector(selector)).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  for (let frame = 0; frame < 4; frame++) await page.evaluate('new Promise(requestAnimationFrame)');
  await page.mouse.up();
}

test('record names the tick and the line of a throw, and the next step', async () => {
  const { code, stderr } = await recordingOf('axa');
  expect(code).toBe(0);
  expect(stderr).toMatch(/the game threw at tick 2\. TypeError: .*boom.*\n {2}at game\.js:3/);
  expect(stderr).toContain('Next: retick play . run.retick --watch state');
  expect((await recordingOf('aaa')).stderr).not.toContain('threw');
});

test('a crash has its line and its phase, in verify and in the player', async () => {
  const { bytes } = await recordingOf('ax');
  const cwd = site(GAME, { 'run.retick': bytes });
  const args = ['verify', '.', 'run.retick', '--local', '{"me":1}', '--json'];
  const { json, stderr } = await retick(args, { cwd });
  expect(json[0]).toMatchObject({ status: 'crashed', tick: 2 });
  expect(json[0].at).toEqual({ file: 'game.js', line: 3, phase: 'update' });
  expect(stderr).toMatch(/Warning: --local is for module .* ignored/);

  const { page } = await playerFor(bytes);
  expect(await noticeWith(page, 'crashed at tick 2')).toContain('at game.js:3');
});

test('the player is plain green only if the page never threw, and lists no key that is dead', async () => {
  const threw = await playerFor((await recordingOf('axa')).bytes);
  expect(await noticeWith(threw.page, 'with warnings')).toMatch(/Result: 2.*threw at tick 2/);
  expect(await threw.page.$('.notice.good')).toBeNull();

  const { page } = await playerFor((await recordingOf('aaa')).bytes);
  await page.waitForSelector('.notice.verdict.good');
  const keys = await page.$eval('dialog', (dialog) => dialog.textContent);
  expect([keys.includes('mute'), keys.includes('take over')]).toEqual([true, false]);
});

test('Go on unchecked and Dismiss take a real click, and the end is then no match', async () => {
  const { page } = await playerFor((await recordingOf('aaa')).bytes, GAME.replace('= 1', '= 2'));
  await noticeWith(page, 'diverged at tick 1');
  await slowClick(page, 'button[aria-label="Go on unchecked"]');
  await noticeWith(page, 'Played unchecked since it diverged at tick 1');
  expect(await page.evaluate('frames[0].state')).toBe(6);
  await slowClick(page, '.notice.verdict .dismiss');
  await page.evaluate('new Promise(requestAnimationFrame)');
  expect(await page.$('.notice.verdict')).toBeNull();
});

test('play warns of a file that was cut short', async () => {
  const { page, command } = await playerFor((await recordingOf('aaa')).bytes.subarray(0, -1));
  await noticeWith(page, 'Cut short at tick 3');
  command.child.kill('SIGINT');
  expect((await command.ended).stderr).toContain('run.retick was cut short');
});

test('Stop and watch plays the recording back, and closing that tab ends the command', async () => {
  const { command } = await startRecording('aa');
  const controls = await newTab();
  await controls.goto(new URL('/__retick/', await command.url()).href);
  await Promise.all([controls.waitForNavigation(), controls.click('button[formaction]')]);
  expect(await noticeWith(controls, 'The replay matches')).toContain('Result: 2');
  await controls.close();
  expect(await command.ended).toMatchObject({ code: 0, json: [{}, { result: 2 }] });
});

test('the Stop page says what was saved, or that nothing was', async () => {
  const stop = async ({ url }) =>
    (await fetch(new URL('/__retick/', await url()), { method: 'POST' })).text();
  const unopened = startRetick(['record', '.', '--no-open', '--port', 0], { cwd: site() });
  expect(await stop(unopened)).toMatch(/^Nothing was recorded/);
  expect((await unopened.ended).stderr).not.toContain('Next:');

  const { command, page } = await startRecording('a');
  await reach(page, 'state === 1');
  expect(await stop(command)).toMatch(/^Saved as run\.retick/);
});

test('diagnose takes a second file or --against, and says where two files differ', async () => {
  const files = { 'a.retick': (await recordingOf('aaa')).bytes };
  const cwd = site(GAME, { ...files, 'b.retick': (await recordingOf('ax')).bytes });
  const args = ['diagnose', '.', 'a.retick', 'b.retick', '--json'];
  expect(await retick([...args, '--against', '.'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not both'),
  });
  const { json, stderr } = await retick([...args, '--local', '{}'], { cwd });
  expect(json[0]).toMatchObject({ status: 'diverged', findings: [{ expression: 'startTime' }] });
  expect(stderr).toContain('Warning: --local');
});

test.each([
  ['a copy beside it', 'old/play', 'old'],
  ['a copy inside it', 'site/backup/play', 'site/backup'],
  ['another page of it', 'site/games/first', 'site'],
  ['a renamed copy', 'old/game', 'old'],
])('--root carries over to --against for %s', (_, other, root) => {
  const cwd = scratch({ 'site/play/index.html': '', [`${other}/index.html`]: '' });
  const found = matchingRoot(join(cwd, 'site/play'), join(cwd, 'site'), join(cwd, other));
  expect(found).toBe(join(cwd, root));
});
