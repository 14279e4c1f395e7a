import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { play, verify } from '../../src/index.ts';
import { Playback } from '../../src/run/playback.ts';
import { Seeker } from '../../src/run/seeker.ts';
import { recordTicks } from '../support/runs.js';

const TICKS = 700;

/** Its score is a sum that cannot be undone by subtracting, and it uses most of `ctx`. */
function awards({ wrongAt, onUpdate } = {}) {
  return {
    sounds: { ding: { durationMs: 400 } },
    setup: () => ({ score: 0, keys: 0, hours: [] }),
    update(state, ctx) {
      onUpdate?.(ctx.tick);
      state.score += ctx.random.int(2) ? 1e17 * ctx.random.float() : 1e-3 * Math.random();
      state.keys += ctx.inputs.length;
      if (!ctx.audio.isPlaying('ding')) ctx.audio.play('ding', { pitch: 1 + ctx.random.float() });
      if (ctx.tick % 90 === 0) {
        ctx.storage.set('best', state.score);
        state.hours.push(ctx.clock.local(Math.floor(ctx.tick / 200) * 86_400_000).hour);
        ctx.marker(`round ${ctx.tick / 90}`);
      }
      if (ctx.tick === wrongAt) state.keys += 1000;
    },
    result: ({ score, keys }) => ({ score, keys }),
  };
}

const closure = (period) => () => ({
  setup() {
    const state = { hits: 0, ticks: 0 };
    state.hit = (amount) => {
      state.hits += amount;
    };
    state.read = () => [state.hits, state.ticks];
    return state;
  },
  update(state, ctx) {
    state.ticks++;
    if (ctx.tick % period === 0) state.hit(1 + ctx.random.int(9));
  },
  result: (state) => state.read(),
});

function moduleCounter() {
  let nextId = 0;
  return {
    setup: () => ({ ids: [] }),
    update(state, ctx) {
      if (ctx.random.int(20) === 0) state.ids.push(nextId++);
    },
  };
}

/** Running its ticks twice moves a module variable, which shows in the state only much later. */
function hiddenTimer() {
  let ticks = 0;
  return {
    setup: () => ({ rolls: 0, alarms: 0 }),
    update(state, ctx) {
      state.rolls += ctx.random.int(6);
      if (++ticks === 643) state.alarms++;
    },
  };
}

function brittleType(failing) {
  class Box {
    #value;
    constructor(value) {
      this.#value = value;
    }
    get value() {
      return this.#value;
    }
  }
  const parts = { describe: (box) => box.value, save: (box) => box.value };
  const broken = () => {
    throw new Error('not today');
  };
  return {
    types: { Box: { class: Box, ...parts, restore: (value) => new Box(value), [failing]: broken } },
    setup: () => ({ box: new Box(0) }),
    update(state, ctx) {
      state.box = new Box(state.box.value + ctx.random.int(5));
    },
  };
}

async function recorded(game, options) {
  const hashes = [];
  const before = (run, tick) => {
    hashes.push(run.hash());
    if (tick % 13 === 0) run.input({ type: 'keydown', code: 'KeyA', key: 'a' });
  };
  const { run, bytes } = await recordTicks(game, TICKS, { before, ...options });
  return { bytes, hashes: [...hashes, run.hash()], result: run.result() };
}

const moves = fc.array(fc.tuple(fc.nat(TICKS), fc.nat(40)), { minLength: 3, maxLength: 10 });

describe.each([
  ['a score that subtraction cannot rewind', awards],
  ['callbacks that close over the state', closure(1)],
  ['a callback that fires only now and then', closure(310)],
  ['a counter outside the state', moduleCounter],
  ['a timer outside the state', hiddenTimer],
  ['a type that cannot be restored', () => brittleType('restore')],
  ['a type that cannot be saved', () => brittleType('save')],
])('%s', (_, game) => {
  test.each([
    ['checked on every tick', {}, {}],
    ['checked at the end only', { checkEvery: 0 }, {}],
    ['played with little memory', {}, { snapshotBytes: 30_000 }],
  ])('random seeks equal straight playback, %s', async (_, recording, playing) => {
    const { bytes, hashes, result } = await recorded(game, recording);
    expect(new Set(hashes).size).toBeGreaterThan(TICKS / 2);
    const property = fc.asyncProperty(moves, async (list) => {
      const replay = await play(game, bytes, playing);
      for (const [tick, steps] of list) {
        await replay.seek(tick);
        expect([replay.tick, replay.hash()]).toEqual([tick, hashes[tick]]);
        for (let i = 0; i < steps && !replay.done; i++) {
          replay.step();
          expect([replay.tick, replay.hash()]).toEqual([tick + i + 1, hashes[tick + i + 1]]);
        }
      }
      while (!replay.done) replay.step();
      expect(replay.verdict).toMatchObject({ status: 'match', ticks: TICKS });
      expect(replay.verdict.result).toEqual(result);
    });
    await fc.assert(property, { seed: 22, numRuns: 5 });
  });
});

test('a stale callback is caught with no checks to catch it', async () => {
  const game = closure(310);
  const { bytes, hashes } = await recorded(game);
  const replay = await play(game, bytes, { checks: 'none' });
  for (const tick of [200, 100, 400]) await replay.seek(tick);
  expect(replay.hash()).toBe(hashes[400]);
});

test.each([0, 1, 60])(
  'a rewind that leaves no trace in the state spoils no later seek, with checkEvery %i',
  async (checkEvery) => {
    const { bytes, hashes } = await recorded(hiddenTimer, { checkEvery });
    const replay = await play(hiddenTimer, bytes);
    for (const tick of [200, 100, 640]) await replay.seek(tick);
    expect(replay.hash()).toBe(hashes[640]);
  },
);

test('a wrong tick whose 8-bit check passes by chance is not landed on', async () => {
  const game = (counter) => ({
    setup: () => ({ alarm: 0 }),
    update(state, ctx) {
      if (++counter.ticks === 100) state.alarm = ctx.params;
    },
  });
  // After this rewind the alarm is four ticks early. One alarm in 256 fools that tick's check.
  for (let params = 1; ; params++) {
    const { bytes } = await recordTicks(game({ ticks: 0 }), 110, { params });
    if ((await verify(game({ ticks: 4 }), bytes)).tick === 96) continue;
    const replay = await play(() => game({ ticks: 0 }), bytes);
    for (const tick of [60, 36, 96]) await replay.seek(tick);
    expect([replay.tick, replay.state.alarm]).toEqual([96, 0]);
    return;
  }
});

test('a seek to a visited tick runs a few ticks, not all of them', async () => {
  const { bytes } = await recorded(awards());
  let updates = 0;
  const replay = await play(awards({ onUpdate: () => updates++ }), bytes);
  await replay.seek(TICKS);
  expect(updates).toBe(TICKS);
  for (const tick of [650, 333, 690, 332]) await replay.seek(tick);
  expect(updates - TICKS).toBeLessThan(4 * 64);
});

test('a seek stops at a divergence, however it gets there, and can leave it again', async () => {
  const { bytes, hashes } = await recorded(awards());
  const game = awards({ wrongAt: 400 });
  const { tick } = await verify(game, bytes);
  expect(tick).toBe(400);
  const replay = await play(game, bytes);
  for (const before of [300, 100, 399]) {
    await replay.seek(before);
    expect([replay.done, replay.hash()]).toEqual([false, hashes[before]]);
    if (before === 300) continue;
    await replay.seek(TICKS);
    expect([replay.tick, replay.verdict.status, replay.verdict.tick]).toEqual([
      400,
      'diverged',
      400,
    ]);
  }
});

test('a recorded crash is met again after seeking back', async () => {
  const game = awards({
    onUpdate(tick) {
      if (tick === 200) throw new Error('boom');
    },
  });
  const pieces = [];
  await expect(recorded(game, { onChunk: (piece) => pieces.push(piece) })).rejects.toThrow('boom');
  const replay = await play(game, Buffer.concat(pieces));
  for (const tick of [500, 150, 500]) await replay.seek(tick);
  expect(replay.verdict).toMatchObject({ status: 'crashed', tick: 200 });
});

test('a draw that changes the state is reported on a tick that was verified before', async () => {
  const game = { ...awards(), draw: (state) => state.keys++ };
  const { bytes, hashes } = await recorded(game);
  const replay = await play(game, bytes, { snapshotBytes: 0 });
  for (const tick of [100, 50]) await replay.seek(tick);
  replay.draw();
  replay.step();
  expect(replay.verdict).toMatchObject({
    status: 'diverged',
    tick: 51,
    message: expect.stringContaining('draw()'),
  });
  await replay.seek(40);
  expect([replay.done, replay.hash()]).toEqual([false, hashes[40]]);
});

describe('a long seek', () => {
  /** Each tick outlasts a slice, so that a seek has to yield on any machine. */
  async function slowReplay() {
    const { bytes, hashes } = await recorded(awards());
    const pause = new Int32Array(new SharedArrayBuffer(4));
    const onUpdate = (tick) => tick % 100 === 0 && Atomics.wait(pause, 0, 0, 30);
    return { replay: await play(awards({ onUpdate }), bytes), hashes };
  }

  test('reports progress, and can be cancelled at a tick that is right', async () => {
    const { replay, hashes } = await slowReplay();
    const controller = new AbortController();
    const fractions = [];
    const onProgress = (fraction) => fractions.push(fraction) === 3 && controller.abort();
    await replay.seek(TICKS, { signal: controller.signal, onProgress });
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions[2]).toBeGreaterThan(0);
    expect(replay.tick).toBeLessThanOrEqual(300);
    expect(replay.hash()).toBe(hashes[replay.tick]);
  });

  test('gives way to the next', async () => {
    const { replay, hashes } = await slowReplay();
    await Promise.all([650, 20, 600, 120].map((tick) => replay.seek(tick)));
    expect([replay.tick, replay.hash()]).toEqual([120, hashes[120]]);
  });

  test('ends when the replay is disposed of', async () => {
    const { replay } = await slowReplay();
    const seeking = replay.seek(TICKS);
    replay.dispose();
    await seeking;
    expect(replay.tick).toBeLessThanOrEqual(100);
    expect(() => replay.step()).toThrow('disposed');
  });
});

test('seeks are silent, and a voice is taken up where it has got to', async () => {
  const { bytes } = await recorded(awards());
  const played = [];
  const audio = { play: ({ startTick }, ms) => played.push([startTick, ms]), stop() {} };
  const replay = await play(awards(), bytes, { audio });
  await replay.seek(500);
  expect(played).toHaveLength(1);
  expect(played[0][1]).toBeCloseTo(((500 - played[0][0]) * 1000) / 60);
  for (let i = 0; i < 60; i++) replay.step();
  expect(played.slice(1).map(([, ms]) => ms)).toEqual(expect.arrayContaining([0]));
});

test('snapshots of a growing state stay within their budget, and are closest by the viewer', async () => {
  const game = {
    setup: () => ({ trail: [] }),
    update: (state, ctx) => ctx.tick % 4 === 0 && state.trail.push(ctx.random.float()),
  };
  const { bytes } = await recordTicks(game, 6000, { checkEvery: 0 });
  const open = () => Playback.open(game, bytes, {});
  const seeker = new Seeker(await open(), open, 600_000);
  let most = 0;
  while (!seeker.verdict) {
    seeker.playTo(seeker.tick + 10);
    most = Math.max(most, seeker.snapshotCache.bytes);
  }
  expect(most).toBeGreaterThan(500_000);
  expect(most).toBeLessThanOrEqual(600_000);
  const gapAt = (tick) => tick - seeker.snapshotCache.before(tick).tick;
  const gaps = Array.from({ length: 6000 }, (_, tick) => gapAt(tick));
  expect(Math.max(...gaps)).toBeLessThan(400);
  expect(gapAt(6000)).toBeLessThanOrEqual(32);
});

test('seek takes any number, and nothing else', async () => {
  const { bytes } = await recorded(awards());
  const replay = await play(awards(), bytes);
  for (const [given, tick] of [
    [1e9, TICKS],
    [10.7, 10],
    [-5, 0],
  ]) {
    await replay.seek(given);
    expect(replay.tick).toBe(tick);
  }
  await expect(replay.seek('3')).rejects.toThrow('takes a tick');
  expect(replay.markers[1]).toEqual({ name: 'round 2', tick: 180 });
});
