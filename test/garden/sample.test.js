import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { verify } from '../../dist/index.js';
import { verdictOf } from '../cli/in-process.js';
import { scratch } from '../support/cli.js';
import { GAME, garden, SAMPLE } from './harness.js';

test('the shipped recording matches, and is of this very build', async () => {
  const verdict = await verify(garden, readFileSync(SAMPLE));
  expect(verdict.changed ?? [], 'remake it with test/garden/make-sample.js').toEqual([]);
  expect(verdict).toMatchObject({ status: 'match', ticks: 12_000, result: { wave: 4 } });
  expect(verdict.result.defeated).toBeGreaterThan(10);
});

test('it diverges from a garden with a quicker slub, and names the changed file', async () => {
  const cwd = scratch();
  cpSync(dirname(GAME), cwd, { recursive: true });
  const species = join(cwd, 'species.ts');
  writeFileSync(species, readFileSync(species, 'utf8').replace('speed: 0.27', 'speed: 0.28'));
  expect(await verdictOf(cwd, 'sample.retick', 'game.ts')).toMatchObject({
    status: 'diverged',
    tick: 600,
    changed: [{ file: 'species.ts' }],
  });
});
