// The cost of a snapshot and of a random draw, each beside the library it replaces.
import { mersenne } from 'pure-rand/generator/mersenne';
import rfdc from 'rfdc';
import { record } from '../dist/index.js';
import { Copier } from '../dist/state/copier.js';
import { restoreState } from '../dist/state/restore.js';
import { lastingObjects } from './kinds-of-state.mjs';
import { race } from './measure.mjs';

const us = (time) => `${time.toFixed(0)} µs`;
const times = (ratio) => `${ratio.toFixed(2)}x`;
const run = await record(lastingObjects(1));
while (run.tick < 200) run.step();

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
      globalThis.sum = sum;
    },
  },
  { calls: 2 },
);
const ns = (time) => `${((time * 1000) / DRAWS).toFixed(1)} ns`;
console.log(`A draw by ctx.random.next(): ${ns(draw.retick)}`);
console.log(
  `  pure-rand: ${ns(draw.pureRand)}; retick takes ${times(draw.retick / draw.pureRand)} (target 1.5x)`,
);
