import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { terminalReport } from '../../dist/diagnose/report/terminal.js';
import { record } from '../../dist/index.js';
import { launchBrowser } from '../../dist/node/browsers/launch.js';
import { readText } from '../../dist/node/files/read.js';
import game from '../../examples/skirmish/game.ts';
import { ROOT, retick } from '../support/cli.js';
import { needBrowsers } from '../support/needs.js';
import { everyTick, gameAt, gameOf, lineOf } from './support.js';

const GAME = 'examples/skirmish/game.ts';

function placeOf(name, text, phase) {
  const file = `examples/skirmish/${name}`;
  return { file, line: lineOf(join(ROOT, file), text), phase };
}

test('one command names the tick, the tank, its target and all three lines', async () => {
  const skirmish = gameAt(join(ROOT, GAME));
  const file = await skirmish.record(12, { params: { fault: true }, draws: everyTick });
  const writtenAt = placeOf('units.ts', 'unit.target = ', 'update');
  const verdict = await skirmish.diagnose(file);
  expect(verdict).toMatchObject({
    status: 'diverged',
    tick: 9,
    differences: [
      { path: 'units[175].target.x', entity: 'tank 175', expected: 540, actual: 60, writtenAt },
      { path: 'units[175].target.y' },
    ],
    findings: [
      {
        proven: true,
        expression: 'fog[27]',
        readAt: placeOf('computer.ts', 'fog[cellOf', 'update'),
        writtenAt: placeOf('draw.ts', 'seen[cell] = 1', 'draw'),
      },
    ],
  });

  const text = terminalReport(verdict, readText, (_style, plain) => plain);
  expect(text).toMatch(/^diverged: At tick 9, units\[175\]/);
  expect(readFileSync(join(ROOT, 'docs/desyncs.md'), 'utf8')).toContain(text);
});

test('the position checksum notices at tick 32 what the hash does at tick 9', async () => {
  const traces = [];
  for (const draws of [false, true]) {
    const run = await record(game, { seed: 1, params: { fault: true } });
    expect(run.state.units).toHaveLength(190);
    const trace = [];
    for (; run.tick <= 35; run.step()) {
      trace.push({ hash: run.hash(), checksum: run.result().checksum });
      if (draws) run.draw();
    }
    traces.push(trace);
  }
  const firstDiffering = (key) =>
    traces[0].findIndex((each, tick) => each[key] !== traces[1][tick][key]);
  expect([firstDiffering('hash'), firstDiffering('checksum')]).toEqual([9, 32]);
});

test.each([
  ['skirmish', 40],
  ['garden', 120],
  ['physics', 60],
])('check finds nothing in the %s', async (name, ticks) => {
  const verdict = await gameAt(join(ROOT, 'examples', name, 'game.ts')).check(ticks);
  expect(verdict).toMatchObject({ status: 'match', ticks, findings: [], notes: [] });
  expect(verdict.tried.join()).toContain('restored from a snapshot');
});

test('check finds the fault once it is switched on', async () => {
  expect(await gameAt(join(ROOT, GAME)).check(10, { params: { fault: true } })).toMatchObject({
    tick: 9,
    findings: [{ proven: true, writtenAt: { phase: 'draw' } }],
  });
});

test("the HTML report paints both runs, plots the fields, and keeps the game's text as text", async (context) => {
  needBrowsers(context, 'chromium');
  const name = '</script><img src=x>';
  const sample = gameOf(`let lit = false;
    export default {
      screen: { width: 40, height: 20 },
      setup: () => ({ lamp: { name: '${name}', on: false }, hours: 0 }),
      update(state, ctx) { if (ctx.tick === 5) state.lamp.on = lit; else if (state.lamp.on) state.hours++; },
      draw({ lamp }, { context }) {
        lit = true;
        const sprite = new OffscreenCanvas(4, 4);
        const pen = sprite.getContext('2d');
        pen.fillStyle = lamp.on ? '#ff0000' : '#0000ff';
        pen.fillRect(0, 0, 4, 4);
        context.drawImage(sprite, 0, 0);
        context.fillText(lamp.name, 10, 15);
      },
    };`);
  globalThis.OffscreenCanvas = class {
    getContext = () => ({ fillRect() {} });
  };
  const file = await sample
    .record(12, { draws: everyTick })
    .finally(() => delete globalThis.OffscreenCanvas);
  const page = join(sample.folder, 'report.html');
  expect(await retick(['diagnose', sample.path, file, '--html', page])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^diverged: At tick 5, lamp.on/),
  });

  const browser = await launchBrowser('chromium');
  try {
    await browser.open(pathToFileURL(page).href);
    const seen = await browser.evaluate(`({
      pixels: [...document.querySelectorAll('.frame canvas')].map((canvas) => canvas.getContext('2d').getImageData(1, 1, 1, 1).data.join()),
      bars: [...document.querySelectorAll('rect title')].map((title) => title.textContent).slice(4, 7),
      heading: document.querySelector('h1').textContent,
      images: document.images.length,
    })`);
    expect(seen).toEqual({
      pixels: ['255,0,0,255', '0,0,255,255'],
      bars: ['tick 4: 0', 'tick 5: 1', 'tick 6: 2'],
      heading: expect.stringContaining(name),
      images: 0,
    });
  } finally {
    await browser.close();
  }
});

test('a file that is no recording, and a game that throws as it loads, cannot be run', async () => {
  const broken = gameOf("const a = 1;\nthrow new Error('no art'); // @throw");
  expect(await broken.diagnose(broken.path)).toMatchObject({
    status: 'error',
    message: 'This is not a retick recording.',
  });
  const { file, line } = broken.at('throw');
  expect(await broken.check(1)).toMatchObject({
    status: 'error',
    message: 'no art',
    at: { file, line },
  });
});
