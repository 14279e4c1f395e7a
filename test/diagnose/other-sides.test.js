import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { openGame } from '../../dist/node/games/open-game.js';
import { needBrowsers } from '../support/needs.js';
import { everyTick, gameOf } from './support.js';

afterEach(() => vi.unstubAllEnvs());

const WINDY = `export default {
  setup: () => ({ kites: new Map([['red', { name: 'Pip', x: 0 }]]), gusts: 0 }),
  update(state, ctx) {
    const wind = ctx.tick === ctx.params.at && process.env.RETICK_TEST_WIND ? 5 : 0;
    state.kites.get('red').x += 1 + wind; // @fly
    for (const input of ctx.inputs) state.gusts += input.data ?? 0;
  },
};`;

async function recordInWind(game, ticks, at, options) {
  vi.stubEnv('RETICK_TEST_WIND', '1');
  const file = await game.record(ticks, { params: { at }, ...options });
  vi.unstubAllEnvs();
  return file;
}

test('a fault that no replay repeats gets its tick and what to record next time, and no guess', async () => {
  const game = gameOf(WINDY);
  const verdict = await game.diagnose(await recordInWind(game, 60, 40));
  expect(verdict).toMatchObject({
    status: 'diverged',
    tick: 40,
    reproduced: false,
    differences: [],
    findings: [],
  });
  expect(verdict.message).toMatch(/^Could not reproduce .* tick 40.*--evidence/);
});

test.each([1, 25])(
  'evidence gives the field and the line, with a check every %i ticks',
  async (checkEvery) => {
    const game = gameOf(WINDY);
    expect(
      await game.diagnose(await recordInWind(game, 150, 140, { evidence: true, checkEvery })),
    ).toMatchObject({
      tick: 140,
      differences: [
        {
          path: 'kites.get("red").x',
          entity: 'Pip',
          expected: 145,
          actual: 140,
          writtenAt: game.at('fly', 'update'),
        },
      ],
      findings: [],
    });
  },
);

test('evidence is bounded, and a tick that it skips is compared a little later', async () => {
  const game = gameOf(WINDY);
  const evidence = { first: 500, last: 1000, between: 1000 };
  const [short, long] = [
    await recordInWind(game, 2000, 900, { evidence, checkEvery: 0 }),
    await recordInWind(game, 6000, 900, { evidence, checkEvery: 0 }),
  ];
  expect(statSync(long).size).toBeLessThan(statSync(short).size + 1000);
  const verdict = await game.diagnose(await recordInWind(game, 2000, 900, { evidence }));
  expect(verdict).toMatchObject({
    tick: 900,
    compared: { tick: 1024 },
    differences: [{ expected: 1029, actual: 1024 }],
  });
  expect(verdict.notes.join()).toContain('skips tick 900');
});

const command = (at, data) => (run, tick) => tick === at && run.input({ type: 'command', data });

test('two files with different commands are told so first', async () => {
  const game = gameOf(WINDY);
  const first = await game.record(30, { before: command(12, 2) });
  const otherFile = await game.record(30, { before: command(13, 2), startTime: 5 });
  const verdict = await game.diagnose(first, { otherFile });
  expect(verdict).toMatchObject({
    status: 'diverged',
    tick: 12,
    differences: [{ path: 'gusts', expected: 2, actual: 0 }],
  });
  expect(verdict.findings[0]).toMatchObject({ kind: 'inputs', tick: 12, proven: false });
  expect(verdict.message).toMatch(/^The two files have different commands at tick 12/);
});

test('--local cannot be given with two files, which each have their own', async () => {
  const game = gameOf(WINDY);
  const file = await game.record(1);
  await expect(game.diagnose(file, { otherFile: file, local: {} })).rejects.toThrow('--local');
});

test('two files with different seeds are told so first', async () => {
  const game = gameOf(WINDY);
  const verdict = await game.diagnose(await game.record(9), {
    otherFile: await game.record(9, { seed: 2 }),
  });
  expect(verdict).toMatchObject({
    tick: 0,
    findings: [{ kind: 'header', expression: 'seed', expected: 1, actual: 2 }],
  });
});

test("two files that differ only in the players' own pointers match", async () => {
  const game = gameOf(WINDY);
  const before = (run, tick) => run.input({ type: 'pointermove', x: tick, y: 0 });
  const verdict = await game.diagnose(await game.record(30), {
    otherFile: await game.record(30, { before }),
  });
  expect(verdict).toMatchObject({ status: 'match', ticks: 30, findings: [] });
});

test('a second file that no replay follows is compared by its evidence, or not at all', async () => {
  const game = gameOf(WINDY);
  const first = await game.record(30, { params: { at: 20 } });
  const withEvidence = await game.diagnose(first, {
    otherFile: await recordInWind(game, 30, 20, { evidence: true }),
  });
  expect(withEvidence).toMatchObject({ tick: 20, differences: [{ expected: 20, actual: 25 }] });
  const without = await game.diagnose(first, { otherFile: await recordInWind(game, 30, 20) });
  expect(without).toMatchObject({
    tick: 20,
    differences: [],
    message: expect.stringMatching(/^Could not reproduce/),
  });
});

test('--against names the line that a change of the rules has moved', async () => {
  const rules = (damage, mark) => `export default {
    setup: () => ({ ogre: { name: 'Grum', health: 90 } }),
    update({ ogre }, ctx) {
      if (ctx.tick === 14) ogre.health -= ${damage}; // ${mark}
    },
  };`;
  const game = gameOf({
    'game.ts': rules(7, ''),
    'old/game.ts': rules(7, ''),
    'next.ts': rules(8, '@hit'),
  });
  const file = await game.record(30);
  writeFileSync(game.path, readFileSync(join(game.folder, 'next.ts')));
  expect((await game.diagnose(file)).notes.join()).toContain('--against');
  const older = await openGame(join(game.folder, 'old/game.ts'));
  expect(await game.diagnose(file, { older })).toMatchObject({
    tick: 14,
    reproduced: true,
    differences: [
      {
        path: 'ogre.health',
        expected: 83,
        actual: 82,
        writtenAt: {
          line: game.at('hit').line,
          file: expect.stringMatching(/(?<!old)\/game\.ts$/),
        },
      },
    ],
    findings: [{ kind: 'build', proven: true, changedAt: { line: game.at('hit').line } }],
  });
});

test('a game that differs from itself gets a suspect, which is not called proven', async () => {
  const game = gameOf(`export default {
    setup: () => ({ luck: 0 }),
    update(state, ctx) {
      if (ctx.tick !== 6) return;
      const now = process.hrtime.bigint(); // @read
      state.luck = Number(now); // @write
    },
  };`);
  expect(await game.diagnose(await game.record(10))).toMatchObject({
    tick: 6,
    differences: [{ path: 'luck', writtenAt: game.at('write', 'update') }],
    findings: [{ kind: 'unrepeatable', proven: false, readAt: game.at('read', 'update') }],
  });
});

test('a draw that does its harm at another tick each time is found, and not passed off as the same run', async () => {
  const game = gameOf(`let flash = false;
    export default {
      setup: () => ({ tick: 0, scares: 0 }),
      update(state, ctx) { state.tick = ctx.tick; if (flash) state.scares++; },
      draw(state) {
        flash = state.tick > (process.env.RETICK_TEST_WIND ? 5 : 30); // @write
      },
    };`);
  expect(await game.diagnose(await recordInWind(game, 50, 0, { draws: everyTick }))).toMatchObject({
    tick: 7,
    reproduced: false,
    compared: { tick: 32 },
    message: expect.stringMatching(/^Could not reproduce/),
    findings: [{ expression: 'flash', writtenAt: game.at('write', 'draw') }],
  });
});

test('a count of loads on globalThis is named', async () => {
  const game = gameOf(`globalThis.loads = (globalThis.loads ?? 0) + 1;
    export default {
      setup: () => ({ x: 0 }),
      update(state, ctx) {
        if (ctx.tick === 3) state.x = globalThis.loads; // @read
      },
    };`);
  expect(await game.check(9)).toMatchObject({
    tick: 3,
    findings: [
      {
        kind: 'left-over-state',
        expression: 'globalThis.loads',
        readAt: game.at('read', 'update'),
      },
    ],
  });
  expect(globalThis.loads).toBeUndefined();
});

test('a call that only one run makes is traced to its cause, though the states are equal', async () => {
  const game = gameOf(`let shown = false;
    export default {
      setup: () => ({}),
      update(_, ctx) {
        if (ctx.tick === 4 && shown) ctx.storage.set('tutorial', 'seen'); // @read
      },
      draw() { shown = true; }, // @write
    };`);
  expect(await game.diagnose(await game.record(9, { draws: everyTick }))).toMatchObject({
    tick: 4,
    differences: [],
    findings: [
      { proven: true, readAt: game.at('read', 'update'), writtenAt: game.at('write', 'draw') },
    ],
  });
});

test('another engine gives the other side where the logic asks which it is', async (context) => {
  needBrowsers(context, 'chromium');
  const game = gameOf(`export default {
    setup: () => ({ ship: { speed: 0 } }),
    update(state, ctx) {
      if (ctx.tick === 8) state.ship.speed = typeof document === 'object' ? 2 : 1; // @write
    },
  };`);
  expect(await game.diagnose(await game.record(20), { engines: ['chromium'] })).toMatchObject({
    status: 'diverged',
    tick: 8,
    differences: [
      { path: 'ship.speed', expected: 1, actual: 2, writtenAt: game.at('write', 'update') },
    ],
    findings: [{ kind: 'engine', proven: false }],
  });
});

test('where only their keys differ and that does matter, two files are told so first', async () => {
  const game = gameOf(`export default {
    setup: () => ({ presses: 0 }),
    update(state, ctx) { state.presses += ctx.inputs.length; },
  };`);
  const before = (run, tick) => tick === 4 && run.input({ type: 'keydown', code: 'KeyA' });
  const otherFile = await game.record(9, { before, startTime: 5 });
  expect(await game.diagnose(await game.record(9), { otherFile })).toMatchObject({
    message: expect.stringMatching(/^The two files have different inputs at tick 4/),
    findings: [{ kind: 'inputs' }, { kind: 'header', expression: 'startTime' }],
  });
});

test('a fault that comes and goes is not blamed on the condition that it happened to show in', async () => {
  const game = gameOf(`import { env } from 'node:process';
    export default {
      setup: () => ({ gold: 0 }),
      update(state, ctx) {
        if (ctx.tick !== 6) return;
        const runs = env.RETICK_TEST_RUNS = Number(env.RETICK_TEST_RUNS) + 1; // @read
        if (runs % 5 === 0) state.gold++; // @write
      },
      draw() {},
    };`);
  vi.stubEnv('RETICK_TEST_RUNS', '0');
  expect(await game.diagnose(await game.record(10))).toMatchObject({
    tick: 6,
    differences: [{ path: 'gold', expected: 0, actual: 1, writtenAt: game.at('write', 'update') }],
    findings: [{ kind: 'unrepeatable', proven: false, readAt: game.at('read', 'update') }],
  });
});
