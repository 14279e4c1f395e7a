// A checked tick of four kinds of state, each beside its peer, at one and at ten times the size.
import { record } from '../dist/index.js';
import { KINDS_OF_STATE } from './kinds-of-state.mjs';
import { race } from './measure.mjs';

const [only = ''] = process.argv.slice(2);
const us = (time) => `${Math.round(time).toLocaleString('en-US')} µs`;

async function measure({ gameOf, peer }, scale) {
  const game = gameOf(scale);
  const run = await record(game);
  const state = game.setup();
  const contenders = {
    retick: () => run.step(),
    peer() {
      game.update(state);
      peer.hash(state);
    },
  };
  // Whole stretches of 60, since every 60th tick searches each object.
  return race(contenders, { calls: 60, rounds: scale > 1 ? 5 : 25 });
}

for (const kind of KINDS_OF_STATE.filter(({ name }) => name.includes(only))) {
  const [one, ten] = [await measure(kind, 1), await measure(kind, 10)];
  console.log(`${kind.name}, against ${kind.peer.name}`);
  for (const [size, { retick, peer }] of Object.entries({ ' 1x': one, '10x': ten })) {
    const ratios = `${(retick / peer).toFixed(2)}x its time, ${(peer / retick).toFixed(2)}x as fast`;
    console.log(`  ${size} the size: ${us(retick)} and ${us(peer)}; ${ratios}`);
  }
  const growth = (side) => `${(ten[side] / one[side]).toFixed(1)}x`;
  console.log(`  ten times the size costs ${growth('retick')}, and the peer ${growth('peer')}`);
}
