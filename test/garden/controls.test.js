import { expect, test } from 'vitest';
import { plotMiddle } from '../../examples/garden/layout.ts';
import { startGarden } from './harness.js';
import { button, click, FINGER, send, type, waitUntil } from './playing.js';

const PLOT = plotMiddle({ lane: 1, column: 3 });
const plantOf = (run) => run.state.field.lanes[1].plants[3];

const WAYS = {
  clicks(run) {
    click(run, button(run, { tool: 'bristle' }));
    click(run, PLOT);
  },
  taps(run) {
    click(run, button(run, { tool: 'bristle' }), FINGER);
    click(run, PLOT, FINGER);
  },
  'a drag'(run) {
    send(run, { type: 'pointerdown', ...button(run, { tool: 'bristle' }), ...FINGER });
    send(run, { type: 'pointermove', ...PLOT, ...FINGER });
    send(run, { type: 'pointerup', ...PLOT, ...FINGER });
  },
  keys: (run) => type(run, 'Digit3', 'ArrowUp', 'ArrowUp', 'ArrowRight', 'Space'),
};

test.for(Object.keys(WAYS))('a seed can be planted with %s', async (way) => {
  const run = await startGarden();
  WAYS[way](run);
  expect(plantOf(run)).toMatchObject({ kind: 'bristle', level: 1 });
  expect(run.state.field).toMatchObject({ planted: 1, glow: 80 });
});

test('a plant grows from its own seed while the glow lasts, and can be dug up', async () => {
  const run = await startGarden();
  for (let i = 0; i < 3; i++) click(run, PLOT);
  expect([plantOf(run).level, run.state.field.glow]).toEqual([2, 10]);
  expect(run.state.notice.text).toContain('90 glow');
  type(run, 'Digit6', 'Space');
  expect([plantOf(run), run.state.field.glow]).toEqual([null, 40]);
});

test('a firefly that is tapped pays double, and the tap plants nothing', async () => {
  const [tapped, left] = [await startGarden(), await startGarden()];
  for (const run of [tapped, left]) waitUntil(run, 110);
  click(tapped, tapped.state.field.fireflies[0], FINGER);
  for (const run of [tapped, left]) waitUntil(run, 900);
  expect([tapped.state.field.glow, left.state.field.glow]).toEqual([110, 105]);
});

test('the field stands still from a loss of focus until play resumes', async () => {
  const run = await startGarden();
  waitUntil(run, 700);
  send(run, { type: 'blur' });
  waitUntil(run, 800);
  expect(run.state.field.time).toBe(700);
  type(run, 'Enter');
  expect(run.state.field.time).toBe(701);
});
