import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { verify } from '../../dist/index.js';
import { retick, scratch } from '../support/cli.js';
import { GAME, garden, startGarden } from './harness.js';
import { altered, type, waitUntil, watchedStorage } from './playing.js';

const DAY = 86_400_000;
const TOKYO = { name: 'Asia/Tokyo', offsetAt: () => 9 * 3_600_000 };
const FIVE_SECONDS_TO_MIDNIGHT = Date.parse('2026-06-01T23:59:55+09:00');
const MIDNIGHT_TICK = 500;

function startLate(host) {
  return startGarden({ startTime: FIVE_SECONDS_TO_MIDNIGHT, host: { zone: TOKYO, ...host } });
}

/** Tries to buy a jar of fireflies, for 2 pearls, and says whether it was sold. */
function buyJar(run) {
  const { pearls } = run.state.profile;
  type(run, 'KeyS', 'Digit1', 'Enter');
  if (run.state.dialog) type(run, 'Escape');
  return run.state.profile.pearls < pearls;
}

/** Saves that hold the watering of the day before. */
async function yesterdaysSaves() {
  const storage = watchedStorage();
  const startTime = FIVE_SECONDS_TO_MIDNIGHT - DAY;
  const run = await startGarden({ startTime, host: { zone: TOKYO, storage } });
  type(run, 'KeyQ');
  run.finish();
  return storage;
}

async function recordAcrossMidnight(host) {
  const run = await startLate({ storage: await yesterdaysSaves(), ...host });
  for (const tick of [10, MIDNIGHT_TICK + 10]) {
    waitUntil(run, tick);
    type(run, 'KeyQ');
    for (let i = 0; i < 4; i++) buyJar(run);
  }
  return { pearls: run.state.profile.pearls, bytes: run.finish() };
}

test('the shop sells three things a day, and more from the recorder’s midnight', async () => {
  const run = await startLate();
  expect([1, 2, 3, 4].map(() => buyJar(run))).toEqual([true, true, true, false]);
  expect(run.state.notice.text).toBe('Sold out until tomorrow');
  waitUntil(run, MIDNIGHT_TICK - 5);
  expect(buyJar(run)).toBe(false);
  waitUntil(run, MIDNIGHT_TICK);
  expect(buyJar(run)).toBe(true);
});

test('the limit holds for a second visit on the same day', async () => {
  const storage = watchedStorage();
  const first = await startLate({ storage });
  expect([1, 2, 3].map(() => buyJar(first))).toEqual([true, true, true]);
  const second = await startLate({ storage });
  expect(second.state.profile.pearls).toBe(2);
  expect(buyJar(second)).toBe(false);
});

test('a pot takes water once a calendar day, and grows over days in a row', async () => {
  const run = await startLate();
  const stage = () => run.state.profile.pots[0].stage;
  type(run, 'KeyQ', 'KeyQ');
  waitUntil(run, MIDNIGHT_TICK - 2);
  type(run, 'KeyQ');
  expect([stage(), run.state.profile.pearls]).toEqual([1, 9]);
  type(run, 'KeyQ');
  expect([run.tick, stage(), run.state.profile.pearls]).toEqual([MIDNIGHT_TICK, 2, 11]);
});

test('a pot that missed a day starts again', async () => {
  const storage = await yesterdaysSaves();
  const run = await startLate({ storage });
  waitUntil(run, MIDNIGHT_TICK);
  type(run, 'KeyQ');
  expect(run.state.profile.pots[0].stage).toBe(1);
});

test('play across midnight matches in other zones, with no save data', async () => {
  const { pearls, bytes } = await recordAcrossMidnight();
  // 9 from yesterday, 2 and 3 for watering, and 2 for each of six jars.
  expect(pearls).toBe(9 + 2 + 3 - 6 * 2);
  const cwd = scratch({ 'late.retick': bytes });
  const env = { TZ: 'America/St_Johns' };
  const { json } = await retick(['verify', GAME, 'late.retick', '--json'], { cwd, env });
  for (const verdict of [json[0], await verify(garden, bytes)]) {
    expect(verdict).toMatchObject({ status: 'match', result: { pearls } });
  }
  expect(readdirSync(cwd)).toEqual(['late.retick']);
});

test('a build that goes by the UTC day is caught at the recorder’s midnight', async () => {
  const { bytes } = await recordAcrossMidnight();
  const byUtc = altered((game) => ({
    update(state, ctx) {
      game.update(state, ctx);
      state.today = Math.floor(ctx.clock.now() / DAY);
    },
  }));
  expect(await verify(byUtc, bytes)).toMatchObject({ status: 'diverged', tick: MIDNIGHT_TICK });
});
