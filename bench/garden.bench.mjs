// How fast the garden's first ten minutes verify, beside the same replay with no checks.
import assert from 'node:assert/strict';
import { verify } from '../dist/index.js';
import { countObjects, garden, letBotPlay, MINUTE, startGarden } from '../test/garden/harness.js';

const MINUTES = 10;
const ROUNDS = 5;

async function timesRealTime(bytes, checks) {
  const start = performance.now();
  const { status, ticks } = await verify(garden, bytes, { checks });
  const elapsedMs = performance.now() - start;
  assert.deepEqual([status, ticks], ['match', MINUTES * MINUTE]);
  return (MINUTES * 60_000) / elapsedMs;
}

const median = (samples) => samples.toSorted((a, b) => a - b)[samples.length >> 1];

for (const mode of ['night', 'endless']) {
  const objects = [];
  const run = letBotPlay(
    await startGarden({ params: { mode } }),
    MINUTES * MINUTE,
    ({ tick, state }) => {
      if (tick % 100 === 0) objects.push(countObjects(state));
    },
  );
  const bytes = run.finish();
  const speeds = { all: [], none: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const checks in speeds) speeds[checks].push(await timesRealTime(bytes, checks));
  }
  const [checked, unchecked] = [median(speeds.all), median(speeds.none)];
  const target = mode === 'night' ? ' (target: at least 200x)' : '';
  console.log(
    `${mode}, ${median(objects)} objects at the median and ${Math.max(...objects)} at most: ` +
      `${checked.toFixed(0)}x real time${target}; with no checks: ${unchecked.toFixed(0)}x, ` +
      `so checking every tick takes ${(unchecked / checked).toFixed(1)}x as long`,
  );
}
