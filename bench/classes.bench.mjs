// What it costs that the hash takes in classes and hidden keys, which format version 1 left out.
import { record } from '../dist/index.js';
import { Version1Hasher } from '../dist/state/version-1-hasher.js';
import { race } from './measure.mjs';

class Unit {
  constructor(id) {
    Object.assign(this, { id, x: id * 1.1, y: id / 3, vx: 0.5 + id / 7, vy: -0.25 - id / 9 });
    Object.assign(this, { angle: id / 11, hp: 100, team: id % 2, cooldown: id % 30, alive: true });
  }
}
const CLASSES = [
  class Scout extends Unit {},
  class Tank extends Unit {},
  class Medic extends Unit {},
];

for (const count of [1, 3]) {
  const unit = (id) => new CLASSES[id % count](id);
  const setup = () => ({ nextId: 2000, units: Array.from({ length: 2000 }, (_, id) => unit(id)) });
  const update = (state) => {
    for (const each of state.units) each.x += each.vx;
    for (let i = 0; i < 10; i++) state.units[(state.nextId * 37) % 2000] = unit(state.nextId++);
  };
  const run = await record({ setup, update });
  const [state, hasher] = [setup(), new Version1Hasher({})];
  let tick = 0;
  const times = race(
    {
      present: () => run.step(),
      version1() {
        update(state);
        hasher.hashAt(++tick, state);
      },
    },
    // Whole stretches, since every 60th tick searches each object.
    { calls: 120 },
  );
  const ratio = (times.present / times.version1).toFixed(2);
  console.log(
    `A checked tick of 2,000 instances of ${count} class(es): ${times.present.toFixed(0)} µs`,
  );
  console.log(
    `  with the hash of version 1: ${times.version1.toFixed(0)} µs; ${ratio}x (target 1.1x)`,
  );
}
