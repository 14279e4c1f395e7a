import { expect, test } from 'vitest';
import { record, verify } from '../../src/index.ts';
import { recordTicks } from '../support/runs.js';

const scoring = (result) => ({ setup: () => ({ n: 0 }), update: (state) => state.n++, result });

test('another result is no match, unless fewer checks are asked for', async () => {
  const { bytes } = await recordTicks(
    scoring(({ n }) => n),
    9,
  );
  expect(
    await verify(
      scoring(({ n }) => n),
      bytes,
    ),
  ).toMatchObject({ status: 'match', result: 9 });
  const doubled = scoring(({ n }) => 2 * n);
  expect(await verify(doubled, bytes)).toMatchObject({
    status: 'diverged',
    tick: 9,
    message: expect.stringContaining('The result is 18, and was 9'),
  });
  for (const checks of ['asserts', 'none']) {
    expect(await verify(doubled, bytes, { checks })).toMatchObject({ status: 'match', result: 18 });
  }
});

test('a large result is compared too, and takes no room', async () => {
  const listing = (last) => scoring(() => [...Array(10_000).keys(), last]);
  const { bytes } = await recordTicks(listing(1), 2);
  expect(bytes.length).toBeLessThan(1000);
  expect((await verify(listing(1), bytes)).status).toBe('match');
  expect((await verify(listing(2), bytes)).status).toBe('diverged');
});

test('a result that throws is not stored', async () => {
  const { bytes } = await recordTicks(
    scoring(() => null.score),
    9,
  );
  expect(
    await verify(
      scoring(({ n }) => n),
      bytes,
    ),
  ).toMatchObject({ status: 'match', result: 9 });
});

test('taking the bytes in mid-play lets no result change the state', async () => {
  const game = {
    setup: () => ({ list: [1, 2] }),
    update() {},
    result: ({ list }) => list.reverse(),
  };
  const run = await record(game);
  run.bytes();
  expect(run.state.list).toEqual([1, 2]);
});

class Board {}
test.each([
  ['array', () => [0], ([n]) => [n + 1]],
  ['class instance', () => new Board(), () => new Board()],
])('an update that returns a new %s gets one warning', async (_, setup, update) => {
  const warnings = [];
  const onWarning = (text) => warnings.push(text);
  await recordTicks({ setup, update: (state) => state }, 5, { onWarning });
  expect(warnings).toEqual([]);
  await recordTicks({ setup, update }, 5, { onWarning });
  expect(warnings).toEqual([expect.stringContaining('update() returned')]);
});

test('a misspelt option is a warning, and an expected value of undefined an error', async () => {
  const warnings = [];
  const onWarning = (text) => warnings.push(text);
  const { bytes } = await recordTicks(scoring(), 1, { sead: 7, onWarning });
  expect(warnings).toEqual([expect.stringContaining('no option "sead"')]);
  expect((await verify(scoring(), bytes, { expect: { seed: 1 } })).status).toBe('match');
  expect(await verify(scoring(), bytes, { expect: { seed: undefined } })).toMatchObject({
    status: 'error',
    message: expect.stringContaining('expect.seed must be a value'),
  });
});
