import { expect, test } from 'vitest';
import { mutationRun } from './mutation-run.js';

test('damaged files of each format end in a verdict or a named error, within the caps', async () => {
  const { faults, outcomes } = await mutationRun({ seed: 1, files: 1200 });
  expect(faults).toEqual([]);
  // The damage gets past the checksums, some of it as far as the game.
  for (const counts of [outcomes['version 1'], outcomes['version 2']]) {
    expect(counts).not.toHaveProperty('checksum');
    for (const outcome of ['damaged', 'diverged', 'match']) {
      expect(counts[outcome], outcome).toBeGreaterThan(0);
    }
  }
  expect(outcomes['version 2'].limit).toBeGreaterThan(0);
  expect(Math.min(outcomes.snapshot.restored, outcomes.snapshot.damaged)).toBeGreaterThan(5);
  expect(Math.min(outcomes.dmo.read, outcomes.dmo.damaged)).toBeGreaterThan(50);
});

test('the run notices an error that has no name', async () => {
  const { faults } = await mutationRun({ seed: 1, files: 10, plant: 7 });
  expect(faults).toEqual([expect.stringMatching(/^File 7 of seed 1: TypeError/)]);
});
