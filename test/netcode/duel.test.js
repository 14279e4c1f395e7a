import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DUEL, playMatch } from '../../bench/duel-match.mjs';
import { verify } from '../../dist/index.js';
import { launchPuppeteer } from '../../dist/node/browsers/puppeteer.js';
import { reach } from '../page/support.js';
import { retick, scratch, until } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';

const FAULT_LINE =
  1 +
  readFileSync(DUEL, 'utf8')
    .split('\n')
    .findIndex((line) => line.includes('ctx.local.fault'));

test('over a bad network, every peer ends where straight play does', async () => {
  for (let seed = 1; seed <= 8; seed++) {
    const { game, peers, straight } = await playMatch(seed);
    expect(peers.map(({ hash }) => hash)).toEqual(Array(3).fill(straight.hash));
    expect(peers[0].rollbacks).toBeGreaterThan(5);
    const verdicts = [];
    for (const { file } of peers) verdicts.push(await verify(game, file));
    expect(verdicts).toMatchObject(Array(3).fill({ status: 'match', ticks: 300 }));
    expect(verdicts[2].startTick).toBeGreaterThan(0);
  }
});

test.for([
  ['a player', 1],
  ['a late joiner', 2],
])('a desync in %s is found with its line', async ([, faulty]) => {
  const { peers } = await playMatch(3, { faulty });
  expect(peers.some(({ desync }) => desync)).toBe(true);
  const cwd = scratch({ 'a.retick': peers[0].file, 'b.retick': peers[faulty].file });
  const { code, stdout, stderr } = await retick(['diagnose', DUEL, 'a.retick', 'b.retick'], {
    cwd,
  });
  expect(stdout + stderr).toContain(`game.ts:${FAULT_LINE}`);
  expect([code, stdout]).toEqual([1, expect.stringContaining('reload')]);
});

async function startRelay(seconds) {
  const cwd = scratch();
  const relay = spawn(process.execPath, [join(DUEL, '../relay.mjs'), '--seconds', seconds], {
    cwd,
  });
  onTestFinished(() => void relay.kill());
  const [said] = await once(relay.stdout, 'data');
  return { cwd, url: /http\S+/.exec(said)[0] };
}

async function browserOf(engine) {
  const browser = await launchPuppeteer(engine, {});
  onTestFinished(() => browser.close());
  // A context has a window of its own, so its tab is not slowed as a hidden one.
  return async (url) => {
    const tab = await (await browser.createBrowserContext()).newPage();
    await tab.goto(url);
    await shows(tab, 'role', /You are/);
    return tab;
  };
}

const shows = (tab, id, pattern) =>
  reach(tab, `${pattern}.test(document.getElementById('${id}').textContent)`);

test('Chromium and Firefox play one match, a third joins it, and each file verifies', async (context) => {
  needBrowsers(context, 'chromium', 'firefox');
  const [{ cwd, url }, chromium, firefox] = await Promise.all([
    startRelay(6),
    browserOf('chromium'),
    browserOf('firefox'),
  ]);
  const tabs = [await chromium(url), await firefox(url)];
  for (const key of [' ', 'ArrowUp']) for (const tab of tabs) await tab.keyboard.down(key);
  await shows(tabs[0], 'status', /Tick \d\d|Ended/);
  tabs.push(await chromium(url));
  await until(() => readdirSync(cwd).length === 3);
  const hashes = [];
  for (const tab of tabs) {
    await shows(tab, 'status', /Ended/);
    hashes.push(
      await tab.$eval('#status', (status) => /hash (\w{16})/.exec(status.textContent)[1]),
    );
  }
  expect(new Set(hashes).size).toBe(1);
  await shows(tabs[0], 'status', /after [1-9]/);
  const { json } = await retick(['verify', DUEL, ...readdirSync(cwd), '--json'], { cwd });
  const verdicts = json.filter((each) => each.file);
  expect(verdicts).toMatchObject(Array(3).fill({ status: 'match', ticks: 360 }));
  expect(verdicts.filter((each) => each.startTick > 0)).toHaveLength(1);
});

test('when the hashes of two tabs differ, the page shows the line to blame', async (context) => {
  needBrowsers(context, 'chromium');
  const [{ url }, chromium] = await Promise.all([startRelay(60), browserOf('chromium')]);
  const tabs = [await chromium(url), await chromium(`${url}?fault`)];
  await tabs[0].keyboard.down('Space');
  await shows(tabs[1], 'report', /game\.ts:\d/);
  expect(await tabs[1].$eval('#report', (report) => report.textContent)).toContain(
    `game.ts:${FAULT_LINE}`,
  );
});
