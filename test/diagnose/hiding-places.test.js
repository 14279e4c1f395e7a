import { expect, test } from 'vitest';
import { everyTick, gameOf } from './support.js';

// All three differ between a run that draws and one that does not, and update reads them first.
const DECOYS = `
  let frames = 0;
  const memo = new Map<number, number>();
  let lastAsked = -1, lastAnswer = 0;
  const pool: { x: number; y: number }[] = [];
  function root(n: number) {
    if (n === lastAsked) return lastAnswer;
    if (!memo.has(n)) memo.set(n, Math.sqrt(n));
    lastAsked = n;
    return (lastAnswer = memo.get(n));
  }
  export function length(x: number, y: number) {
    const vector = pool.pop() ?? { x: 0, y: 0 };
    vector.x = x; vector.y = y;
    const result = root(vector.x * vector.x + vector.y * vector.y);
    pool.push(vector);
    if (frames > 1e9) console.log('a long game');
    return result;
  }
  export function frame() { frames++; pool.push({ x: Math.random(), y: frames }); length(frames, 2); }`;

const GAME = `import { frame, length } from './decoys.ts';
  import { isSeen, reveal } from './fog.ts';
  export default {
    setup: () => ({ tick: 0, units: [0, 1, 2].map((id) => ({ id, kind: 'tank', way: 0, target: { x: 0 } })) }),
    update(state, ctx) {
      state.tick = ctx.tick;
      for (const unit of state.units) {
        unit.way += length(unit.id, ctx.tick);
        if (ctx.tick === 9 && isSeen(unit.id)) {
          unit.target = { x: 50 }; // @order
        }
      }
    },
    draw(state) {
      frame();
      if (state.tick === 3) reveal(1); // @call
    },
  };`;

const functions = (write, read) => `
  export function reveal(cell) {
    ${write}; // @write
  }
  export function isSeen(cell) {
    return ${read}; // @read
  }`;

test.each([
  ['a variable', 'lit', `let lit = -1; ${functions('lit = cell', 'lit === cell')}`],
  [
    'a variable that the bundler renames',
    'memo',
    `let memo = -1; ${functions('memo = cell', 'memo === cell')}`,
  ],
  [
    'a typed array',
    'fog[1]',
    `const fog = new Uint8Array(9); ${functions('fog[cell] = 1', 'fog[cell]')}`,
  ],
  [
    'a grid',
    'fog[0][1]',
    `const fog = [[0, 0, 0]]; ${functions('fog[0][cell] |= 1', 'fog?.[0][cell]')}`,
  ],
  [
    'a DataView',
    'fog[1]',
    `const fog = new DataView(new ArrayBuffer(9)); ${functions('fog.setUint8(cell, 1)', 'fog.getUint8(cell)')}`,
  ],
  ['a Set', 'fog.has(1)', `const fog = new Set(); ${functions('fog.add(cell)', 'fog.has(cell)')}`],
  [
    'a Set that is spread',
    'fog.has(1)',
    `const fog = new Set(); ${functions('fog.add(cell)', '[...fog].includes(cell)')}`,
  ],
  [
    'a Map',
    'fog.get("c1")',
    `const fog = new Map(); ${functions("fog.set('c' + cell, { lit: true })", "fog.get('c' + cell)?.lit")}`,
  ],
  [
    'a dictionary',
    'fog.c1',
    `const fog = {}; ${functions("Object.assign(fog, { ['c' + cell]: 1 })", "'c' + cell in fog")}`,
  ],
  [
    'an array that is replaced',
    'fog',
    `let fog = []; ${functions('fog = [...fog, cell]', 'fog.includes(cell)')}`,
  ],
  [
    'a regular expression',
    'fog.lastIndex',
    `const fog = /./g; ${functions("fog.test('ab')", "cell === 1 && fog.exec('ab').index")}`,
  ],
  [
    'a default export',
    'fog.lit',
    `import fog from './fog.ts'; export default { lit: -1 }; ${functions('fog.lit = cell', 'fog.lit === cell')}`,
  ],
  [
    'a class static',
    'Fog.lit',
    `class Fog { static lit = -1; } ${functions('Fog.lit = cell', 'Fog.lit === cell')}`,
  ],
  [
    'a global',
    'globalThis.litCell',
    `globalThis.litCell = -1; ${functions('globalThis.litCell = cell', 'globalThis.litCell === cell')}`,
  ],
  [
    'a closure',
    'lit',
    `export const { reveal, isSeen } = (() => {
      let lit = -1;
      return {
        reveal(cell) { lit = cell; }, // @write
        isSeen(cell) { return lit === cell; }, // @read
      };
    })();`,
  ],
  [
    'a closure that only a prototype leads to',
    'lit',
    `const fog = (() => {
      let lit = -1;
      function Fog() {}
      Fog.prototype.reveal = function (cell) { lit = cell; }; // @write
      Fog.prototype.isSeen = function (cell) { return lit === cell; }; // @read
      return new Fog();
    })();
    export const reveal = (cell) => fog.reveal(cell), isSeen = (cell) => fog.isSeen(cell);`,
  ],
  [
    'a closure that only a getter leads to',
    'lit',
    `const fog = (() => {
      let lit = -1;
      const reveal = (cell) => { lit = cell; }; // @write
      const isSeen = (cell) => lit === cell; // @read
      return Object.defineProperties({}, { reveal: { get: () => reveal }, isSeen: { get: () => isSeen } });
    })();
    export const reveal = (cell) => fog.reveal(cell), isSeen = (cell) => fog.isSeen(cell);`,
  ],
  [
    'part of a typed array',
    'fog[1]',
    `const fog = new Uint8Array(9); ${functions('fog.subarray(cell, 2).fill(1)', 'fog[cell]')}`,
  ],
  [
    'an object that only bound functions lead to',
    'this.lit',
    `export const { reveal, isSeen } = (() => {
      const fog = { lit: -1 };
      function reveal(cell) { this.lit = cell; } // @write
      function isSeen(cell) { return this.lit === cell; } // @read
      return { reveal: reveal.bind(fog), isSeen: isSeen.bind(fog) };
    })();`,
  ],
  [
    'a private field',
    'fog.#cells[1]',
    `class Fog {
      #cells = new Float32Array(4);
      reveal(cell) { this.#cells[cell] = 1; } // @write
      isSeen(cell) { return this.#cells[cell] > 0; } // @read
    }
    const fog = new Fog();
    export const reveal = (cell) => fog.reveal(cell), isSeen = (cell) => fog.isSeen(cell);`,
  ],
  [
    'a variable beside a generator, which no checkpoint can hold',
    'lit',
    `let lit = -1;
    const turns = (function* () { for (let turn = 0; ; turn++) yield turn; })();
    ${functions('lit = cell', 'turns.next().value === lit')}`,
  ],
])(
  'fog in %s is found, and no cache, pool or frame counter is blamed',
  async (_, expression, fog) => {
    const game = gameOf({ 'game.ts': GAME, 'decoys.ts': DECOYS, 'fog.ts': fog });
    const file = await game.record(10, { draws: everyTick });
    delete globalThis.litCell;
    expect(await game.diagnose(file)).toMatchObject({
      tick: 9,
      differences: [
        {
          path: 'units[1].target.x',
          entity: 'tank 1',
          expected: 50,
          actual: 0,
          writtenAt: game.at('order', 'update'),
        },
      ],
      findings: [
        {
          proven: true,
          expression,
          readAt: game.at('read', 'update'),
          writtenAt: game.at('write', 'draw'),
        },
      ],
    });
  },
);

test('the decoys alone are no finding', async () => {
  const fog = functions('', 'cell === 1');
  const game = gameOf({ 'game.ts': GAME, 'decoys.ts': DECOYS, 'fog.ts': fog });
  expect(await game.check(12)).toMatchObject({ status: 'match', ticks: 12, findings: [] });
});

test("fog in a CommonJS dependency is named there, and by the game's own call", async () => {
  const game = gameOf({
    'game.ts': GAME,
    'decoys.ts': DECOYS,
    'fog.ts': "export { reveal, isSeen } from 'mist';",
    'node_modules/mist/index.js': `var lit = {};
      exports.reveal = function (cell) { lit[cell] = true; }; // @write
      exports.isSeen = function (cell) { return lit[cell]; }; // @read`,
  });
  const { findings } = await game.diagnose(await game.record(10, { draws: everyTick }));
  expect(findings).toMatchObject([
    {
      expression: 'lit[1]',
      libraryReadAt: game.at('read', 'update'),
      libraryWrittenAt: game.at('write', 'draw'),
      writtenAt: game.at('call', 'draw'),
    },
  ]);
});

test('a cause that an earlier update passed on is followed back to draw', async () => {
  const game = gameOf(`let glare = 0, heat = 0;
    export default {
      setup: () => ({ tick: 0, fires: 0 }),
      update(state, ctx) {
        state.tick = ctx.tick;
        if (heat > 200) state.fires++; // @burn
        if (ctx.tick > 5) heat += glare; // @pass
      },
      draw(state) {
        if (state.tick >= 2) glare = 2; // @glare
      },
    };`);
  const { tick, findings } = await game.diagnose(await game.record(120, { draws: everyTick }));
  expect(tick).toBe(107);
  expect(findings).toMatchObject([
    {
      expression: 'glare',
      tick: 6,
      writtenAt: game.at('glare', 'draw'),
      readAt: game.at('pass', 'update'),
    },
    {
      expression: 'heat',
      tick: 107,
      writtenAt: game.at('pass', 'update'),
      readAt: game.at('burn', 'update'),
    },
  ]);
});

test('two values that matter only together are both named', async () => {
  const game = gameOf({
    'game.ts': GAME,
    'decoys.ts': DECOYS,
    'fog.ts': `let lit = -1, day = false; ${functions('lit = cell; day = true', 'day && lit === cell')}`,
  });
  const { findings } = await game.diagnose(await game.record(10, { draws: everyTick }));
  expect(findings.map(({ expression }) => expression)).toContain('day');
  expect(findings.filter(({ expression }) => !['day', 'lit'].includes(expression))).toEqual([]);
});

test('a draw that sorts the state in place is named', async () => {
  const game = gameOf(`export default {
    setup: () => ({ units: [3, 1, 2].map((y, id) => ({ id, y })) }),
    update(state) { for (const unit of state.units) unit.y++; },
    draw(state) {
      state.units.sort((a, b) => a.y - b.y); // @sort
    },
  };`);
  const writtenAt = game.at('sort', 'draw');
  expect(await game.diagnose(await game.record(9, { draws: everyTick }))).toMatchObject({
    tick: 2,
    differences: [{ path: 'units[0]', writtenAt }],
    findings: [{ kind: 'draw-changes-state', proven: true, expression: 'state.units', writtenAt }],
  });
});

test('check reports a draw that writes to the state, even where update writes over it', async () => {
  const game = gameOf(`export default {
    setup: () => ({ x: 0, shownX: 0 }),
    update(state) { state.shownX = ++state.x; },
    draw(state, view) {
      state.shownX += view.alpha; // @write
    },
  };`);
  expect(await game.check(12)).toMatchObject({
    status: 'rejected',
    findings: [
      {
        kind: 'draw-changes-state',
        proven: false,
        expression: 'state.shownX',
        writtenAt: game.at('write', 'draw'),
      },
    ],
  });
});

test('check names a timer that changes the state between ticks', async () => {
  const game = gameOf(`export default {
    setup: () => ({ door: 'shut' }),
    update(state, ctx) {
      if (ctx.tick === 5) setTimeout(() => {
        state.door = 'open'; // @write
      }, 90);
    },
  };`);
  expect(await game.check(12)).toMatchObject({
    tick: 11,
    findings: [{ kind: 'between-ticks', proven: true, writtenAt: { line: game.at('write').line } }],
  });
});

test('a closure in the state that a restore leaves behind is named', async () => {
  const game = gameOf(`export default {
    setup: () => ({ hero: { health: 1 }, effects: [] }),
    update({ hero, effects }, ctx) {
      if (ctx.tick === 5) effects.push(() => {
        hero.health++; // @heal
      });
      for (const effect of effects) effect();
    },
  };`);
  expect(await game.check(12)).toMatchObject({
    differences: [{ path: 'hero.health' }],
    findings: [
      {
        kind: 'missing-from-snapshot',
        proven: true,
        expression: 'hero',
        readAt: game.at('heal', 'update'),
      },
      { kind: 'warning', message: expect.stringContaining('state.effects[0] is a function') },
    ],
  });
});

test('classes, functions, streams and assets in or beside the state are no finding', async () => {
  const game = gameOf(`class Body { x = 0; move() { this.x += tuning.speed; } }
    class Ship extends Body { static made(random) { return Object.assign(new Ship(), { random }); } }
    let tuning;
    const wander = (ship) => { ship.x += ship.random.int(3); };
    export default {
      load: async () => ({ speed: 2 }),
      setup(ctx, assets) { tuning = assets; return { ship: Ship.made(ctx.random.stream('ship')), plan: wander }; },
      update(state, ctx) {
        if (state.ship instanceof Body && state.plan === wander) state.ship.move();
        state.plan(state.ship);
        if (ctx.local.loud) console.debug;
      },
      draw: (state, view) => view.context.fill(new Path2D(document.title), window.innerWidth, innerHeight, localStorage.getItem('theme')),
    };`);
  expect(await game.check(12)).toMatchObject({ status: 'match', findings: [], notes: [] });
});

test('a pool is blamed where it really hands update what draw left in it', async () => {
  const game = gameOf(`const pool = [{ x: 0 }];
    export default {
      setup: () => ({ x: 0 }),
      update(state, ctx) {
        const vector = pool.pop();
        if (ctx.tick === 7) state.x = vector.x; // @read
        pool.push(vector);
      },
      draw() {
        const vector = pool.pop();
        vector.x = 40; // @write
        pool.push(vector);
      },
    };`);
  expect(await game.diagnose(await game.record(9, { draws: everyTick }))).toMatchObject({
    findings: [
      {
        expression: 'pool[0].x',
        readAt: game.at('read', 'update'),
        writtenAt: game.at('write', 'draw'),
      },
    ],
  });
});

test('check plays on past a task that waits for a timer', async () => {
  const game = gameOf(`export default {
    setup(ctx) { ctx.task('map', () => new Promise((done) => setTimeout(done, 5, 'caves'))); return {}; },
    update(state, ctx) { state.map ??= ctx.inputs.find(({ type }) => type === 'task')?.value; },
    result: (state) => state.map,
  };`);
  expect(await game.check(30)).toMatchObject({ status: 'match', result: 'caves' });
});

test('of two lines in draw that change a value, the one whose value was read is named', async () => {
  const game = gameOf(`let sight = 'dark';
    export default {
      setup: () => ({ tick: 0, alarms: 0 }),
      update(state, ctx) { state.tick = ctx.tick; if (ctx.tick === 60 && sight === 'lit') state.alarms++; },
      draw({ tick }) {
        if (tick === 2) sight = 'dim';
        if (tick === 20) sight = 'lit'; // @write
      },
    };`);
  expect(await game.diagnose(await game.record(70, { draws: everyTick }))).toMatchObject({
    findings: [{ writtenTick: 21, writtenAt: game.at('write', 'draw') }],
  });
});
