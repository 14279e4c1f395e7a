import { afterEach, expect, test, vi } from 'vitest';
import { record, verify } from '../../src/index.ts';
import { recordTicks } from '../support/runs.js';

const HOUR = 3_600_000;
const inZone = (zone) => vi.stubEnv('TZ', zone);
afterEach(() => vi.unstubAllEnvs());

test('every clock is the start time plus ticks', async () => {
  const game = {
    ticksPerSecond: 60,
    setup: () => [],
    update: (seen, ctx) =>
      seen.push([ctx.clock.now(), Date.now(), Date.parse(new Date().toJSON()), performance.now()]),
  };
  const { run } = await recordTicks(game, 60, { startTime: 5000 });
  expect(run.state[0]).toEqual([5016, 5016, 5016, 1000 / 60]);
  expect(run.state[59]).toEqual([6000, 6000, 6000, 1000]);
  expect(Date.now()).toBeGreaterThan(1e12);
});

test.each([
  ['Europe/Berlin', '2026-03-29T00:59:59Z', '2026-3-29 1:59:59 +60', '2026-3-29 3:0:0 +120'],
  ['America/New_York', '2026-11-01T05:59:59Z', '2026-11-1 1:59:59 -240', '2026-11-1 1:0:0 -300'],
  ['Asia/Kathmandu', '2026-12-31T18:14:59Z', '2026-12-31 23:59:59 +345', '2027-1-1 0:0:0 +345'],
  ['Pacific/Apia', '2011-12-30T09:59:59Z', '2011-12-29 23:59:59 -600', '2011-12-31 0:0:0 +840'],
  ['Asia/Tokyo', '1969-07-20T14:59:59Z', '1969-7-20 23:59:59 +540', '1969-7-21 0:0:0 +540'],
  ['Africa/Monrovia', '1960-01-01T00:44:29Z', '1959-12-31 23:59:59 -44.5', '1960-1-1 0:0:0 -44.5'],
])("the calendar is the recorder's in %s", async (zone, start, ...expected) => {
  const look = ({ clock }) => {
    const { year, month, day, hour, minute, second, offsetMinutes: offset } = clock.local();
    return `${year}-${month}-${day} ${hour}:${minute}:${second} ${offset > 0 ? '+' : ''}${offset}`;
  };
  const game = {
    ticksPerSecond: 1,
    setup: (ctx) => [look(ctx)],
    update: (seen, ctx) => seen.push(look(ctx)),
    result: (seen) => seen,
  };
  inZone(zone);
  const { bytes } = await recordTicks(game, 1, { startTime: new Date(start) });
  inZone('Pacific/Honolulu');
  expect(await verify(game, bytes)).toMatchObject({ status: 'match', result: expected });
});

test('a daily level and night-time speed replay in another zone after a clock change', async () => {
  const game = (offsetAt) => ({
    ticksPerSecond: 1 / 60,
    setup: () => ({ level: 0, distance: 0 }),
    update(state, { clock }) {
      const { hour, offsetMinutes } = clock.local();
      const firstMidnight =
        Date.UTC(2026, 0, 1) - clock.local(Date.UTC(2026, 0, 1)).offsetMinutes * 6e4;
      state.level = Math.floor((clock.now() - firstMidnight) / (24 * HOUR));
      const shift = offsetAt ? offsetAt() - offsetMinutes / 60 : 0;
      state.distance += (hour + shift + 24) % 24 < 6 ? 2 : 1;
    },
    result: (state) => state,
  });
  inZone('Europe/Berlin');
  const { bytes } = await recordTicks(game(), 10, {
    startTime: new Date('2026-03-30T00:30+02:00'),
  });
  inZone('America/Los_Angeles');
  // Fewer than 88 whole days have passed, since one of them had 23 hours.
  const result = { level: 87, distance: 20 };
  expect(await verify(game(), bytes)).toMatchObject({ status: 'match', result });
  expect(
    await verify(
      game(() => -7),
      bytes,
    ),
  ).toMatchObject({ status: 'diverged', tick: 1 });
});

test.each([
  ['performance.now', () => performance.now()],
  ['Date.now', () => Date.now()],
  ['ctx.clock.now', (ctx) => ctx.clock.now()],
])('a search with a time budget on %s ends at the same node on a slow machine', async (_, now) => {
  const game = (budget, work) => ({
    ticksPerSecond: 50,
    setup: () => ({ nodes: 0 }),
    update(state, ctx) {
      for (const end = now(ctx) + budget; now(ctx) < end; state.nodes++) work?.();
    },
  });
  const { run, bytes } = await recordTicks(game(2), 3);
  expect(run.state.nodes).toBe(3 * 2198);
  const slowly = () => JSON.stringify(Array(100).fill('slow'));
  expect((await verify(game(2, slowly), bytes)).status).toBe('match');
  expect(await verify(game(3), bytes)).toMatchObject({ status: 'diverged', tick: 1 });
});

test('module code gets a generator and a clock of its own, and load() the native ones', async () => {
  const loader = () => {
    const atLoad = [Math.random(), Date.now()];
    return {
      load: () => Date.now(),
      setup: (_, loadedAt) => ({ atLoad, native: loadedAt > 1e12, next: Math.random() }),
      update() {},
    };
  };
  const start = { seed: 4, startTime: 77 };
  const [a, b, other] = await Promise.all([
    record(loader, start),
    record(async () => ({ default: await Promise.resolve().then(loader) }), start),
    record(loader, { ...start, seed: 5 }),
  ]);
  expect(a.state).toEqual(b.state);
  expect(a.state).toMatchObject({ atLoad: [expect.any(Number), 77], native: true });
  expect(new Set([a.state.atLoad[0], a.state.next, other.state.atLoad[0]]).size).toBe(3);
});
