import { expect, test } from 'vitest';
import { commands, everyTick, gameOf } from './support.js';

test("a draw that rolls the state's own generator is named with its calling line", async () => {
  const game = gameOf({
    'dice.ts': `export class Dice {
      seed = 7;
      roll(sides: number): number {
        this.seed = (this.seed * 1103515245 + 12345) % 2147483648; // @advance
        return this.seed % sides;
      }
    }`,
    'game.ts': `import { Dice } from './dice.ts';
    export default {
      setup: () => ({ dice: new Dice(), hovering: false, enemies: [] as number[] }),
      update(state, ctx) {
        state.hovering = ctx.tick >= 20;
        if (ctx.tick % 10 === 0) state.enemies.push(state.dice.roll(100));
      },
      draw(state, view) {
        if (state.hovering) view.context.rotate(state.dice.roll(30)); // @tilt
      },
    };`,
  });
  const verdict = await game.diagnose(await game.record(60, { draws: everyTick }));
  expect(verdict).toMatchObject({ status: 'diverged', tick: 21, reproduced: true });
  expect(verdict.differences).toMatchObject([
    { path: 'dice.seed', writtenAt: game.at('advance', 'draw') },
  ]);
  expect(verdict.findings).toMatchObject([
    { kind: 'draw-changes-state', proven: true, expression: 'state.dice.seed' },
    { kind: 'caller', proven: true, writtenAt: game.at('tilt', 'draw') },
  ]);
});

test('check names a draw that uses ctx.random, and the tick at which the generator would differ', async () => {
  const game = gameOf(`let random;
    export default {
      setup(ctx) { random = ctx.random; return { hovering: false, enemy: 0 }; },
      update(state, ctx) { state.hovering = ctx.tick >= 20; state.enemy = ctx.random.int(100); },
      draw(state, view) {
        if (state.hovering) view.context.rotate(random.int(30)); // @tilt
      },
    };`);
  const verdict = await game.check(26);
  expect(verdict).toMatchObject({ status: 'diverged', tick: 21 });
  expect(verdict.differences).toContainEqual(
    expect.objectContaining({ path: 'ctx.random', expected: 21, actual: 22 }),
  );
  expect(verdict.findings).toMatchObject([
    { kind: 'generator-in-draw', proven: true, writtenAt: game.at('tilt', 'draw') },
  ]);
});

const CRATERS = `const pending: { x: number }[] = [];
  export default {
    setup() { pending.length = 0; return { craters: [] as { x: number; age: number }[], rubble: 0 }; },
    update(state, ctx) {
      if (ctx.tick % 5 === 0) {
        const crater = { x: ctx.tick, age: 0 };
        state.craters.push(crater);
        pending.push(crater);
      }
      for (const crater of state.craters) {
        if (++crater.age !== 12) continue;
        if (!pending.includes(crater)) { // @read
          state.rubble += 1 + ctx.random.int(9); // @roll
        }
      }
    },
    draw(state, view) {
      for (let i = pending.length - 1; i >= 0; i--) {
        if (pending[i].x >= view.local.sees) pending.splice(i, 1); // @seen
      }
    },
  };`;

test('a pending list that the renderer empties is named with both of its lines', async () => {
  const game = gameOf(CRATERS);
  const verdict = await game.diagnose(
    await game.record(60, { draws: everyTick, local: { sees: 15 } }),
  );
  expect(verdict).toMatchObject({ status: 'diverged', tick: 26 });
  expect(verdict.differences).toMatchObject([
    { path: 'rubble', actual: 0, writtenAt: game.at('roll', 'update') },
    { path: 'ctx.random', expected: 1, actual: 0, writtenAt: game.at('roll', 'update') },
  ]);
  expect(verdict.findings).toMatchObject([
    {
      proven: true,
      expression: 'pending',
      readAt: game.at('read', 'update'),
      writtenAt: game.at('seen', 'draw'),
    },
  ]);
});

test("two players' files of that match give the same cause", async () => {
  const game = gameOf(CRATERS);
  const [first, otherFile] = [
    await game.record(60, { draws: everyTick, local: { sees: 15 } }),
    await game.record(60, { draws: everyTick, local: { sees: 25 } }),
  ];
  const verdict = await game.diagnose(first, { otherFile });
  expect(verdict).toMatchObject({ status: 'diverged', tick: 26 });
  expect(verdict.findings).toMatchObject([
    { proven: true, expression: 'pending', writtenAt: game.at('seen', 'draw') },
  ]);
});

test('an id counter left over from the previous match is named', async () => {
  const game = gameOf(`let nextId = 1;
    function recruit() {
      const id = nextId++; // @count
      return { kind: 'archer', id }; // @unit
    }
    export default {
      setup: () => ({ units: [] }),
      update(state, ctx) { if (ctx.tick % 4 === 0) state.units.push(recruit()); },
    };`);
  const instance = await (await game.loader())();
  await game.record(30, { game: instance });
  const verdict = await game.diagnose(await game.record(50, { game: instance }));
  expect(verdict).toMatchObject({ status: 'diverged', tick: 4, reproduced: false });
  expect(verdict.differences).toMatchObject([
    { path: 'units[0].id', actual: 1, writtenAt: game.at('unit', 'update') },
  ]);
  const line = game.at('count', 'update');
  expect(verdict.findings).toMatchObject([
    { kind: 'left-over-state', proven: true, expression: 'nextId', readAt: line, writtenAt: line },
  ]);
});

test('a bonus kept outside the state is missed by a snapshot', async () => {
  const game = gameOf(`let swimBonus = 0;
    export default {
      setup() { swimBonus = 0; return { player: { name: 'otter', x: 0 } }; },
      update({ player }, ctx) {
        player.x += 1 + swimBonus; // @swim
        if (ctx.inputs.length > 0) swimBonus = 2; // @pickup
      },
    };`);
  const verdict = await game.check(33, { script: commands({ 30: 'pick up' }) });
  expect(verdict).toMatchObject({ status: 'diverged', tick: 31 });
  const swim = game.at('swim', 'update');
  expect(verdict.differences).toMatchObject([
    { path: 'player.x', expected: 33, actual: 31, writtenAt: swim },
  ]);
  expect(verdict.findings).toMatchObject([
    {
      kind: 'missing-from-snapshot',
      proven: true,
      snapshotTick: 30,
      expression: 'swimBonus',
      readAt: swim,
      writtenAt: game.at('pickup', 'update'),
    },
  ]);
});

const FLIGHT = `
  update({ planes }, ctx) {
    if (ctx.tick === 20) planes[1].cargo = 0;
    for (const plane of planes) plane.x += topSpeed(plane);
  },`;

test.each([
  [
    'a WeakMap',
    'speeds.get(state.planes[1])',
    `const speeds = new WeakMap();
    function topSpeed(plane) {
      if (!speeds.has(plane)) {
        speeds.set(plane, 10 - plane.cargo); // @compute
      }
      return speeds.get(plane);
    }
    export default {
      setup: () => ({ planes: ['Ibis', 'Tern'].map((name) => ({ name, x: 0, cargo: 4 })) }), ${FLIGHT}
    };`,
  ],
  [
    'a private field that its type does not save',
    'state.planes[1].#speed',
    `class Plane {
      #speed?: number;
      name = ''; x = 0; cargo = 4;
      get speed() {
        return (this.#speed ??= 10 - this.cargo); // @compute
      }
    }
    const topSpeed = (plane) => plane.speed;
    const restore = (saved) => Object.assign(new Plane(), saved);
    export default {
      types: { Plane: { class: Plane, save: (plane) => ({ ...plane }), restore } },
      setup: () => ({ planes: ['Ibis', 'Tern'].map((name) => restore({ name })) }), ${FLIGHT}
    };`,
  ],
])('a stale speed cached in %s is named with both values', async (_, expression, source) => {
  const game = gameOf(source);
  const verdict = await game.check(26);
  expect(verdict).toMatchObject({
    tick: 20,
    differences: [{ path: 'planes[1].x', entity: 'Tern' }],
  });
  expect(verdict.findings).toMatchObject([
    {
      proven: true,
      expression,
      entity: 'Tern',
      expected: 6,
      actual: 10,
      writtenAt: game.at('compute', 'update'),
    },
  ]);
});

const TOWERS = (kill) => `export default {
    setup() {
      const target = { health: 10 };
      return { enemies: [target], tower: { last: new WeakRef(target), shots: 0 } };
    },
    update({ enemies, tower }, ctx) {
      if (ctx.tick === 10 && ${kill}) enemies.pop();
      if (!tower.last.deref()) { // @read
        tower.shots++; // @fire
      }
    },
  };`;

test('a WeakRef that the logic reads is named, and proven by collecting its target', async () => {
  const game = gameOf(TOWERS(true));
  const verdict = await game.check(12);
  expect(verdict).toMatchObject({
    tick: 11,
    differences: [{ path: 'tower.shots', writtenAt: game.at('fire', 'update') }],
  });
  expect(verdict.findings).toMatchObject([
    { kind: 'weak-reference', proven: true, readAt: game.at('read', 'update') },
  ]);
});

test('a WeakRef whose target never dies is a finding too, but not a proven one', async () => {
  const game = gameOf(TOWERS(false));
  expect(await game.check(12)).toMatchObject({
    status: 'rejected',
    findings: [{ kind: 'weak-reference', proven: false, readAt: game.at('read', 'update') }],
  });
});

const VICTORY = `export default {
    setup: () => ({ players: ['ann', 'bo'], winner: '', victoryTimer: 0 }),
    update(state, ctx) {
      if (ctx.tick !== 25) return;
      state.winner = state.players[1];
      if (state.winner === ctx.local.player) { // @branch
        state.victoryTimer = 180; // @timer
      }
    },
  };`;

test('a branch on the local player is named from a recording', async () => {
  const game = gameOf(VICTORY);
  const verdict = await game.diagnose(await game.record(40, { local: { player: 'bo' } }));
  expect(verdict).toMatchObject({
    tick: 25,
    differences: [
      { path: 'victoryTimer', expected: 180, actual: 0, writtenAt: game.at('timer', 'update') },
    ],
    findings: [
      {
        kind: 'local',
        proven: true,
        expression: 'ctx.local.player',
        readAt: game.at('branch', 'update'),
      },
    ],
  });
});

test('check finds that branch without being told of any viewer', async () => {
  const game = gameOf(VICTORY);
  expect(await game.check(26)).toMatchObject({
    tick: 25,
    findings: [{ kind: 'local', proven: true, readAt: game.at('branch', 'update') }],
  });
});

test('a countdown that draw runs on through a pause is named', async () => {
  const game = gameOf(`let countdown = 0;
    export default {
      setup() { countdown = 0; return { level: 1, between: false }; },
      update(state, ctx) {
        if (ctx.tick === 10) { state.between = true; countdown = 100; }
        if (state.between && countdown <= 0) { // @read
          state.level++; // @level
          state.between = false;
        }
      },
      draw(state) {
        if (state.between) countdown -= 1; // @count
      },
    };`);
  const verdict = await game.diagnose(
    await game.record(90, { draws: (tick) => (tick === 20 ? 61 : 1) }),
  );
  expect(verdict).toMatchObject({
    tick: 50,
    differences: [
      { path: 'level', expected: 2, actual: 1, writtenAt: game.at('level', 'update') },
      { path: 'between' },
    ],
    findings: [
      {
        proven: true,
        expression: 'countdown',
        readAt: game.at('read', 'update'),
        writtenAt: game.at('count', 'draw'),
      },
    ],
  });
});

test('a recording that ended when draw used ctx.random is no match', async () => {
  const game = gameOf(`let random;
    export default {
      setup(ctx) { random = ctx.random; return { tick: 0 }; },
      update(state, ctx) { state.tick = ctx.tick; },
      draw(state) {
        if (state.tick === 8) random.next(); // @roll
      },
    };`);
  expect(await game.diagnose(await game.record(8))).toMatchObject({
    status: 'rejected',
    tick: 9,
    findings: [{ kind: 'generator-in-draw', writtenAt: game.at('roll', 'draw') }],
  });
});

test('check tries other viewers in a Lua game, and gives the Lua path', async () => {
  const source = `function setup() return { timers = { 0, 0 } } end
    function update(state, ctx)
      if ctx.tick == 7 and ctx["local"].player == 1 then state.timers[2] = 180 end
    end`;
  expect(await gameOf(source, 'game.lua').check(8)).toMatchObject({
    tick: 7,
    differences: [{ path: 'timers[2]', expected: 0, actual: 180 }],
  });
});
