import { describe, expect, test, vi } from 'vitest';
import { concatBytes } from '../../src/format/bytes.ts';
import { RecordingReader } from '../../src/format/recording-reader.ts';
import { play, record, verify } from '../../src/index.ts';
import { recordTicks } from '../support/runs.js';

const key = (type, code) => ({ type, code, key: code });
const sending = (byTick) => ({
  before(run, tick) {
    for (const event of byTick[tick] ?? []) run.input(event);
  },
});
const counter = (change = () => {}) => ({
  setup: () => ({ n: 0 }),
  update(state, ctx) {
    state.n++;
    change(state, ctx);
  },
  result: (state) => state.n,
});

describe('input', () => {
  const listener = {
    setup: () => [],
    update: (seen, ctx) => seen.push(...ctx.inputs),
    result: (seen) => seen,
  };

  test('every kind arrives in order and exactly, live and replayed', async () => {
    const events = [
      { type: 'pointermove', x: 0.1 + 0.2, y: -0, button: 0 },
      {
        type: 'pointerdown',
        x: -70_000,
        y: 2 ** 53,
        button: 2,
        pointerType: 'touch',
        pointerId: 1,
      },
      key('keydown', 'KeyA'),
      { type: 'text', text: 'é😀\ud800' },
      { type: 'wheel', x: 1, y: 2, deltaX: 0, deltaY: -120.5 },
      { type: 'gamepad', index: 0, connected: true, buttons: [0, 1], axes: [-0.5] },
      { type: 'command', data: { units: new Set([1n]), at: [Number.NaN, undefined] } },
      ...['blur', 'focus', 'close'].map((type) => ({ type })),
    ];
    const { run, bytes } = await recordTicks(listener, 3, sending({ 2: events }));
    expect(run.state).toEqual(events);
    expect(await verify(listener, bytes)).toMatchObject({ status: 'match', result: events });
  });

  test('changing an event afterwards changes neither the game nor the file', async () => {
    const game = counter((state, ctx) => {
      for (const { data } of ctx.inputs) state.n += data.list.pop();
    });
    const run = await record(game);
    const data = { list: [10] };
    run.input({ type: 'command', data });
    data.list[0] = 99;
    run.step();
    expect(await verify(game, run.finish())).toMatchObject({ status: 'match', result: 11 });
  });

  test.each([
    [null, 'must be a plain object'],
    [{ type: 'click' }, '"click" is not one of keydown'],
    [{ type: 'keydown' }, '"code" of a keydown input must be a string'],
    [{ type: 'pointerup', x: Number.NaN, y: 0 }, '"x" of a pointerup input must be a number'],
  ])('%j is refused', async (event, message) => {
    const run = await record(listener);
    expect(() => run.input(event)).toThrow(message);
  });

  test('presses between two ticks all fire, which the held keys alone would not show', async () => {
    const [down, up] = [key('keydown', 'Space'), key('keyup', 'Space')];
    const gun = (shotsOf) => ({
      setup: () => ({ shots: 0 }),
      update: (state, ctx) => (state.shots += shotsOf(ctx.inputs)),
      result: (state) => state.shots,
    });
    const byEvent = gun((inputs) => inputs.filter(({ type }) => type === 'keydown').length);
    const byHeld = gun((inputs) => Number(inputs.at(-1)?.type === 'keydown'));
    const { bytes } = await recordTicks(
      byEvent,
      9,
      sending({ 3: [down, up], 7: [down, up, down] }),
    );
    expect(await verify(byEvent, bytes)).toMatchObject({ status: 'match', result: 3 });
    expect(await verify(byHeld, bytes)).toMatchObject({ status: 'diverged', tick: 3 });
  });

  test.each([
    [false, 19],
    [true, 3],
  ])('a key let go in another window replays (cleared on blur: %s)', async (clears, distance) => {
    const hero = (clearsOnBlur) => ({
      setup: () => ({ x: 0, held: false }),
      update(state, ctx) {
        for (const { type } of ctx.inputs) {
          if (type === 'keydown') state.held = true;
          if (type === 'blur' && clearsOnBlur) state.held = false;
        }
        if (state.held) state.x++;
      },
      result: (state) => state.x,
    });
    const events = { 2: [key('keydown', 'ArrowRight')], 5: [{ type: 'blur' }] };
    const { bytes } = await recordTicks(hero(clears), 20, sending(events));
    expect(await verify(hero(clears), bytes)).toMatchObject({ status: 'match', result: distance });
    expect(await verify(hero(!clears), bytes)).toMatchObject({ status: 'diverged', tick: 5 });
  });
});

describe('a game that throws', () => {
  const throwingAt = (tick) =>
    counter((_, ctx) => {
      if (ctx.tick === tick) throw new TypeError('no target');
    });

  test('is stored, and crashes at the same tick', async () => {
    const pieces = [];
    const run = await record(throwingAt(3), { onChunk: (piece) => pieces.push(piece) });
    run.step();
    run.step();
    expect(() => run.step()).toThrow(TypeError);
    expect(() => run.step()).toThrow('has ended');
    for (const bytes of [run.bytes(), concatBytes(pieces)]) {
      const verdict = await verify(throwingAt(3), bytes);
      expect(verdict).toMatchObject({ status: 'crashed', tick: 3, result: 3 });
      expect(verdict.message).toContain('no target');
    }
    expect(await verify(throwingAt(2), run.bytes())).toMatchObject({ status: 'diverged', tick: 2 });
    expect(await verify(throwingAt(9), run.bytes())).toMatchObject({ status: 'diverged', tick: 3 });
  });

  test('includes one whose state cannot be hashed', async () => {
    const game = counter((state) => {
      state.byId = Array(2 ** 31);
    });
    const run = await record(game);
    expect(() => run.step()).toThrow('larger than 1 GiB');
    expect(await verify(game, run.finish())).toMatchObject({ status: 'crashed', tick: 1 });
  });

  test('includes one that is async', async () => {
    await expect(record({ setup: async () => 1, update() {} })).rejects.toThrow('synchronous');
  });

  test('includes an update that returns a new state, but not one that returns a part', async () => {
    const stepped = async (update) => {
      const run = await record({ setup: () => ({ n: 0, last: {} }), update });
      run.step();
      return run.state.n;
    };
    await expect(stepped((state) => ({ ...state, n: 1 }))).rejects.toThrow('returned a new state');
    expect(await stepped((state) => Object.assign(state, { n: 1 }))).toBe(1);
    expect(await stepped((state) => (state.last = { n: state.n++, last: null }))).toBe(1);
  });
});

test('a state that cannot be hashed at the end loses no tick', async () => {
  const game = counter((state) => {
    if (state.n === 5) state.byId = Array(2 ** 31);
  });
  const pieces = [];
  const run = await record(game, { checkEvery: 100, onChunk: (piece) => pieces.push(piece) });
  while (run.tick < 9) run.step();
  expect(() => run.finish()).toThrow('larger than 1 GiB');
  for (const bytes of [run.bytes(), concatBytes(pieces)]) {
    expect(await verify(game, bytes)).toMatchObject({ status: 'incomplete', result: 9 });
  }
});

test('a game with no state is warned that little of it is checked', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  await record(counter());
  expect(warn).not.toHaveBeenCalled();
  for (const state of [undefined, null, 0]) {
    await record({ setup: () => state, update() {} });
    expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('returned no state'));
    warn.mockClear();
  }
  warn.mockRestore();
});

test('drawing, at any rate, changes no tick, and its rate is stored', async () => {
  const game = {
    ...counter((state) => {
      state.noise = Math.random() + performance.now();
    }),
    draw(_, { context, canvas }) {
      const sky = context.createLinearGradient(0, 0, canvas.width, Math.random() * Date.now());
      sky.addColorStop(0, 'blue');
      context.fillStyle = sky;
      context.fillText('score', context.measureText('score').width / 2, 0);
      for (const byte of context.getImageData(0, 0, 1, 1).data) context.globalAlpha = byte;
    },
  };
  const drawing = (frames) =>
    recordTicks(game, 30, {
      before(run, tick) {
        for (let frame = 0; frame < frames(tick); frame++) run.draw();
      },
    });
  const [never, often] = [await drawing(() => 0), await drawing((tick) => tick % 3)];
  expect(often.run.hash()).toBe(never.run.hash());
  expect((await verify(game, often.bytes)).status).toBe('match');
  expect([4, 5, 6].map((tick) => new RecordingReader(often.bytes).read(tick).draws)).toEqual([
    1, 2, 0,
  ]);
});

test('ctx throws outside a tick, and so does what was taken from it', async () => {
  const kept = {};
  const setup = (ctx) => {
    const { random, clock, storage, files, audio, sync, task, marker } = ctx;
    Object.assign(kept, { ctx, random, clock, storage, files, audio, sync, task, marker });
  };
  await record({ sounds: { a: { durationMs: 1 } }, setup, update() {} });
  const uses = [
    () => kept.ctx.tick,
    () => kept.ctx.inputs,
    () => kept.random.float(),
    () => kept.clock.now(),
    () => kept.storage.get('a'),
    () => kept.files.read('a'),
    () => kept.audio.play('a'),
    () => kept.sync('a', () => 1),
    () => kept.task('a', () => 1),
    () => kept.marker('a'),
  ];
  for (const use of uses) expect(use).toThrow('outside setup() and update()');
});

test('the body of a sync may read the tick, params, local and inputs, but not draw', async () => {
  const game = counter((state, ctx) => {
    state.read = ctx.sync('who', () => [ctx.tick, ctx.params, ctx.local, ctx.inputs.length]);
    expect(() => ctx.sync('dice', () => ctx.random.next())).toThrow('ctx.random was used');
  });
  const { run, bytes } = await recordTicks(game, 2, { params: 'easy', local: 'red' });
  expect(run.state.read).toEqual([2, 'easy', 'red', 0]);
  expect((await verify(game, bytes)).status).toBe('match');
});

test('state may hold ctx and a stream, across a seek too', async () => {
  const game = {
    setup: (ctx) => ({ ctx, dice: ctx.random.stream('dice'), sum: 0 }),
    update: (state) => (state.sum += state.dice.int(6) + state.ctx.tick),
  };
  const { run, bytes } = await recordTicks(game, 2000);
  const replay = await play(game, bytes);
  for (const tick of [2000, 900, 2000]) await replay.seek(tick);
  expect([replay.verdict.status, replay.state.sum]).toEqual(['match', run.state.sum]);
});

test('params are replayed, and local is not unless it is given', async () => {
  const seen = vi.fn();
  const game = counter((state, ctx) => {
    state.level = ctx.params.level++;
    seen(ctx.local);
  });
  const { bytes } = await recordTicks(game, 1, { params: { level: 2 }, local: { player: 1 } });
  const { status, header } = await verify(game, bytes);
  await verify(game, bytes, { local: { player: 2 } });
  expect([status, header.params, header.local]).toEqual(['match', { level: 2 }, { player: 1 }]);
  expect(seen.mock.calls).toEqual([[{ player: 1 }], [{}], [{ player: 2 }]]);
});

test('bytes() is a whole file at any moment, and play goes on', async () => {
  const run = await record(counter());
  for (const ticks of [0, 1, 2]) {
    expect(await verify(counter(), run.bytes())).toMatchObject({ status: 'match', result: ticks });
    run.step();
  }
});

test('a paused run still hands over its last ticks', async () => {
  const pieces = [];
  const run = await record(counter(), { onChunk: (piece) => pieces.push(piece) });
  run.step();
  await vi.waitFor(() => expect(new RecordingReader(concatBytes(pieces)).lastTick).toBe(1), 60_000);
});

test.each([
  [10, 13, 20],
  [10, 24, 25],
  [0, 13, 25],
])('with checkEvery %i, a fault at tick %i is found at %i', async (checkEvery, faultAt, tick) => {
  const { bytes } = await recordTicks(counter(), 25, { checkEvery });
  const faulty = counter((state, ctx) => {
    if (ctx.tick === faultAt) state.n++;
  });
  expect((await verify(counter(), bytes)).status).toBe('match');
  expect(await verify(faulty, bytes)).toMatchObject({ status: 'diverged', tick });
});

test('a fault of one tick is never missed, and never reported early', async () => {
  const { bytes } = await recordTicks(counter(), 20);
  let late = 0;
  for (let fault = 1; fault <= 1500; fault++) {
    const faulty = counter((state, ctx) => {
      if (ctx.tick === 19) state.blip = fault;
      else delete state.blip;
    });
    const { status, tick } = await verify(faulty, bytes);
    expect([status, tick >= 19]).toEqual(['diverged', true]);
    late += tick - 19;
  }
  expect(late).toBeGreaterThan(0);
  expect(late).toBeLessThan(20);
});

test('special numbers survive a snapshot and still steer the game', async () => {
  const game = (settle) => ({
    setup: () => ({ ammo: Infinity, target: Number.NaN, vy: -0, turned: 0 }),
    update(state, ctx) {
      if (ctx.tick === 1000) Object.assign(state, settle(state));
      if (Number.isNaN(state.target) && --state.ammo > 0) state.turned += Math.atan2(state.vy, -1);
    },
  });
  const exact = game((state) => state);
  const { run, bytes } = await recordTicks(exact, 3000);
  expect(run.state.turned).toBeLessThan(-9000);
  const replay = await play(exact, bytes);
  for (const tick of [3000, 1500, 3000]) await replay.seek(tick);
  expect([replay.verdict.status, replay.hash()]).toEqual(['match', run.hash()]);
  const viaJson = game((state) => JSON.parse(JSON.stringify(state)));
  expect(await verify(viaJson, bytes)).toMatchObject({ status: 'diverged', tick: 1000 });
});

test.each([
  [{ setup() {} }, {}, '`setup` and `update`'],
  [counter(), { seed: -1 }, 'seed must be a whole number'],
  [counter(), { startTime: new Date('never') }, 'startTime must be'],
  [counter(), { params: { f() {} } }, 'params.f is a function'],
  [{ ...counter(), sounds: { a: {} } }, {}, 'needs a `durationMs`'],
  [{ ...counter(), screen: { w: 3, h: 4 } }, {}, 'screen needs a `width`'],
])('a bad game or option is named (%#)', async (game, options, message) => {
  await expect(record(game, options)).rejects.toThrow(message);
});
