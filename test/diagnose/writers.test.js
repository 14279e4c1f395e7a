import { expect, test } from 'vitest';
import { everyTick, gameOf } from './support.js';

/** A game whose tick 3 differs if it was drawn, in which `lit` is then true. */
const drawnGame = (state, tick) => `let lit = false;
  export default {
    setup: () => (${state}),
    update(state, ctx) { if (ctx.tick === 3) { ${tick}
    } },
    draw() { lit = true; },
  };`;

const COLUMNS =
  '((bytes) => ({ x: new Float32Array(bytes, 0, 2), v: new Float32Array(bytes, 8, 2) }))(new ArrayBuffer(16))';

test.each([
  [
    'a column that shares its buffer with others',
    'v[1]',
    COLUMNS,
    `if (lit) state.v[1] = 2; // @write
    state.v[0] = state.x[1] = 5;`,
  ],
  [
    'a column that is written through another view',
    'v[1]',
    COLUMNS,
    `state.v[1] = 1;
    state.v.subarray(1).fill(lit ? 2 : 3); // @write
    state.x.fill(5);`,
  ],
  [
    'a field beside one that Object.assign sets later',
    'hero.health',
    '{ hero: { health: 9, x: 0 } }',
    `state.hero.health -= lit ? 1 : 2; // @write
    Object.assign(state.hero, { x: 4 });`,
  ],
  [
    'a field that Object.assign sets',
    'hero.health',
    '{ hero: { health: 9, x: 0 } }',
    `state.hero.health--;
    Object.assign(state.hero, { x: 4 }, { health: lit ? 1 : 2 }); // @write`,
  ],
  [
    'an element beside one that is pushed later',
    'shots[0]',
    '{ shots: [] }',
    `state.shots.push(lit ? 1 : 2); // @write
    state.shots.push(7);`,
  ],
  [
    'a cell outside a range that is filled later',
    'cells[1]',
    '{ cells: new Uint8Array(4) }',
    `state.cells[1] = lit ? 1 : 2; // @write
    state.cells.fill(9, 2);`,
  ],
  [
    'a byte of a DataView',
    'bytes[1]',
    '{ bytes: new DataView(new ArrayBuffer(4)) }',
    `state.bytes.setInt16(0, lit ? 1 : 2); // @write
    state.bytes.setInt16(2, 5);`,
  ],
  [
    'a field that a later clamp leaves as it is',
    'x',
    '{ x: 0 }',
    `state.x += lit ? 1 : 2; // @write
    state.x = Math.min(state.x, 800);`,
  ],
  [
    'a field that one run changes once more, before both move it',
    'x',
    '{ x: 0 }',
    `if (lit) state.x += 5; // @write
    state.x += 1;`,
  ],
  [
    'a state that is rebuilt and never changed',
    'world.units[0].x',
    '{ world: { units: [{ x: 0 }] } }',
    `state.world = { ...state.world, units: state.world.units.map((unit) => !lit ? unit : {
      ...unit,
      x: unit.x + 1, // @write
    }) };`,
  ],
  [
    'a field that a library writes',
    'hero.x',
    '{ hero: { x: 0 } }',
    "require('mover').nudge(state.hero, lit); // @write",
  ],
])('the line is named for %s', async (_, path, state, tick) => {
  const game = gameOf({
    'game.ts': drawnGame(state, tick),
    'node_modules/mover/index.js': 'export function nudge(body, far) { body.x += far ? 9 : 1; }',
  });
  expect(await game.diagnose(await game.record(5, { draws: everyTick }))).toMatchObject({
    tick: 3,
    differences: [{ path, writtenAt: game.at('write', 'update') }],
  });
});

test('an entity that only one run adds is blamed on that line, not on the next addition', async () => {
  const game = gameOf(
    drawnGame(
      '{ shots: [] }',
      `if (lit) state.shots.push({ id: 1 }); // @write
      state.shots.push({ id: 2 });`,
    ),
  );
  const writtenAt = game.at('write', 'update');
  expect(await game.diagnose(await game.record(5, { draws: everyTick }))).toMatchObject({
    differences: [
      { path: 'shots.length', writtenAt },
      { path: 'shots[0]', writtenAt },
    ],
  });
});

test('the line that put a job on a list is named, though the job changes in every tick', async () => {
  const game = gameOf(`let jobs;
    export default {
      setup() { jobs = []; return { bombs: 0 }; },
      update(state, ctx) {
        if (ctx.tick === 2) jobs.push({ left: 12 }); // @write
        for (const job of jobs) if (--job.left === 0) state.bombs++;
      },
    };`);
  expect(await game.check(14)).toMatchObject({
    findings: [{ proven: true, expression: 'jobs', writtenAt: game.at('write', 'update') }],
  });
});

test('a swap that ties a linked list into a loop does not hang the diagnosis', async () => {
  const game = gameOf(`const next = new Int8Array(4);
    let head;
    function link(order) {
      head = -1;
      for (const each of order) { next[each] = head; head = each; } // @write
    }
    export default {
      setup() { link([0, 1, 2, 3]); return { order: 0 }; },
      update(state, ctx) {
        if (ctx.tick === 3) for (let at = head; at >= 0; at = next[at]) state.order = (state.order * 4 + at) % 997; // @read
      },
      draw() { link([3, 2, 1, 0]); },
    };`);
  const { findings } = await game.diagnose(await game.record(5, { draws: everyTick }));
  expect(findings[0]).toMatchObject({
    proven: true,
    readAt: game.at('read', 'update'),
    writtenAt: game.at('write', 'draw'),
  });
});
