// Records examples/garden/sample.retick again. Run it after a change to the garden's source:
//   npm run build && node test/garden/make-sample.js
import { writeFileSync } from 'node:fs';
import { letBotPlay, MINUTE, SAMPLE, startGarden } from './harness.js';

// A minute before midnight, so that the shop restocks and the pots dry out halfway through.
const run = await startGarden({
  seed: 3,
  startTime: Date.parse('2026-06-20T23:59:00+09:00'),
  host: { zone: { name: 'Asia/Tokyo', offsetAt: () => 9 * 3_600_000 } },
});
writeFileSync(SAMPLE, letBotPlay(run, 2 * MINUTE).finish());
console.log(`Recorded ${SAMPLE}:`, run.result());
