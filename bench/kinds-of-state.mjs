// Games whose states are laid out as games commonly have them, each with the peer that suits it.
import { Packr } from 'msgpackr';
import xxhash from 'xxhash-wasm';

const { h64Raw } = await xxhash();
const records = new Packr({ useRecords: true });
const packed = {
  name: "msgpackr's records + xxhash-wasm",
  hash: (state) => h64Raw(records.pack(state)),
};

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
const listOf = (length, make) => Array.from({ length }, (_, id) => make(id));
const army = (count) => ({ nextId: count, units: listOf(count, unit) });

/** Moves every unit, and replaces one in 200, so that no contender gains from a state that stands still. */
export const lastingObjects = (scale) => ({
  setup: () => army(2000 * scale),
  update(state) {
    const { units } = state;
    for (const each of units) {
      each.x += each.vx;
      each.y += each.vy;
    }
    for (let i = 0; i < 10 * scale; i++) {
      units[(state.nextId * 37) % units.length] = unit(state.nextId++);
    }
  },
});

const newObjects = (scale) => ({
  setup: () => army(2000 * scale),
  update(state) {
    // Not by spreading, which would take longer than either side's hash.
    state.units = state.units.map(
      ({ id, kind, x, y, vx, vy, angle, hp, team, cooldown, target, alive }) => {
        return { id, kind, x: x + vx, y: y + vy, vx, vy, angle, hp, team, cooldown, target, alive };
      },
    );
  },
});

/** Eight columns of 1 MB. A tick moves few entities, so that the hash is what is timed. */
const typedArrays = (scale) => ({
  setup() {
    const column = (Type) =>
      new Type((scale * 1e6) / Type.BYTES_PER_ELEMENT).map((_, index) => index / 3);
    const types = [...Array(5).fill(Float32Array), Float64Array, Int32Array, Uint8Array];
    return { next: 0, columns: types.map(column) };
  },
  update(state) {
    const [x, speed] = state.columns;
    for (let i = 0; i < 100; i++) x[state.next++ % x.length] += speed[i];
  },
});

class Vector {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
}
class Entity {
  constructor(id) {
    this.id = id;
    this.position = new Vector(id * 1.1, id / 3);
    this.velocity = new Vector(0.5 + id / 7, -0.25 - id / 9);
    this.target = null;
  }
}
class Soldier extends Entity {
  hp = 100;
  mood = KINDS[this.id % 3];
  items = new Map([
    ['arrows', this.id % 20],
    ['bread', 2],
  ]);
}
class Tower extends Entity {
  range = 7.5;
  cooldown = this.id % 30;
}
class Shot extends Entity {
  damage = 3;
  hasHit = false;
}

const mixedClasses = (scale) => ({
  setup() {
    const entities = listOf(2000 * scale, (id) => new [Soldier, Tower, Shot][id % 3](id));
    for (const each of entities) each.target = entities[(each.id * 7) % entities.length];
    return { next: 0, entities, byId: new Map(entities.map((each) => [each.id, each])) };
  },
  update(state) {
    const { entities } = state;
    for (const { position, velocity } of entities) {
      position.x += velocity.x;
      position.y += velocity.y;
    }
    for (let i = 0; i < 10 * scale; i++) {
      const each = entities[(state.next++ * 37) % entities.length];
      each.velocity = new Vector(each.velocity.y, -each.velocity.x);
      each.target = each.target.target;
    }
  },
});

const cell = new Float64Array(1);
const halves = new Int32Array(cell.buffer);

function mix(hash, number) {
  cell[0] = number;
  const low = Math.imul(hash ^ halves[0], 0xcc9e2d51);
  return Math.imul(((low << 15) | (low >>> 17)) ^ halves[1], 0x1b873593);
}

/** 32 bits over known fields. It takes a reference by its id, and a string by its first letter. */
function hashMixedByHand({ next, entities, byId }) {
  let hash = mix(0, next);
  for (const each of entities) {
    const { id, position, velocity, target } = each;
    hash = mix(mix(mix(hash, id), position.x), position.y);
    hash = mix(mix(mix(hash, velocity.x), velocity.y), target.id);
    if (each instanceof Tower) hash = mix(mix(hash, each.range), each.cooldown);
    else if (each instanceof Shot) hash = mix(mix(hash, each.damage), each.hasHit ? 1 : 0);
    else {
      hash = mix(mix(hash, each.hp), each.mood.charCodeAt(0));
      for (const [name, count] of each.items) hash = mix(mix(hash, name.charCodeAt(0)), count);
    }
  }
  for (const [id, each] of byId) hash = mix(mix(hash, id), each.id);
  halves[0] = hash;
}

function hashColumns({ columns }) {
  for (const { buffer } of columns) h64Raw(new Uint8Array(buffer));
}

export const KINDS_OF_STATE = [
  { name: '2,000 lasting objects', gameOf: lastingObjects, peer: packed },
  { name: '2,000 objects, all new each tick', gameOf: newObjects, peer: packed },
  {
    name: '8 MB of typed arrays',
    gameOf: typedArrays,
    peer: { name: 'xxhash-wasm', hash: hashColumns },
  },
  {
    name: '2,000 mixed class instances',
    gameOf: mixedClasses,
    peer: { name: 'a hand-written loop', hash: hashMixedByHand },
  },
];
