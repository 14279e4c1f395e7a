import { expect, test } from 'vitest';
import { play, record, verify } from '../../src/index.ts';
import { gameOf } from '../diagnose/support.js';
import { recordTicks } from '../support/runs.js';

/** `change(state)` runs in tick 70. */
const world = (members, change) => ({
  ...members,
  setup: () => ({ map: { terrain: [[1, 2]] }, units: [{ x: 0, sprite: 'a' }], notes: { n: 0 } }),
  update(state, { tick }) {
    state.units[0].x++;
    if (tick === 70) change?.(state);
  },
});

async function verdictWith(members, change, ticks = 100) {
  const { bytes } = await recordTicks(world(members), ticks);
  expect(await verify(world(members), bytes)).toMatchObject({ status: 'match', ticks });
  return verify(world(members, change), bytes);
}

test('`ignore` leaves out its paths and nothing else', async () => {
  const members = { ignore: ['units[*].sprite', 'notes'] };
  const ignored = ({ units, notes }) => Object.assign(units[0], { sprite: ++notes.n });
  expect(await verdictWith(members, ignored)).toMatchObject({ status: 'match' });
  const counted = ({ units }) => units[0].x++;
  expect(await verdictWith(members, counted)).toMatchObject({ status: 'diverged', tick: 70 });
});

test('snapshots keep what is ignored, and share what is constant', async () => {
  const game = world({ ignore: ['notes'], constant: ['map.terrain'] }, ({ notes }) => notes.n++);
  const replay = await play(game, (await recordTicks(game, 600)).bytes);
  await replay.seek(590);
  const { map } = replay.state;
  await replay.seek(400);
  expect(replay.state).toMatchObject({ notes: { n: 1 }, units: [{ x: 400 }] });
  expect(replay.state.map).not.toBe(map);
  expect(replay.state.map.terrain).toBe(map.terrain);
});

test('a recording keeps its own `ignore`, and says so if the game has another', async () => {
  const { bytes } = await recordTicks(world({ ignore: ['notes'] }), 100);
  const findings = [{ message: expect.stringContaining('"notes"') }];
  expect(await verify(world(), bytes)).toMatchObject({ status: 'match', findings });
  const strict = (await recordTicks(world(), 100)).bytes;
  const changed = world({ ignore: ['notes'] }, ({ notes }) => notes.n++);
  expect(await verify(changed, strict)).toMatchObject({ status: 'diverged', tick: 70 });
});

test('a `constant` that is replaced is caught at once, and one that is changed at the end', async () => {
  const members = { constant: ['map.terrain'] };
  const replaced = ({ map }) => Object.assign(map, { terrain: [[1, 3]] });
  expect(await verdictWith(members, replaced)).toMatchObject({ status: 'diverged', tick: 70 });
  const changed = ({ map }) => map.terrain[0][1]++;
  expect(await verdictWith(members, changed)).toMatchObject({ status: 'diverged', tick: 100 });
  const warnings = [];
  await recordTicks(world(members, changed), 100, { onWarning: (text) => warnings.push(text) });
  expect(warnings).toEqual([expect.stringContaining('"map.terrain" is listed in `constant`')]);
});

test('check names the tick and the line that change a `constant`, even for one tick', async () => {
  const digging = (depth) =>
    gameOf(`export default {
      constant: ['map.terrain'],
      setup: () => ({ n: 0, map: { terrain: [[1, 2]] } }),
      update(state, { tick }) {
        state.n++;
        if (tick === 7) state.map.terrain[0][1] += ${depth}; // @dig
        if (tick === 8) state.map.terrain[0][1] = 2;
      },
    };`);
  expect(await digging(0).check(20)).toMatchObject({ status: 'match', findings: [] });
  const game = digging(1);
  const writtenAt = game.at('dig', 'update');
  expect(await game.check(20, { conditions: ['constant'] })).toMatchObject({
    status: 'rejected',
    findings: [
      { kind: 'changed-constant', tick: 7, expression: 'state.map.terrain[0][1]', writtenAt },
    ],
  });
});

test('`checksum` is checked on each tick, and the rest now and then', async () => {
  const members = { checksum: ({ units }) => units[0].x };
  const summed = ({ units }) => units[0].x++;
  expect(await verdictWith(members, summed)).toMatchObject({ status: 'diverged', tick: 70 });
  const other = ({ notes }) => notes.n++;
  expect(await verdictWith(members, other, 400)).toMatchObject({ status: 'diverged', tick: 300 });
  expect(await verdictWith(members, other)).toMatchObject({ status: 'diverged', tick: 100 });
});

test.each([{ ignore: 'notes' }, { constant: ['a..b'] }, { checksum: 1 }])(
  '%j is refused',
  async (members) => {
    const [member] = Object.keys(members);
    await expect(record(world(members))).rejects.toMatchObject({ code: 'invalid-game', member });
  },
);
