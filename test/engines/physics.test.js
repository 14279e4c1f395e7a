import RAPIER from '@dimforge/rapier2d-compat';
import Matter from 'matter-js';
import { expect, test } from 'vitest';
import physics from '../../examples/physics/game.ts';
import { play, record, verify } from '../../src/index.ts';
import { recordTicks } from '../support/runs.js';

const clickAt = (period) => (run, tick) => {
  if (tick % period === 0) run.input({ type: 'pointerdown', x: tick % 800, y: 300, button: 0 });
};

/** Plays against the ghost of an earlier round, with both in one instance of matter-js. */
async function raceAGhost(game) {
  const earlier = await recordTicks(game, 600, { before: clickAt(50) });
  const ghost = await play(game, earlier.bytes);
  const live = await record(game, { seed: 2 });
  while (live.tick < 600) {
    clickAt(70)(live, live.tick + 1);
    live.step();
    ghost.step();
  }
  return { ghost: ghost.verdict, live: await verify(game, live.finish()) };
}

test('a live run and a ghost of the physics example both stay exact', async () => {
  const { _nextId } = Matter.Common;
  const { ghost, live } = await raceAGhost(physics);
  expect(ghost).toMatchObject({ status: 'match', ticks: 600, result: { blasts: 12 } });
  expect(live).toMatchObject({ status: 'match', ticks: 600, result: { blasts: 8 } });
  expect(live.result.missed).toBeGreaterThan(0);
  expect(Matter.Common._nextId, "the host's own counter").toBe(_nextId);
});

test("without `globals`, they share matter-js's counters and diverge", async () => {
  const { ghost, live } = await raceAGhost({ ...physics, globals: undefined });
  expect([ghost.status, live.status]).toEqual(['diverged', 'diverged']);
});

test('without `types`, the scene is named with the remedy', async () => {
  const warnings = [];
  await record({ ...physics, types: undefined }, { onWarning: (text) => warnings.push(text) });
  expect(warnings).toEqual([expect.stringMatching(/^state\.scene.*#private/)]);
});

/** Seeks back and forth, and counts how often the game had to start again. */
async function seekAround(game, ticks, before) {
  const hashes = [];
  const { run, bytes } = await recordTicks(game, ticks, {
    before(run, tick) {
      hashes.push(run.hash());
      before?.(run, tick);
    },
  });
  let setups = 0;
  const setup = (...args) => ++setups && game.setup(...args);
  const replay = await play({ ...game, setup }, bytes);
  for (const tick of [ticks - 1, ticks - 150, ticks - 20, ticks - 290]) {
    await replay.seek(tick);
    expect([replay.tick, replay.hash()]).toEqual([tick, hashes[tick]]);
  }
  await replay.seek(ticks);
  expect(replay.verdict).toMatchObject({ status: 'match', result: run.result() });
  replay.dispose();
  return { setups, result: replay.verdict.result };
}

test('the physics example seeks by its snapshots', async () => {
  const { setups, result } = await seekAround(physics, 1500, clickAt(50));
  expect([setups, result.blasts]).toEqual([1, 30]);
});

test('a matter-js engine can also lie in the state as it is', async () => {
  const { Bodies, Composite, Engine } = Matter;
  const game = {
    globals: physics.globals,
    setup() {
      const engine = Engine.create();
      Composite.add(engine.world, Bodies.rectangle(200, 400, 900, 40, { isStatic: true }));
      return { engine };
    },
    update({ engine }, { tick, random }) {
      if (tick % 100 === 1) Composite.add(engine.world, Bodies.polygon(random.int(90), 0, 5, 20));
      Engine.update(engine, 1000 / 60);
    },
    result: ({ engine }) => engine.pairs.list.length,
  };
  const { setups, result } = await seekAround(game, 1000);
  expect(setups).toBe(1);
  expect(result).toBeGreaterThan(5);
});

function rapierGame({ nudgeAt, worlds = new Set() } = {}) {
  const { ColliderDesc, RigidBodyDesc, World } = RAPIER;
  const tracked = (world) => worlds.add(world) && world;
  return {
    load: () => RAPIER.init(),
    types: {
      World: {
        class: World,
        save: (world) => world.takeSnapshot(),
        restore: (snapshot) => tracked(World.restoreSnapshot(snapshot)),
        describe: (world) =>
          world.bodies.getAll().map((body) => [body.translation(), body.rotation()]),
        dispose: (world) => worlds.delete(world) && world.free(),
      },
    },
    setup() {
      const world = tracked(new World({ x: 0, y: -9.81 }));
      world.createCollider(ColliderDesc.cuboid(50, 0.5));
      return { world };
    },
    update({ world }, { tick, random }) {
      if (tick % 40 === 1) {
        const box = RigidBodyDesc.dynamic().setTranslation(random.float(), 9).setRotation(tick);
        world.createCollider(ColliderDesc.cuboid(0.5, 0.3), world.createRigidBody(box));
      }
      if (tick === nudgeAt) world.bodies.getAll()[0].applyImpulse({ x: 0.5, y: 0 }, true);
      world.step();
    },
    result: ({ world }) => world.bodies.getAll().filter((body) => body.translation().y < 3).length,
  };
}

test("Rapier's wasm world is hashed, restored and freed through `types`", async () => {
  const worlds = new Set();
  const { setups, result } = await seekAround(rapierGame({ worlds }), 1000);
  expect(setups).toBe(1);
  expect(result).toBeGreaterThan(15);
  expect(worlds.size, "only the recorder's is left").toBe(1);
});

test("a nudge inside Rapier's world is caught in its tick", async () => {
  const { bytes } = await recordTicks(rapierGame(), 200);
  const verdict = await verify(rapierGame({ nudgeAt: 120 }), bytes);
  expect(verdict).toMatchObject({ status: 'diverged', tick: 120 });
});
