import { expect, test } from 'vitest';
import { plotAt } from '../../examples/garden/layout.ts';
import { MINUTE, startGarden } from './harness.js';
import { button, click, FINGER, type, waitUntil } from './playing.js';

test.for([
  ['night', 'endless'],
  ['endless', 'night'],
])('a round of %s is given up for %s only once the player agrees', async ([mode, other]) => {
  const run = await startGarden({ params: { mode } });
  type(run, 'ArrowUp', 'ArrowLeft', 'ArrowLeft', 'ArrowLeft', 'Space');
  for (const answer of ['Escape', 'Enter']) {
    type(run, 'KeyP', 'KeyM', 'KeyM');
    expect(run.state.dialog).toEqual({ kind: 'abandon' });
    type(run, answer);
    expect(run.state).toMatchObject({ dialog: null, field: { mode, planted: 1 } });
  }
  type(run, 'KeyP', 'KeyM');
  click(run, button(run, { type: 'start' }));
  expect(run.state).toMatchObject({ dialog: null, field: { mode: other, planted: 0 } });
});

const byKeys =
  (...codes) =>
  (run) =>
    type(run, ...codes);

function lose(run) {
  while (!run.state.dialog && run.tick < 5 * MINUTE) run.step();
}

/** How to reach each button, its action, and the dialog that one press leaves. */
const BUTTONS = {
  Resume: [byKeys('KeyP'), { type: 'close' }],
  Endless: [byKeys('KeyP'), { type: 'open' }, 'abandon'],
  'Play on': [byKeys('KeyP', 'KeyM'), { type: 'close' }],
  'Give it up': [byKeys('KeyP', 'KeyM'), { type: 'start' }],
  Leave: [byKeys('KeyS'), { type: 'close' }],
  'Not now': [byKeys('KeyS', 'Digit1'), { type: 'open' }, 'shop'],
  'Buy it': [byKeys('KeyS', 'Digit1'), { type: 'buy' }],
  Again: [lose, { mode: 'night' }],
};

test.for(Object.keys(BUTTONS))('a double tap on %s counts as one', async (label) => {
  const [reach, action, dialog] = BUTTONS[label];
  const run = await startGarden({ checkEvery: 0 });
  reach(run);
  const { x, y } = button(run, action);
  expect(plotAt({ x, y }), 'there is a plot behind it').toBeDefined();
  click(run, { x, y }, FINGER);
  waitUntil(run, run.tick + 25);
  click(run, { x: x + 20, y: y - 10 }, FINGER);
  expect([run.state.dialog?.kind, run.state.field.planted]).toEqual([dialog, 0]);
});

test.for(['Space', 'Enter'])('%s pressed twice on Resume plants nothing', async (code) => {
  const run = await startGarden();
  type(run, 'ArrowUp', 'KeyP', code, code);
  expect([run.state.dialog, run.state.field.planted]).toEqual([null, 0]);
});

test('after Resume, a click elsewhere plants at once, and one behind it soon after', async () => {
  const run = await startGarden();
  type(run, 'KeyP');
  const resume = button(run, { type: 'close' });
  for (const point of [resume, resume, { x: 200, y: 200 }]) click(run, point);
  expect(run.state.field.planted).toBe(1);
  waitUntil(run, 60);
  click(run, resume);
  expect(run.state.field.planted).toBe(2);
});
