import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import xxhash from 'xxhash-wasm';
import { digestToHex } from '../../src/state/digest.ts';
import { murmur, xxLanes } from '../../src/state/mixing.ts';
import { StateHasher } from '../../src/state/state-hasher.ts';
import { Version1Hasher } from '../../src/state/version-1-hasher.ts';
import { ROOT } from '../support/cli.js';

const hash = (state, types = {}) => digestToHex(new StateHasher(types).hash(state));
const version1Hash = (state) => digestToHex(new Version1Hasher({}).hash(state));
const shared = { hp: 1 };

test.each([
  ['0 and -0', 0, -0],
  ['NaN and null', Number.NaN, null],
  ['null and undefined', null, undefined],
  ['the last bit', 0.1 + 0.2, 0.3],
  ['a number and its text', 1, '1'],
  ['a number and a BigInt', 1, 1n],
  ['true and 1', true, 1],
  ['both signs flipped', { x: 3, y: 4 }, { x: -3, y: -4 }],
  ['swapped values', { x: 3, y: 4 }, { x: 4, y: 3 }],
  ['key order', { a: 1, b: 1 }, { b: 1, a: 1 }],
  ['a missing key and an undefined one', {}, { a: undefined }],
  ['where strings end', ['ab', 'c'], ['a', 'bc']],
  ['a trailing zero character', 'a', 'a\0'],
  ['where arrays end', [[1], [2, 3]], [[1, 2], [3]]],
  ['a hole and undefined', Array(1), [undefined]],
  ['an array and a Set', [1], new Set([1])],
  ['Set order', new Set([1, 2]), new Set([2, 1])],
  ['Map order', new Map().set(1, 0).set(2, 0), new Map().set(2, 0).set(1, 0)],
  ['one shared object and two equal ones', [shared, shared], [{ hp: 1 }, { hp: 1 }]],
  ['the types of typed arrays', new Int8Array(2), new Uint8Array(2)],
  ['the lengths of typed arrays', new Uint8Array(2), new Uint8Array(3)],
  ['the last byte', new Uint8Array(9), new Uint8Array(9).fill(1, 8)],
  ['-0 in a typed array', Float32Array.of(0), Float32Array.of(-0)],
  ['dates', new Date(0), new Date(1)],
  ['patterns', /a/g, /a/],
  ['a property of a Map', Object.assign(new Map(), { n: 1 }), Object.assign(new Map(), { n: 2 })],
])('tells apart %s', (_, left, right) => {
  expect(hash({ value: left })).not.toBe(hash({ value: right }));
});

test.each([
  [0, 1, '54d201b988c4adec'],
  [16, 0, '2a7685de63436c6e'],
  [64, 123, '7005d2ed57cc4246'],
])('mixes %i bytes with seed %i as another MurmurHash3 x86_128 does', (length, seed, expected) => {
  const { buffer } = Uint8Array.from({ length }, (_, i) => i * 37);
  expect(digestToHex(murmur(new Int32Array(buffer), length / 4, seed))).toBe(expected);
});

test.each([16, 4096])('takes in %i bytes as another XXH32 does', async (length) => {
  const bytes = Uint8Array.from({ length }, (_, i) => i * i * 37);
  const lanes = xxLanes(new Int32Array(bytes.buffer), length / 4);
  // The rest of XXH32, which retick does not use.
  let sum = length;
  for (const [i, bits] of [1, 7, 12, 18].entries())
    sum += (lanes[i] << bits) | (lanes[i] >>> -bits);
  sum = Math.imul(sum ^ (sum >>> 15), 0x85ebca77);
  sum = Math.imul(sum ^ (sum >>> 13), 0xc2b2ae3d);
  expect((sum ^ (sum >>> 16)) >>> 0).toBe((await xxhash()).h32Raw(bytes));
});

test.each([
  ['negating both', (a, b) => [-a, -b]],
  ['swapping them', (a, b) => [b, a]],
  ['moving one from one to the other', (a, b) => [a - 1, b + 1]],
  ['doubling one and halving the other', (a, b) => [a * 2, b / 2]],
])('two changes never cancel: %s', (_, change) => {
  const hasher = new StateHasher({});
  const seen = new Set();
  for (let i = 0; i < 5000; i++) {
    // Cells two apart go through the same lanes, one straight after the other.
    const [a, b] = [1 + (i % 100), 200 + Math.floor(i / 100)];
    for (const [x, y] of [[a, b], change(a, b)]) seen.add(String(hasher.hash([x, i, y])));
  }
  expect(seen.size).toBe(10_000);
});

test('all NaNs are one', () => {
  const floats = (bits) => new Float64Array(BigUint64Array.of(bits).buffer);
  const [plain, odd] = [floats(0x7ff8000000000000n), floats(0xfff9000600000001n)];
  expect(hash({ all: odd, one: odd[0], list: [odd[0]] })).toBe(
    hash({ all: plain, one: Number.NaN, list: [Number.NaN] }),
  );
});

test('in format version 1, classes and functions do not count', () => {
  class Tank {
    hp = 3;
    onHit = () => 1;
  }
  expect(version1Hash(new Tank())).toBe(version1Hash({ hp: 3, onHit: Math.max }));
});

test('a view counts for its own elements, not for the rest of its buffer', () => {
  expect(hash(Uint8Array.of(9, 1, 2).subarray(1))).toBe(hash(Uint8Array.of(1, 2)));
});

test('a long chain needs no deep stack', () => {
  const chain = (end) => Array.from({ length: 100_000 }).reduce((next) => ({ next }), end);
  expect(hash(chain(1))).not.toBe(hash(chain(2)));
});

test('what a hasher remembers never changes its answer', () => {
  class Tank {}
  class Trap {}
  const edits = fc.array(fc.tuple(fc.nat(10), fc.nat(), fc.nat()), { minLength: 40 });
  fc.assert(
    fc.property(edits, (steps) => {
      const used = new StateHasher({ Trap: { class: Trap, save: () => expect.unreachable() } });
      const units = [{ x: 0 }];
      const gone = [];
      for (const [edit, i, j] of steps) {
        const [a, b] = [units[i % units.length], units[j % units.length]];
        if (edit === 0) units.splice(i % units.length, 0, { x: j / 7, kind: `k${j % 3}` });
        if (edit === 1 && units.length > 1) gone.push(...units.splice(i % units.length, 1));
        if (edit === 2) a.target = b;
        if (edit === 3) delete a.x;
        if (edit === 4) a.x = [Number.NaN, -0, 'text', [b]][j % 4];
        if (edit === 5) units.reverse();
        if (edit === 6 && gone.length > 0) units.splice(i % units.length, 0, gone[j % gone.length]);
        if (edit === 7)
          units.splice(0, Infinity, ...units.map((each) => (each === a ? a : { ...each })));
        if (edit === 8) units.push(Object.assign(new Tank(), a));
        if (edit === 9)
          a.near = new Map([
            [b, a],
            [j, { ...b }],
          ]);
        if (edit === 10) expect(() => used.hash([{ ...a }, [b, new Trap()], units])).toThrow();
        expect(digestToHex(used.hash(units))).toBe(hash(units));
      }
    }),
    { seed: 3, numRuns: 60 },
  );
});

test.each([
  ['a new key', (unit) => Object.assign(unit, { extra: 1 })],
  ['an empty key', (unit) => Object.assign(unit, { '': 1 })],
  ['a lost key', (unit) => delete unit.z],
  ['a new order', (unit) => delete unit.x && delete unit.z && Object.assign(unit, { x: 1, z: 3 })],
])('notices %s in the middle of a list of like objects', (_, edit) => {
  const used = new StateHasher({});
  const units = Array.from({ length: 200 }, () => ({ x: 1, y: 2, z: 3 }));
  const before = digestToHex(used.hash(units));
  edit(units[150]);
  const after = digestToHex(used.hash(units));
  expect(after).not.toBe(before);
  expect(after).toBe(hash(structuredClone(units)));
});

const SAMPLE = `({
  units: Array.from({ length: 200 }, (_, id) => ({ id, x: id / 3, vx: -0, aim: NaN, kind: 'k' + id % 3 })),
  sparse: [, null, undefined, true, 7n], seen: new Set(['a']), names: new Map([[1, 'é😀']]),
  grid: Uint8Array.of(1, 2, 3), heat: Float32Array.of(0.1), since: new Date(5), 'odd key': /a/g,
})`;

test.each([[[]], [['--disallow-code-generation-from-strings', '--no-expose-wasm']]])(
  'the output is pinned, with generated code and without %j',
  (flags) => {
    const program = `
      import { StateHasher } from './dist/state/state-hasher.js';
      import { Version1Hasher } from './dist/state/version-1-hasher.js';
      import { digestToHex } from './dist/state/digest.js';
      for (const Hasher of [StateHasher, Version1Hasher]) {
        console.log(digestToHex(new Hasher({}).hash(${SAMPLE})));
      }`;
    const args = [...flags, '--input-type=module', '-e', program];
    const { stdout } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });
    expect(stdout).toBe('e8297aa9dbdd5801\nf86719e035d62f6b\n');
  },
);

test('a hasher lets go of an object as soon as the state does', () => {
  const program = `
    import { StateHasher } from './dist/state/state-hasher.js';
    const hasher = new StateHasher({});
    const state = { grid: new Uint8Array(8), list: [{}, {}, {}] };
    const refs = [state.grid, ...state.list].map((each) => new WeakRef(each));
    hasher.hash(state);
    state.grid = new Uint8Array(8);
    state.list = [state.list[1]];
    hasher.hash(state);
    await new Promise(setImmediate);
    gc();
    console.log(refs.map((ref) => (ref.deref() ? 'held' : 'freed')).join(), hasher.hash(state).length);`;
  const args = ['--expose-gc', '--input-type=module', '-e', program];
  const { stdout } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });
  expect(stdout.trim()).toBe('freed,freed,held,freed 2');
});

class Secretive {
  #hp = 1;
  hit() {
    return --this.#hp;
  }
}

class Guarded {
  #hp = 1;
  static hit(target) {
    return --target.#hp;
  }
}

class Grid extends Uint8Array {
  width = 2;
}

test('static #private members, and a typed array subclass with no fields, hide nothing', () => {
  class Unit {
    static #lastId = 0;
    static #next() {
      // biome-ignore lint/complexity/noThisInStatic: games spell it both ways
      return ++this.#lastId;
    }
    id = Unit.#next();
  }
  class Pair extends Float32Array {}
  const plain = [{ id: 1 }, new Float32Array(2)];
  expect(version1Hash([new Unit(), new Pair(2)])).toBe(version1Hash(plain));
});

test.each([
  [{ boss: new Guarded() }, 'state.boss'],
  [{ map: new Grid(4) }, 'state.map'],
  [{ units: [{}, { job: Promise.resolve() }] }, 'state.units[1].job'],
  [{ seen: new Map([['a', new WeakMap()]]) }, 'state.seen.get("a")'],
  [{ plan: (function* () {})() }, 'state.plan'],
  [{ link: new URL('http://127.0.0.1/') }, 'state.link'],
  [{ boss: new Secretive() }, 'state.boss'],
  [{ tags: { [Symbol('a')]: 1 } }, 'state.tags'],
  [{ path: Object.assign([1], { cost: 2 }) }, 'state.path'],
])('format version 1 still stops where its recorder did (%#)', (state, path) => {
  expect(() => version1Hash(state)).toThrow(`${path} is something`);
});

test('a `types` entry opens a class, and `describe` says what of it counts', () => {
  class World {
    #parts;
    constructor(parts) {
      this.#parts = parts;
    }
    parts() {
      return this.#parts;
    }
  }
  const saved = { World: { class: World, save: (world) => world.parts() } };
  const described = { World: { ...saved.World, describe: (world) => world.parts().x } };
  const [a, b, c] = [
    { x: 1, cache: 1 },
    { x: 1, cache: 2 },
    { x: 2, cache: 2 },
  ].map((parts) => new World(parts));
  expect(hash(a, saved)).not.toBe(hash(b, saved));
  expect(hash(a, described)).toBe(hash(b, described));
  expect(hash(b, described)).not.toBe(hash(c, described));
});
