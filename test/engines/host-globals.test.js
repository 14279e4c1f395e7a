import { expect, test } from 'vitest';
import { natives } from './games/natives.js';
import { gameOf, inGame } from './in-game.js';

const { record, verify } = await import('../../src/index.ts');
const { recordTicks } = await import('../support/runs.js');

const secrets = () => [crypto.randomUUID(), [...crypto.getRandomValues(new Uint16Array(3))]];

function expectNativeGlobals() {
  const values = Array.from({ length: 200 }, (_, i) => i / 7 + 0.01);
  for (const name of ['sin', 'cos', 'exp', 'pow', 'hypot', 'cbrt']) {
    const results = (math) => values.map((value) => math[name](value, 1.7));
    expect(results(Math), name).toEqual(results(natives.math));
  }
  const callsOf = (sort) => {
    const calls = [];
    sort.call([3, 1, 2, 5, 4], (a, b) => calls.push([a, b]) && a - b);
    return calls;
  };
  expect(callsOf(Array.prototype.sort)).toEqual(callsOf(natives.sort));
  expect((1e21).toString(36)).toBe(natives.toString.call(1e21, 36));
  const { Date: NativeDate } = natives;
  for (const time of [Date.now(), new Date(), performance.timeOrigin + performance.now()]) {
    expect(Math.abs(time - new NativeDate())).toBeLessThan(60_000);
  }
}

test('outside a tick the globals are native: between steps, in draw, and after a throw', async () => {
  expectNativeGlobals();
  const game = { ...gameOf((ctx) => ctx.tick < 2 || ctx.no.such), draw: expectNativeGlobals };
  const run = await record(game, { startTime: 0 });
  run.step();
  run.draw();
  expectNativeGlobals();
  expect(() => run.step()).toThrow(TypeError);
  expectNativeGlobals();
  await expect(inGame(expectNativeGlobals)).rejects.toThrow('expected');
});

test('the wrappers look like the built-ins', () => {
  const wrapped = [Math.hypot, [].sort, Date, Date.prototype.setHours, Intl.Collator];
  expect(wrapped.map(({ name, length }) => `${name} ${length}`)).toEqual([
    'hypot 2',
    'sort 1',
    'Date 7',
    'setHours 4',
    'Collator 0',
  ]);
  expect([Math, Array.prototype, Date, Date.prototype, Intl].flatMap(Object.keys)).toEqual([]);
  expect(Object.keys(globalThis).filter((key) => key.includes('retick'))).toEqual([]);
  expect(new natives.Date()).toBeInstanceOf(Date);
  expect(new Date().constructor).toBe(Date);
  expect(Number.parseInt).toBe(globalThis.parseInt);
  const collator = new Intl.Collator();
  expect([collator.constructor, collator.compare]).toEqual([Intl.Collator, collator.compare]);
  expect(() => Date.prototype.getHours.call({})).toThrow(TypeError);
});

test('in a game, crypto comes from the seed', async () => {
  const drawn = await inGame(secrets, { seed: 1 });
  expect(drawn).toMatchInlineSnapshot(`
    [
      "bb76d6f1-761a-4b0e-911a-e9a0e38f85be",
      [
        16441,
        17794,
        39202,
      ],
    ]
  `);
  expect(drawn[0]).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  expect(await inGame(secrets, { seed: 2 })).not.toEqual(drawn);
  await expect(inGame(() => crypto.getRandomValues(new Float32Array(1)))).rejects.toThrow();
  const { bytes } = await recordTicks(gameOf(secrets), 10);
  expect((await verify(gameOf(secrets), bytes)).status).toBe('match');
  const faulty = gameOf((ctx) => {
    if (ctx.tick === 4) crypto.randomUUID();
    return secrets();
  });
  expect(await verify(faulty, bytes)).toMatchObject({ status: 'diverged', tick: 4 });
});

test("the host's secrets do not come from the seed while a game is being loaded", async () => {
  const drawnMeanwhile = async () => {
    let drawn;
    const loader = async () => {
      drawn = await new Promise((resolve) => setTimeout(() => resolve(secrets())));
      return gameOf(() => 0);
    };
    await recordTicks(loader, 1, { seed: 1 });
    return drawn;
  };
  const [first, second] = [await drawnMeanwhile(), await drawnMeanwhile()];
  expect(first[0]).not.toEqual(second[0]);
  expect(first[1]).not.toEqual(second[1]);
});
