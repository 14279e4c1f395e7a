import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { workshop } from './support.js';

const FOLDER = join(ROOT, 'test/fixtures/v1/page');
const shop = workshop();

test('a page recording of format version 1 still matches', async (context) => {
  needBrowsers(context, 'chromium');
  const bytes = readFileSync(join(FOLDER, 'game.retick'));
  shop.copy(FOLDER, '.');
  const verdict = await shop.verify('chromium', bytes, { strict: true });
  expect(verdict).toMatchObject({ status: 'match', ticks: 89, header: { formatVersion: 1 } });
  expect(verdict.findings).toBeUndefined();
  expect(verdict.result).toEqual({
    angle: -0.9730499999999992,
    radius: 28.228076360444554,
    turns: 3,
    stars: [0.6527278347519311, 0.9038240314647524, 0.4831042797006203],
    best: '12',
  });

  shop.change('game.js', '** 1.1', '** 1.2');
  expect(await shop.verify('chromium', bytes)).toMatchObject({ status: 'diverged', tick: 7 });
});
