import { expect, test } from 'vitest';
import { play, record, verify } from '../../src/index.ts';
import { memorySaves } from '../../src/sources/saves.ts';

class World {
  steps = 0;
}

function gameWith(speed, freed = []) {
  const worldType = {
    class: World,
    save: ({ steps }) => steps,
    restore: (steps) => Object.assign(new World(), { steps }),
    dispose: (world) => freed.push(world),
  };
  return {
    setup: () => ({ world: new World() }),
    update({ world }) {
      world.steps += speed;
    },
    result: ({ world }) => world.steps,
    types: { World: worldType },
  };
}

async function played(game) {
  const run = await record(game, { host: memorySaves() });
  while (run.tick < 5) run.step();
  return run;
}

test('dispose finishes the recording and frees the state, once', async () => {
  const freed = [];
  const run = await played(gameWith(1, freed));
  const { world } = run.state;
  run.dispose();
  run.dispose();
  expect([run.done, freed]).toEqual([true, [world]]);
  for (const method of ['draw', 'hash', 'result']) expect(() => run[method]()).toThrow(/disposed/);
  expect(await verify(gameWith(1), run.finish())).toMatchObject({ status: 'match', result: 5 });
  expect(await verify(gameWith(2), run.bytes())).toMatchObject({ status: 'diverged', tick: 1 });
});

test('a replay gives the result at any tick', async () => {
  const replay = await play(gameWith(3), (await played(gameWith(3))).finish());
  const results = [];
  for (const tick of [2, 5, 0]) {
    await replay.seek(tick);
    results.push(replay.result());
  }
  expect(results).toEqual([6, 15, 0]);
});
