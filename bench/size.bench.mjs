// The size of a finished file with a check on every tick, beside gzipped JSON of the input alone.
import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { record, verify } from '../dist/index.js';
import follower from './follower.mjs';
import { keyboardPlay, mousePlay, TICKS_PER_MINUTE } from './player-input.mjs';

const CASES = [
  { name: 'keyboard', play: keyboardPlay, target: 4.5 },
  { name: 'mouse', play: mousePlay, target: 8.4 },
];

for (const { name, play, target } of CASES) {
  for (const minutes of [1, 10]) {
    const run = await record(follower, { seed: 1, checkEvery: 1 });
    const player = play(7);
    const log = [];
    while (run.tick < minutes * TICKS_PER_MINUTE) {
      for (const event of player.next().value) {
        run.input(event);
        log.push({ tick: run.tick + 1, ...event });
      }
      run.step();
    }
    const bytes = run.finish();
    const { status, result } = await verify(follower, bytes);
    assert.deepEqual([status, result], ['match', { inputs: log.length }]);

    const ours = bytes.length / 1000 / minutes;
    const peer = gzipSync(JSON.stringify(log), { level: 9 }).length / 1000 / minutes;
    console.log(
      `${name}, ${minutes} min, ${(log.length / 60 / minutes).toFixed(1)} events a second: ` +
        `${ours.toFixed(2)} KB a minute (target: at most ${target}); ` +
        `gzipped JSON, with no checks: ${peer.toFixed(2)}, so ${(ours / peer).toFixed(2)}x its size`,
    );
  }
}
