import { afterEach, expect, test, vi } from 'vitest';
import { verify } from '../../src/index.ts';
import { recordTicks } from '../support/runs.js';
import { gameOf, inGame } from './in-game.js';

const GETTERS = 'FullYear Month Date Day Hours Minutes Seconds Milliseconds Year'.split(' ');
const SETTINGS = [
  ['FullYear', 1999, 1, 29],
  ['Year', 24],
  ['Month', 14],
  ['Date', 0],
  ['Hours', 2, 30],
  ['Minutes', -90],
  ['Seconds', '7200'],
  ['Milliseconds', Number.NaN],
  ['Hours'],
];
/** Days on which the clocks of one of the zones changed. Samoa left out 30 December 2011. */
const DAYS = [
  [2024, 2, 10],
  [2024, 10, 3],
  [2024, 3, 7],
  [2024, 9, 6],
  [2011, 11, 30],
  [1945, 8, 30],
  [1850, 0, 1],
  [99, 11, 31],
];
const TEXTS = [
  '2024-03-10',
  '2024-03-10T02:30',
  '2024-11-03T01:30:15.250',
  '2024-11-03T01:30:15+05:30',
  '2024-02-30',
  '2024-13-01',
  'March 10, 2024 02:30',
  'soon',
];

function survey() {
  const dates = DAYS.flatMap((day) =>
    [0, 90, 105, 135, 150, 180].map((m) => new Date(...day, 0, m)),
  );
  const repeated = new Date(Date.UTC(2024, 10, 3, 6, 30));
  return [...dates, repeated, new Date(Number.NaN), ...TEXTS.map((text) => new Date(text))].map(
    (date) => [
      date.getTime(),
      GETTERS.map((field) => date[`get${field}`]()),
      Math.trunc(date.getTimezoneOffset()),
      SETTINGS.map(([field, ...args]) => new Date(date)[`set${field}`](...args)),
      // A zone's name is journaled once for each offset, so its older names are not kept.
      [date.toDateString(), date.toTimeString(), `${date}`].map((text) => text.split(' (')[0]),
    ],
  );
}

afterEach(() => vi.unstubAllEnvs());

test.each(['America/New_York', 'Australia/Lord_Howe', 'Pacific/Apia', 'UTC'])(
  "Date's local methods answer as they natively do in %s, also when replayed elsewhere",
  async (zone) => {
    vi.stubEnv('TZ', zone);
    const native = survey();
    const { run, bytes } = await recordTicks(gameOf(survey), 1);
    expect(run.state.value).toEqual(native);
    vi.stubEnv('TZ', 'Asia/Kathmandu');
    expect(survey()).not.toEqual(native);
    expect(await verify(gameOf(survey), bytes)).toMatchObject({ status: 'match', result: native });
    const faulty = gameOf(() => [survey(), new Date(0).getHours()]);
    expect(await verify(faulty, bytes)).toMatchObject({ status: 'diverged', tick: 1 });
  },
);

test('a subclass of Date gets the clock and the zone, and stays itself', async () => {
  class Stamp extends Date {}
  const startTime = Date.UTC(2001, 1, 3, 23);
  const zone = { name: 'two ahead', offsetAt: () => 7_200_000 };
  const [stamp, fields, text] = await inGame(
    () => [new Stamp(), [new Stamp().getDate(), new Stamp(2001, 0, 1).getUTCHours()], Date()],
    { startTime, host: { zone } },
  );
  expect(stamp).toBeInstanceOf(Stamp);
  expect([stamp.getTime(), fields]).toEqual([startTime, [4, 22]]);
  expect(text).toMatch(/^Sun Feb 04 2001 01:00:00 GMT\+0200 \(.+\)$/);
});

test('an object given to Date counts as the text or number that it turns into', async () => {
  const zone = { name: 'two ahead', offsetAt: () => 7_200_000 };
  const values = [{ toString: () => '1970-01-01T02:00' }, Object(5), new Date(7), null];
  const times = await inGame(() => values.map((value) => +new Date(value)), { host: { zone } });
  expect(times).toEqual([0, 5, 7, 0]);
});

test('only text that engines may read differently is journaled', async () => {
  const game = gameOf(() => [Date.parse('2024-03-10T12:00:00.000Z'), +new Date('Mar 2024')]);
  const { journal } = await verify(game, (await recordTicks(game, 50)).bytes);
  expect(journal).toEqual({ 'locale:Date.parse("Mar 2024")': 1 });
});

test('performance.timeOrigin is the start time', async () => {
  const game = gameOf(() => performance.timeOrigin);
  expect((await recordTicks(game, 100, { startTime: 5000 })).run.state.value).toBe(5000);
});
