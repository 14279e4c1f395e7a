import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { RecordingReader } from '../../src/format/recording-reader.ts';
import { play, record, verify } from '../../src/index.ts';
import { memorySaves, platform } from '../../src/sources/saves.ts';
import { recordTicks } from '../support/runs.js';

/** A game that runs `act` in tick 2, and keeps what it gives. */
const doing = (act) => ({
  setup: () => ({}),
  update(state, ctx) {
    if (ctx.tick === 2) state.got = act(ctx);
  },
  result: (state) => state.got,
});

const caught = (act) => {
  try {
    return act();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
};

describe('storage and files', () => {
  const useSaves = ({ storage, files }) => {
    const before = [
      storage.get('name'),
      storage.get('none'),
      files.read('map'),
      files.read('none'),
    ];
    storage.set('hero', { ammo: Infinity, target: Number.NaN, vx: -0 });
    storage.set('odd', 'retick-data:just text');
    storage.remove('name');
    files.write('shot', Uint8Array.of(0, 255));
    const after = [storage.get('hero'), storage.get('odd'), files.readBytes('shot')];
    return [...before, ...after, storage.keys(), files.exists('shot'), files.exists('none')];
  };

  test('a replay gets the recorded answers, and never reaches the real ones', async () => {
    const host = memorySaves();
    host.storage.set('name', 'Ada');
    host.files.write('map', '\ufeff#.#');
    const { bytes } = await recordTicks(doing(useSaves), 3, { host });
    expect(host.storage.get('name')).toBeUndefined();
    const real = vi.spyOn(platform, 'savesFor');
    const verdict = await verify(doing(useSaves), bytes);
    expect(real).not.toHaveBeenCalled();
    expect(verdict.status).toBe('match');
    expect(verdict.result).toEqual([
      ...['Ada', null, '#.#', null, { ammo: Infinity, target: Number.NaN, vx: -0 }],
      ...['retick-data:just text', Uint8Array.of(0, 255), ['hero', 'odd'], true, false],
    ]);
    expect(verdict.journal).toMatchObject({ 'storage:name': 1, 'files:map': 1 });
  });

  test('the file holds only what the game read', async () => {
    const host = memorySaves();
    host.storage.set('read', 'wanted');
    host.storage.set('token', 'unread secret');
    const game = doing(({ storage }) => [
      storage.get('read'),
      storage.set('out', 'written secret'),
    ]);
    const { bytes } = await recordTicks(game, 3, { host });
    const decoded = JSON.stringify([...new RecordingReader(bytes).records()]);
    expect(decoded).toContain('wanted');
    expect(decoded).not.toMatch(/secret|token/);
  });

  test('a failure is replayed', async () => {
    const set = () => {
      throw new DOMException('no room', 'QuotaExceededError');
    };
    const game = doing((ctx) => caught(() => ctx.storage.set('save', 'x')));
    const { bytes } = await recordTicks(game, 3, { host: { storage: { set } } });
    const result = 'QuotaExceededError: no room';
    expect(await verify(game, bytes)).toMatchObject({ status: 'match', result });
  });
});

describe('sync', () => {
  test('runs natively and once, and its value is safe from the game', async () => {
    const read = vi.fn(() => ({ at: Date.now(), dice: [Math.random()] }));
    const game = doing((ctx) => {
      const value = ctx.sync('server', read);
      value.dice.push(1);
      return value;
    });
    const { run, bytes } = await recordTicks(game, 3, { startTime: 0 });
    expect(run.state.got.at).toBeGreaterThan(1e12);
    expect(await verify(game, bytes)).toMatchObject({ status: 'match', result: run.state.got });
    expect(read).toHaveBeenCalledOnce();
  });

  test('cannot use ctx, which a replay would not repeat', async () => {
    const game = doing((ctx) => caught(() => ctx.sync('dice', () => ctx.random.next())));
    const { run, bytes } = await recordTicks(game, 3);
    expect(run.state.got).toMatch('ctx.random was used outside');
    expect((await verify(game, bytes)).status).toBe('match');
  });
});

describe('a call that the recording does not have stops the replay in its tick', () => {
  const readBest = (ctx) => void ctx.storage.get('best');
  test.each([
    ['skipped', () => {}, 'has storage.get "best", but the game did not call it'],
    [
      'renamed',
      (ctx) => ctx.storage.get('top'),
      'get "best", but the game called storage.get "top"',
    ],
    ['of another kind', (ctx) => ctx.sync('best', () => 1), 'but the game called sync "best"'],
    ['added', (ctx) => [readBest(ctx), ctx.files.exists('a')], 'no more calls in this tick, but'],
    ['hidden by a catch', (ctx) => void caught(() => ctx.storage.get('top')), 'storage.get "top"'],
    ['about a new day', (ctx) => [readBest(ctx), ctx.clock.local(0)], 'asked for zone "0"'],
  ])('%s', async (_, act, message) => {
    const { bytes } = await recordTicks(doing(readBest), 5);
    expect((await verify(doing(readBest), bytes)).status).toBe('match');
    const verdict = await verify(doing(act), bytes, { checks: 'none' });
    expect(verdict).toMatchObject({ status: 'diverged', tick: 2 });
    expect(verdict.message).toContain(message);
  });
});

test('an assert shows both values, and `checks` says how much must be the same', async () => {
  const game = (gold, rest) =>
    doing((ctx) => {
      ctx.assert('gold', { gold });
      ctx.marker(rest);
      return rest;
    });
  const { bytes } = await recordTicks(game(5, 'wave 1'), 3);
  const statuses = (changed) =>
    Promise.all(
      ['all', 'asserts', 'none'].map(
        async (checks) => (await verify(changed, bytes, { checks })).status,
      ),
    );
  expect(await statuses(game(5, 'wave 1'))).toEqual(['match', 'match', 'match']);
  expect(await statuses(game(5, 'renamed'))).toEqual(['diverged', 'match', 'match']);
  expect(await statuses(game(6, 'wave 1'))).toEqual(['diverged', 'diverged', 'match']);
  expect((await verify(game(6, 'wave 1'), bytes)).message).toContain(
    'assert "gold" was {gold: 5} when recorded, and is {gold: 6} now',
  );
  expect((await play(game(5, 'wave 1'), bytes)).markers).toEqual([{ name: 'wave 1', tick: 2 }]);
});

describe('tasks', () => {
  const rooms = (fetchRoom, names = ['hall', 'crypt']) => ({
    setup(ctx) {
      for (const name of names) ctx.task(name, () => fetchRoom(name));
      return [];
    },
    update(spawned, ctx) {
      for (const { label, value, error } of ctx.inputs) {
        spawned.push([ctx.tick, label, value ?? error, ctx.random.int(100)]);
      }
    },
    result: (spawned) => spawned.map((each) => each.slice(0, 3)),
  });

  test('rooms that load at once spawn at their recorded ticks, in their recorded order', async () => {
    const arrive = {};
    const slow = (name) => new Promise((resolve, reject) => (arrive[name] = { resolve, reject }));
    const { bytes } = await recordTicks(rooms(slow), 10, {
      async before(_, tick) {
        if (tick === 3) arrive.crypt.resolve({ monsters: 4 });
        if (tick === 8) arrive.hall.reject(new Error('timed out'));
        await nextTurn();
      },
    });
    const instant = vi.fn(async () => ({ monsters: 99 }));
    const result = [
      [3, 'crypt', { monsters: 4 }],
      [8, 'hall', 'timed out'],
    ];
    expect(await verify(rooms(instant), bytes)).toMatchObject({ status: 'match', result });
    expect(instant).not.toHaveBeenCalled();
    const reordered = await verify(rooms(instant, ['crypt', 'hall']), bytes);
    expect(reordered).toMatchObject({ status: 'diverged', tick: 0 });
  });

  test('a body is native, and an outcome that is not plain data is an error', async () => {
    const body = (name) => (name === 'hall' ? Date.now() > 1e12 : { open: () => {} });
    const { run } = await recordTicks(rooms(body), 1, { startTime: 0, before: () => nextTurn() });
    expect(run.result()).toEqual([
      [1, 'hall', true],
      [1, 'crypt', expect.stringContaining('task.value.open is a function')],
    ]);
  });

  test('an outcome cannot be sent as an input', async () => {
    const run = await record(rooms(() => 1));
    expect(() => run.input({ type: 'task', label: 'hall' })).toThrow('is not one of');
  });
});
