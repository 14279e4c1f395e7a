import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { RecordingReader } from '../../dist/format/recording-reader.js';
import { cardBox, middleOf, plotMiddle, SCREEN } from '../../examples/garden/layout.ts';
import { bytesOf, verdictOf } from '../cli/in-process.js';
import { CLI, ROOT, retick, scratch, startRetick, until } from '../support/cli.js';
import { chunksOf } from '../support/files.js';
import { need } from '../support/needs.js';
import {
  noticeWith,
  press,
  probe,
  restsAt,
  screenPoints,
  serving,
  ticksPass,
  useBrowser,
} from './support.js';

const openTab = useBrowser();

async function recording(game, ...flags) {
  const folder = scratch({ 'game.js': game });
  const command = serving(folder, 'record', 'game.js', ...flags);
  const url = await command.url();
  return { folder, command, url, page: await openTab(url) };
}

test('a person plays the garden, watches it back, and it matches in other time zones', async () => {
  const folder = scratch();
  cpSync(join(ROOT, 'examples/garden'), folder, { recursive: true });
  const start = ['--start-time', '2026-03-29T09:59:59.5Z', '-o', 'mine.retick'];
  const command = serving(folder, 'record', 'game.ts', ...start);
  const page = await openTab(await command.url(), { viewport: { width: 640, height: 440 } });
  const at = await screenPoints(page, SCREEN);
  const click = ({ x, y }) => page.mouse.click(...at(x, y));
  await click(middleOf(cardBox(1)));
  await click(plotMiddle({ lane: 1, column: 0 }));
  for (const key of ['Digit3', 'ArrowDown', 'ArrowRight', 'Space']) await page.keyboard.press(key);
  await page.waitForFunction(`document.querySelector('.recording').textContent >= '0:01'`);
  await press(page, 'Stop');
  expect(await noticeWith(page, 'The replay matches')).toContain('planted: 2');
  await page.close();

  const { code, json } = await command.ended;
  const { ticks, result } = json.at(-1);
  expect([code, Object.keys(json.at(-1))]).toEqual([0, ['file', 'ticks', 'result']]);
  expect(result.planted).toBe(2);
  const verify = (TZ) =>
    retick(['verify', 'game.ts', 'mine.retick', '--json'], { cwd: folder, env: { TZ } });
  for (const zone of ['Pacific/Kiritimati', 'America/St_Johns', 'Pacific/Pago_Pago']) {
    expect((await verify(zone)).json[0]).toMatchObject({ status: 'match', ticks, result });
  }

  const controls = join(folder, 'controls.ts');
  const source = readFileSync(controls, 'utf8');
  writeFileSync(
    controls,
    source.replace("case 'keydown':", "case 'keyup':").replace("'Space'", "''"),
  );
  expect((await verdictOf(folder, 'mine.retick', 'game.ts')).status).toBe('diverged');
});

test.each([
  ['closing the tab', ({ page }) => page.close({ runBeforeUnload: true })],
  ['SIGINT', ({ command }) => command.child.kill('SIGINT')],
])('%s ends the file cleanly, and the game hears of it', async (_, end) => {
  const session = await recording(probe());
  await ticksPass(session.page, 10);
  await end(session);
  const { code, json } = await session.command.ended;
  const { file, ticks, result } = json.at(-1);
  expect(code).toBe(0);
  expect(result.log.at(-1)).toEqual({ tick: ticks, type: 'close' });
  expect(await verdictOf(session.folder, file)).toMatchObject({ status: 'match', ticks, result });
});

test('what a closing tab sends still arrives if its socket drops it, as in Firefox', async () => {
  const { page, command, folder } = await recording(probe());
  await ticksPass(page, 10);
  await page.evaluate(
    `addEventListener('pagehide', () => { WebSocket.prototype.send = () => {}; }, true)`,
  );
  await page.close({ runBeforeUnload: true });
  const { file, ticks, result } = (await command.ended).json.at(-1);
  expect(result.log.at(-1)).toEqual({ tick: ticks, type: 'close' });
  expect(await verdictOf(folder, file)).toMatchObject({ status: 'match', ticks, result });
});

test('when the page can say nothing more, the command finishes the file itself', async () => {
  const { page, command, folder } = await recording(probe(), '-o', 'a.retick');
  await until(() => existsSync(join(folder, 'a.retick')));
  await ticksPass(page, 70);
  await page.evaluate('WebSocket.prototype.send = () => {}; navigator.sendBeacon = () => false');
  await page.close();
  const { ticks, result } = (await command.ended).json.at(-1);
  expect(result.tick).toBe(ticks);
  expect(await verdictOf(folder, 'a.retick')).toMatchObject({ status: 'match', ticks });
});

test('SIGKILL loses at most the last second, and the tab still has it all', async () => {
  const { page, command, folder } = await recording(probe(), '-o', 'a.retick');
  await ticksPass(page, 100);
  // Time stands still for the game, so that the test does not depend on how fast it is itself.
  const seen = await page.evaluate(() => {
    globalThis.requestAnimationFrame = () => {};
    return shown.tick;
  });
  await until(() => new RecordingReader(bytesOf(folder, 'a.retick')).lastTick >= seen);
  command.child.kill('SIGKILL');
  await command.ended;
  const verdict = await verdictOf(folder, 'a.retick');
  expect(verdict.status).toBe('incomplete');
  expect(verdict.ticks).toBeGreaterThanOrEqual(seen);
  const pieces = chunksOf(bytesOf(folder, 'a.retick')).length - 1;
  expect(verdict.ticks / pieces).toBeLessThanOrEqual(60);

  await press(page, 'Stop');
  expect(await noticeWith(page, 'only in this tab')).toContain('command has ended');
});

test('a reload and a second tab each get a file of their own', async () => {
  const { page, command, folder, url } = await recording(probe(), '-o', 'a.retick');
  const type = async (tab, key) => {
    await ticksPass(tab);
    await tab.keyboard.press(key);
    await ticksPass(tab);
  };
  await type(page, 'a');
  await until(() => existsSync(join(folder, 'a.retick')));
  await page.reload();
  await type(page, 'b');
  await until(() => existsSync(join(folder, 'a-2.retick')));
  await type(await openTab(url), 'c');
  command.child.kill('SIGINT');
  expect((await command.ended).json).toHaveLength(4);
  const files = ['a.retick', 'a-2.retick', 'a-3.retick'];
  const verdicts = await Promise.all(files.map((file) => verdictOf(folder, file)));
  const typed = verdicts.map(({ status, result }) => [
    status,
    result.log.find(({ text }) => text).text,
  ]);
  expect(typed).toEqual([...'abc'].map((key) => ['match', key]));
});

test('a reload after Stop shows the same recording, and New game starts another', async () => {
  const game = probe({ setup: "ctx.storage.set('n', state.games = ctx.storage.get('n') + 1)" });
  const folder = scratch({ 'game.js': game });
  const record = () => startRetick(['record', 'game.js', '--no-open', '--json'], { cwd: folder });
  const first = record();
  const page = await openTab(await first.url());
  await ticksPass(page);
  await press(page, 'Stop');
  await noticeWith(page, 'The replay matches');
  await page.reload();
  expect(await noticeWith(page, 'The replay matches')).toContain('games: 1');
  await press(page, 'New game');
  await page.waitForFunction('globalThis.shown?.games === 2');
  first.child.kill('SIGINT');
  await first.ended;

  // The next command has the same port, and so the same saves.
  await page.goto(await record().url());
  await page.waitForFunction('globalThis.shown?.games === 3');
  expect(
    readdirSync(folder).filter((name) => /^probe-.*retick$/.test(name)).length,
  ).toBeGreaterThan(1);
});

test('a disk with no more room is reported in the page and in the terminal', async (context) => {
  need(context, process.platform !== 'win32', 'a shell with ulimit');
  const noise = "ctx.assert('noise', Array.from({ length: 30 }, Math.random))";
  const cwd = scratch({ 'game.js': probe({ update: noise }) });
  const record = [CLI, 'record', 'game.js', '--no-open', '--port', '0', '-o', 'a.retick'];
  const limited = ['-c', 'ulimit -f 8 && exec "$@"', 'sh', process.execPath, ...record];
  const child = spawn('sh', limited, { cwd });
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]);
  const page = await openTab(String(await once(child.stdout, 'data')).trim());
  expect(await noticeWith(page, 'not being saved')).toContain('file too large');
  await press(page, 'Stop');
  await noticeWith(page, 'The replay matches');
  child.kill('SIGINT');
  const [[code], stderr] = await ended;
  expect([code, stderr]).toEqual([2, expect.stringContaining('a.retick: file too large')]);
  expect((await verdictOf(cwd, 'a.retick')).status).toBe('incomplete');
});

const BOOM = "throw new Error('boom')";

test.each([
  ['update', { update: `if (ctx.tick === 5) ${BOOM}` }, 8, 'The game threw at tick 5', 'crashed'],
  ['setup', { setup: BOOM }, 4, 'The game threw at tick 0', 'crashed'],
  ['draw', { draw: `if (state.tick >= 5) ${BOOM}` }, 10, 'draw() threw after tick', 'match'],
  ['load', { fields: `load() { ${BOOM} }` }, 12, 'The game did not start', undefined],
])('a throw in %s is shown at the line of the game', async (_, parts, line, words, status) => {
  const { page, command, folder } = await recording(probe(parts), '-o', 'a.retick');
  expect(await noticeWith(page, `game.js:${line}`)).toContain('boom');
  command.child.kill('SIGINT');
  const { code, stderr, json } = await command.ended;
  expect([code, json.at(-1).file, json.length]).toEqual(
    status ? [1, 'a.retick', 2] : [2, undefined, 1],
  );
  expect(stderr).toContain(words);
  expect(stderr).toContain(`boom\n  at game.js:${line}`);
  if (status) expect((await verdictOf(folder, 'a.retick')).status).toBe(status);
  else expect(existsSync(join(folder, 'a.retick'))).toBe(false);
});

test('Stop says so if the state cannot be checked, even when no tick has noticed', async () => {
  const game = `export default { setup: () => ({}), draw: (state) => { globalThis.shown = state; },
    update(state) { state.cache = Array(2 ** 31); } };`;
  const { page, command } = await recording(game, '--check-every', 6000);
  await page.waitForFunction('globalThis.shown?.cache');
  await press(page, 'Stop');
  await noticeWith(page, 'larger than 1 GiB');
  command.child.kill('SIGINT');
  expect(await command.ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('larger than 1 GiB'),
  });
});

test('the flags reach the game, and --evidence the file', async () => {
  const game = probe({ setup: 'state.given = [ctx.params, ctx.local.me, ctx.clock.now()]' });
  const flags = ['--seed', 9, '--params', '[1]', '--local', '{"me":2}', '--evidence', '-o', 'a'];
  const { page, folder } = await recording(game, ...flags, '--start-time', '1970-01-02T00:00Z');
  await ticksPass(page);
  await page.keyboard.down('Control');
  await page.keyboard.press('Enter');
  expect(await noticeWith(page, 'The replay matches')).toContain('[[1], 2, 86400000]');
  const { header, lastTick } = new RecordingReader(bytesOf(folder, 'a'));
  await restsAt(page, lastTick);
  expect(header.seed).toBe(9);
  expect(chunksOf(bytesOf(folder, 'a')).some(({ kind }) => kind >= 128)).toBe(true);
});
