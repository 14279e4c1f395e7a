import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { PIXEL, reach, workshop } from './support.js';

const GAMES = [
  {
    name: 'phaser',
    engine: { 'engine.js': 'phaser/dist/phaser.min.js' },
    twin: ['GRAVITY = 300', 'GRAVITY = 301', /(draw calls|watched value) differ/],
  },
  {
    name: 'pixi',
    engine: { 'engine.js': 'pixi.js/dist/pixi.min.mjs' },
    twin: ['SWIRL = 0.05', 'SWIRL = 0.051', /draw calls differ/],
  },
  {
    name: 'three',
    engine: {
      'engine.js': 'three/build/three.module.js',
      'three.core.js': 'three/build/three.core.js',
    },
    twin: ['RADIUS = 2', 'RADIUS = 2.01', /draw calls differ/],
  },
  {
    name: 'dom',
    engine: {},
    twin: ['HOLES = 5', 'HOLES = 6', /DOM text differs|watched value differs/],
    also: ['webkit'],
  },
];

const shop = workshop();

for (const { name, engine, twin, also = [] } of GAMES) {
  const engines = ['firefox', ...also];
  test(`a game on ${name} goes from Chromium to ${engines.join(' and ')}, and a changed rule is caught`, async (context) => {
    needBrowsers(context, 'chromium', ...engines);
    shop.copy(join(import.meta.dirname, 'games', name), '.');
    for (const [to, from] of Object.entries(engine))
      shop.copy(join(ROOT, 'node_modules', from), to);
    shop.write({ 'dot.png': PIXEL });
    const { bytes, result, ticks } = await shop.record(async (page) => {
      await reach(page, 'state.frames > 2');
      await page.keyboard.down('ArrowRight');
      await reach(page, 'state.x > 0');
      await page.keyboard.up('ArrowRight');
      await reach(page, 'state.frames > 30');
    });
    expect(result.x).toBeGreaterThan(0);
    for (const each of engines) {
      const verdict = await shop.verify(each, bytes);
      expect([verdict.status, verdict.message]).toEqual(['match', undefined]);
      expect(verdict).toMatchObject({ ticks, result });
    }

    const [from, to, caught] = twin;
    shop.change('game.js', from, to);
    for (const each of engines) {
      expect(await shop.verify(each, bytes)).toMatchObject({
        status: 'diverged',
        message: expect.stringMatching(caught),
        changed: [{ file: 'game.js' }],
      });
    }
  });
}
