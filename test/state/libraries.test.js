// Libraries as they are. Their recipes are tested with the docs.
import { expect, test } from 'vitest';
import { projectWith, retick } from '../support/cli.js';

// `HIT` is 1 in the tick in which the play is changed.
const GAMES = {
  store: `import { configureStore } from '@reduxjs/toolkit';
    const reducer = (sum = 0, { by = 0 }) => sum + by;
    export default {
      setup: () => ({ store: configureStore({ reducer }) }),
      update({ store }, ctx) { store.dispatch({ type: 'add', by: 1 + HIT }); },
      result: ({ store }) => store.getState(),
    };`,
  immer: `import { produce } from 'immer';
    export default {
      setup: () => ({ board: { cells: [{ n: 0 }, { n: 0 }] } }),
      update(state, ctx) {
        state.board = produce(state.board, ({ cells }) => { cells[ctx.random.int(2)].n += 1 + HIT; });
      },
    };`,
  miniplex: `import { World } from 'miniplex';
    export default {
      setup() { const world = new World(); return { world, moving: world.with('x') }; },
      update({ world, moving }, ctx) {
        world.add({ x: ctx.random.float() + HIT });
        for (const entity of moving) if ((entity.x += 0.1) > 3) world.remove(entity);
      },
    };`,
  bitecs: `import { addComponent, addEntity, createWorld, query, removeComponent } from 'bitecs';
    const Alive = {};
    export default {
      setup: () => createWorld(),
      update(world, ctx) {
        addComponent(world, addEntity(world), Alive);
        if (HIT) removeComponent(world, query(world, [Alive])[0], Alive);
        query(world, [Alive]);
      },
    };`,
};

function projectOf(source) {
  const cwd = projectWith({
    'game.js': source.replaceAll('HIT', '0'),
    'changed.js': source.replaceAll('HIT', 'Number(ctx.tick === 30)'),
  });
  return async (...args) => (await retick([...args, '--json'], { cwd })).json[0];
}

test.each([
  ['store', 50],
  ['immer', 30],
  ['miniplex', 30],
  ['bitecs', 30],
])('%s passes check, and a change is caught at tick %i', async (name, tick) => {
  const run = projectOf(GAMES[name]);
  await run('record', 'game.js', '--ticks', 50, '-o', 'a.retick');
  expect(await run('verify', 'game.js', 'a.retick')).toMatchObject({ status: 'match', ticks: 50 });
  expect(await run('verify', 'changed.js', 'a.retick')).toMatchObject({ status: 'diverged', tick });
  expect(await run('check', 'game.js', '--ticks', 50)).toMatchObject({ status: 'match' });
});

test("a finding in a library's module points to the recipes", async () => {
  const cwd = projectWith({
    'game.js': `import { Box, Circle, World } from 'planck';
      export default {
        setup() {
          const world = new World({ gravity: { x: 0, y: -10 } });
          world.createBody({ angle: 0.3 }).createFixture(new Box(1, 0.2));
          world.createDynamicBody({ position: { x: 0, y: 1 } }).createFixture(new Circle(0.3), 1);
          return { world };
        },
        update({ world }) { world.step(1 / 20); },
      };`,
  });
  const { stdout } = await retick(['check', 'game.js', '--ticks', 80], { cwd });
  expect(stdout).toMatch(/contactPool.* keeps its value from an earlier match/);
  expect(stdout).toContain('It lies in a library: docs/libraries.md');
});

test('a finding names a replaced Math.random and draw, unless that condition is skipped', async () => {
  const run = projectOf(`import seedrandom from 'seedrandom';
    export default {
      setup() { seedrandom('a', { global: true }); return { x: 0 }; },
      update(state) { state.x = Math.random(); },
      draw() { Math.random(); },
    };`);
  const check = (...flags) => run('check', 'game.js', '--ticks', 20, ...flags);
  const { findings } = await check('--conditions', 'Draw');
  expect(findings[0].message).toMatch(/replaced `Math.random`.* draw changes/);
  expect(await check('--skip', 'draw,snapshot')).toMatchObject({ status: 'match', ticks: 20 });
  expect(await check('--skip', 'draw')).toMatchObject({ status: 'diverged' });
});
