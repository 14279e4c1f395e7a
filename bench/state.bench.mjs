// The cost of a checked tick, a snapshot and a random draw, each beside the library it replaces.
import { Packr } from 'msgpackr';
import { mersenne } from 'pure-rand/generator/mersenne';
import rfdc from 'rfdc';
import xxhash from 'xxhash-wasm';
import { record } from '../dist/index.js';
import { Copier } from '../dist/state/copier.js';
import { restoreState } from '../dist/state/restore.js';
import { race } from './measure.mjs';

const KINDS = ['scout', 'tank', 'medic'];
const unit = (id) => ({
  id,
  kind: KINDS[id % 3],
  x: id * 1.1,
  y: id / 3,
  vx: 0.5 + id / 7,
  vy: -0.25 - id / 9,
  angle: id / 11,
  hp: 100,
  team: id % 2,
  cooldown: id % 30,
  target: (id * 7) % 2000,
  alive: true,
});
const army = () => ({ nextId: 2000, units: Array.from({ length: 2000 }, (_, id) => unit(id)) });

/** Moves every unit, and replaces ten, so that no contender gains from a state that stands still. */
function update(state) {
  for (const each of state.units) {
    each.x += each.vx;
    each.y += each.vy;
  }
  for (let i = 0; i < 10; i++) state.units[(state.nextId * 37) % 2000] = unit(state.nextId++);
}

const cell = new Float64Array(1);
const halves = new Int32Array(cell.buffer);
function mix(hash, number) {
  cell[0] = number;
  const low = Math.imul(hash ^ halves[0], 0xcc9e2d51);
  return Math.imul(((low << 15) | (low >>> 17)) ^ halves[1], 0x1b873593);
}

/** The floor: 32 bits over known fields, blind to sharing, to new fields and to most of a string. */
function hashByHand({ units }) {
  let hash = 0;
  for (const u of units) {
    hash = mix(mix(mix(mix(hash, u.id), u.kind.charCodeAt(0)), u.x), u.y);
    hash = mix(mix(mix(mix(hash, u.vx), u.vy), u.angle), u.hp);
    hash = mix(mix(mix(mix(hash, u.team), u.cooldown), u.target), u.alive ? 1 : 0);
  }
  return hash;
}

const { h64Raw } = await xxhash();
const checkedBy = (hash) => {
  const state = army();
  return () => {
    update(state);
    hash(state);
  };
};
const [records, maps] = [new Packr({ useRecords: true }), new Packr({ useRecords: false })];
const run = await record({ setup: army, update });
const tick = race(
  {
    retick: () => run.step(),
    records: checkedBy((state) => h64Raw(records.pack(state))),
    maps: checkedBy((state) => h64Raw(maps.pack(state))),
    byHand: checkedBy((state) => {
      halves[0] = hashByHand(state);
    }),
  },
  { calls: 100 },
);
const us = (time) => `${time.toFixed(0)} µs`;
const times = (ratio) => `${ratio.toFixed(2)}x`;
console.log(`A checked tick of 2,000 objects of 12 fields: ${us(tick.retick)}`);
for (const [name, time] of [
  ['msgpackr (records, its faster mode) + xxhash-wasm', tick.records],
  ['msgpackr (plain maps) + xxhash-wasm', tick.maps],
]) {
  console.log(`  ${name}: ${us(time)}; retick is ${times(time / tick.retick)} as fast (target 3x)`);
}
console.log(`  a hand-written loop, the floor: ${us(tick.byHand)}`);

const copier = new Copier({});
const clone = rfdc();
const kept = copier.copy(run.state);
const copy = race(
  {
    retick: () => copier.copy(run.state),
    restore: () => restoreState(kept),
    rfdc: () => clone(run.state),
  },
  { calls: 50 },
);
console.log(
  `A snapshot: ${us(copy.retick)} and ${kept.size} bytes; a restore: ${us(copy.restore)}`,
);
console.log(
  `  rfdc: ${us(copy.rfdc)}; retick is ${times(copy.rfdc / copy.retick)} as fast (target 1x)`,
);

const DRAWS = 1_000_000;
const drawing = await record({
  setup: () => ({ sum: 0 }),
  update(state, ctx) {
    let sum = 0;
    for (let i = 0; i < DRAWS; i++) sum ^= ctx.random.next();
    state.sum = sum;
  },
});
const peer = mersenne(1);
const draw = race(
  {
    retick: () => drawing.step(),
    pureRand() {
      let sum = 0;
      for (let i = 0; i < DRAWS; i++) sum ^= peer.next();
      halves[0] = sum;
    },
  },
  { calls: 2 },
);
const ns = (time) => `${((time * 1000) / DRAWS).toFixed(1)} ns`;
console.log(`A draw by ctx.random.next(): ${ns(draw.retick)}`);
console.log(
  `  pure-rand: ${ns(draw.pureRand)}; retick takes ${times(draw.retick / draw.pureRand)} (target 1.5x)`,
);
