import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { retick, scratch } from '../support/cli.js';
import { GAME, SAMPLE } from './harness.js';

test('the shipped recording matches, and is of this very build', async () => {
  const { json, code } = await retick(['verify', GAME, SAMPLE, '--json']);
  expect(json[0].changed ?? [], 'remake it with test/garden/make-sample.js').toEqual([]);
  expect(json[0]).toMatchObject({ status: 'match', ticks: 12_000, result: { wave: 4 } });
  expect(json[0].result.defeated).toBeGreaterThan(10);
  expect(code).toBe(0);
});

test('it diverges from a garden with a quicker slub, and names the changed file', async () => {
  const cwd = scratch();
  cpSync(dirname(GAME), cwd, { recursive: true });
  const species = join(cwd, 'species.ts');
  writeFileSync(species, readFileSync(species, 'utf8').replace('speed: 0.27', 'speed: 0.28'));
  const { json } = await retick(['verify', 'game.ts', 'sample.retick', '--json'], { cwd });
  expect(json[0]).toMatchObject({
    status: 'diverged',
    tick: 600,
    changed: [{ file: 'species.ts' }],
  });
});
