import { expect, test } from 'vitest';
import { needBrowsers } from '../support/needs.js';
import { ENGINE_TRAPS } from './engine-traps.js';
import { assemble } from './games/assemble.js';
import { REALM_TRAPS } from './realm-traps.js';
import { decoded, html, reach, workshop } from './support.js';
import { TRAPS } from './traps.js';

const GAMES = [
  { name: 'canvas', twin: ['SPIN = 0.002', 'SPIN = 0.003', /draw calls differ/], also: ['webkit'] },
  { name: 'phaser', twin: ['GRAVITY = 300', 'GRAVITY = 301', /(draw calls|watched value) differ/] },
  { name: 'pixi', twin: ['SWIRL = 0.05', 'SWIRL = 0.051', /draw calls differ/] },
  { name: 'three', twin: ['RADIUS = 2', 'RADIUS = 2.01', /draw calls differ/] },
  { name: 'dom', twin: ['HOLES = 5', 'HOLES = 6', /DOM text differs|watched value differs/] },
];

/** It moves the number of every listener, timer and request, and keeps each line where it is. */
const HARMLESS_EDIT = `for (const type of ['keydown', 'keyup', 'pointerdown', 'click', 'load', 'message']) addEventListener(type, () => {}); setInterval(() => localStorage.getItem('muted'), 70); fetch('index.html').then((response) => response.text());`;

const shop = workshop();

for (const { name, body = '', script, files, before, query, play, shows, warns, ...trap } of [
  ...TRAPS,
  ...ENGINE_TRAPS,
  ...REALM_TRAPS,
]) {
  const { engine = 'firefox' } = trap;
  test(`replays in ${engine} what Chromium recorded: ${name}`, async (context) => {
    needBrowsers(context, 'chromium', engine);
    shop.write({ ...files, 'index.html': html(body, script) });
    const { bytes, result, said } = await shop.record(play, { before, query });
    shows(result, decoded(bytes));
    if (warns) expect(said).toMatch(warns);
    else expect(said).not.toContain('Warning');

    const verdict = await shop.verify(engine, bytes);
    expect([verdict.status, verdict.message]).toEqual(['match', undefined]);
    expect(verdict.result).toEqual(result);

    shop.write({ 'index.html': html(body, HARMLESS_EDIT + script) });
    const outcome = await shop.rerun(bytes);
    expect([outcome.status, outcome.message, outcome.changes, outcome.result]).toEqual([
      'passed',
      undefined,
      [],
      result,
    ]);
    if (REALM_TRAPS.some((each) => each.name === name)) {
      expect(await shop.verify('chromium', outcome.bytes)).toMatchObject({
        status: 'match',
        result,
      });
    }

    for (const [from, to, caught, file = 'index.html'] of trap.twins ?? [trap.twin]) {
      shop.write({ ...files, 'index.html': html(body, script) });
      shop.change(file, from, to);
      const changed = await shop.verify(engine, bytes);
      expect(changed).toMatchObject({ status: 'diverged', message: expect.stringMatching(caught) });
    }
  });
}

for (const { name, twin, also = [] } of GAMES) {
  const engines = ['firefox', ...also];
  test(`a game on ${name} goes from Chromium to ${engines.join(' and ')}, and a changed rule is caught`, async (context) => {
    needBrowsers(context, 'chromium', ...engines);
    assemble(name, shop.target.path);
    const { bytes, result, ticks } = await shop.record(async (page) => {
      await reach(page, 'state.frames > 2');
      await page.keyboard.down('ArrowRight');
      await reach(page, 'state.x > 0');
      await page.keyboard.up('ArrowRight');
      await reach(page, 'state.frames > 15');
    });
    expect(result.x).toBeGreaterThan(0);
    for (const each of engines) {
      const verdict = await shop.verify(each, bytes);
      expect([verdict.status, verdict.message]).toEqual(['match', undefined]);
      expect(verdict).toMatchObject({ ticks, result });
    }

    shop.change('index.html', '<body>', `<body><script>${HARMLESS_EDIT}</script>`);
    expect(await shop.rerun(bytes)).toMatchObject({ status: 'passed', ticks, result });
    shop.change('index.html', `<script>${HARMLESS_EDIT}</script>`, '');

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
