import { expect, test } from 'vitest';
import { retick } from '../support/cli.js';
import { gameOf } from './support.js';

test.each([
  "input.code === 'KeyB'",
  "input.key === 'b'",
  '({ KeyB: true })[input.code]',
  'input.deltaY',
])('random play reaches a fault behind %s', async (pressed) => {
  const game = gameOf(`let boost = 0;
      export default {
        setup: () => ({ x: 0 }),
        update(state, ctx) {
          for (const input of ctx.inputs) if (${pressed}) boost = 2; // @write
          state.x += boost;
        },
      };`);
  const { findings } = await game.check(60);
  expect(findings[0]).toMatchObject({ expression: 'boost', writtenAt: game.at('write', 'update') });
});

test("a viewer's setting that only the code names is tried, and a faulty draw does not hide it", async () => {
  const game = gameOf(`let lit = false;
    export default {
      setup: () => ({ seen: false, sparks: 9 }),
      update(state, ctx) {
        state.seen = lit;
        if (ctx.tick === 4 && ctx.local.quality === 'low') state.sparks = 1; // @read
      },
      draw() { lit = true; },
    };`);
  expect((await game.check(5)).findings).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ kind: 'draw-changes-hidden-state' }),
      expect.objectContaining({ kind: 'local', actual: 'low', readAt: game.at('read', 'update') }),
    ]),
  );
});

test('a result that depends on drawing is a finding, though every state agrees', async () => {
  const game = gameOf(`let score = 0;
    export default { setup: () => ({}), update() {}, draw() { score++; }, result: () => ({ score }) };`);
  expect(await game.check(5)).toMatchObject({
    status: 'rejected',
    findings: [{ kind: 'result', proven: false, expected: { score: 0 }, actual: { score: 5 } }],
  });
});

test('a recording whose stored result came from drawing is explained', async () => {
  const game = gameOf(`let score = 0;
    export default { setup: () => ({}), update() {}, draw() { score++; }, result: () => score };`);
  expect(await game.diagnose(await game.record(5, { draws: () => 1 }))).toMatchObject({
    status: 'diverged',
    message: expect.stringMatching(/^The result is 0, and was 5/),
    findings: [{ kind: 'result', message: expect.stringContaining('draws as the recorder did') }],
  });
});

test('the line after an await that changes the state is a suspect', async () => {
  const game = gameOf(`async function open(state) {
      await null;
      state.door = 'open'; // @write
    }
    export default { setup: () => ({ door: 'shut' }), update(state, ctx) { if (ctx.tick === 3) open(state); } };`);
  const writtenAt = { line: game.at('write').line };
  expect(await game.check(6)).toMatchObject({
    tick: 4,
    differences: [{ path: 'door', writtenAt }],
    findings: [{ kind: 'between-ticks', proven: false, writtenAt }],
    notes: [],
  });
});

test('the line that resumes a generator is a suspect', async () => {
  const game = gameOf(`const waves = (function* () { for (let wave = 1; ; wave++) yield wave; })();
    export default {
      setup: () => ({ wave: 0 }),
      update(state) {
        const { value } = waves.next(); // @read
        state.wave = value;
      },
    };`);
  const { findings } = await game.check(3);
  expect(findings[0]).toMatchObject({ proven: false, readAt: game.at('read', 'update') });
});

test('symbols and ctx in the state are no finding, and do not keep snapshots from being tried', async () => {
  const game = gameOf(`const [IDLE, RUN] = [Symbol('idle'), Symbol('run')];
    export default {
      setup: (ctx) => ({ ctx, mode: IDLE, x: 0 }),
      update(state) {
        state.mode = state.mode === IDLE ? RUN : IDLE;
        if (state.mode === RUN) state.x += state.ctx.tick + state.ctx.random.int(6);
      },
    };`);
  expect(await game.check(6)).toMatchObject({ status: 'match', findings: [], notes: [] });
});

test('a game that throws in play is told so, with its tick and line', async () => {
  const game = gameOf(`export default {
    setup: () => ({}),
    update(state, ctx) { if (ctx.tick === 3) state.hero.x++; }, // @throw
  };`);
  expect(await game.check(6)).toMatchObject({
    status: 'crashed',
    message: expect.stringMatching(/^The game threw at tick 3/),
    at: game.at('throw', 'update'),
  });
});

test('a game that hangs is stopped, and its tick, condition and line are named', async () => {
  const game = gameOf(`let stuck = false;
    export default {
      setup: () => ({}),
      update(_, ctx) {
        while (stuck && ctx.tick === 4); // @loop
      },
      draw() { stuck = true; },
    };`);
  const args = ['check', game.path, '--ticks', 9, '--tick-timeout', 1, '--json'];
  expect(await retick(args)).toMatchObject({
    code: 1,
    stderr: '',
    json: [
      {
        status: 'rejected',
        tick: 4,
        message: expect.stringContaining('hung at tick 4 in a replay that draws after every tick'),
        at: game.at('loop', 'update'),
      },
    ],
  });
});
