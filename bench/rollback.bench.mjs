// An 8-tick rollback against rfdc, and 1,000 matches over a simulated network.
import rfdc from 'rfdc';
import { verify } from '../dist/index.js';
import { recordWith } from '../dist/run/record.js';
import { playMatch } from './duel-match.mjs';

const [OBJECTS, DEPTH, ROUNDS, MATCHES] = [2000, 8, 200, Number(process.env.MATCHES ?? 1000)];
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];
const unitAt = (id) => ({ id, x: id, y: id / 3, vx: 0.5, vy: -0.25, hp: 100, kind: 'unit' });
const game = {
  setup: () => ({ units: Array.from({ length: OBJECTS }, (_, id) => unitAt(id)) }),
  update(state) {
    for (const unit of state.units) {
      unit.x += unit.vx;
      unit.y += unit.vy;
    }
  },
};

/** Each side restores once, and then runs and saves 8 ticks. */
async function roundOfRetick(checkEvery) {
  const run = await recordWith(game, { seed: 1, rollback: DEPTH, checkEvery }, undefined);
  return async () => {
    await run.rollback(0);
    for (let tick = 0; tick < DEPTH; tick++) run.step();
  };
}

function roundOfRfdc() {
  const clone = rfdc();
  const saved = [game.setup()];
  return () => {
    const state = clone(saved[0]);
    for (let tick = 1; tick <= DEPTH; tick++) {
      game.update(state);
      saved[tick] = clone(state);
    }
  };
}

const sides = [
  ['rfdc', roundOfRfdc(), []],
  ['retick, saving and restoring', await roundOfRetick(0), []],
  ['retick, also checking each tick', await roundOfRetick(1), []],
];
for (let round = 0; round < ROUNDS; round++) {
  for (const [, play, times] of sides) {
    const started = performance.now();
    await play();
    times.push(performance.now() - started);
  }
}
for (const [name, , times] of sides) {
  const ratio = median(times) / median(sides[0][2]);
  console.log(`${name}: ${median(times).toFixed(2)} ms, ${ratio.toFixed(2)} of rfdc's time`);
}

let [agreed, rollbacks] = [0, 0];
for (let seed = 1; seed <= MATCHES; seed++) {
  const { game, peers, straight } = await playMatch(seed, { lastTick: 120 });
  const verdicts = [];
  for (const { file } of peers) verdicts.push((await verify(game, file)).status);
  const isRight = ({ hash }, id) => hash === straight.hash && verdicts[id] === 'match';
  if (peers.every(isRight)) agreed++;
  rollbacks += peers[0].rollbacks + peers[1].rollbacks;
}
console.log(`${agreed} of ${MATCHES} matches agree and verify, after ${rollbacks} rollbacks`);
if (agreed < MATCHES) process.exitCode = 1;
