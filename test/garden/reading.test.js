import { expect, test } from 'vitest';
import { plotMiddle, SCREEN } from '../../examples/garden/layout.ts';
import { PLANTS } from '../../examples/garden/species.ts';
import { MINUTE, startGarden } from './harness.js';
import { lettering } from './lettering.js';
import { button, click, FINGER, type, waitUntil } from './playing.js';

function shown(run) {
  const solid = lettering(run).filter(({ opacity }) => opacity === 1);
  return solid.map(({ text }) => text).join('\n');
}

test('the goal is shown until the first wave is over, and the flames have a label', async () => {
  const run = await startGarden();
  while (run.state.field.wave < 2) {
    expect(shown(run), `tick ${run.tick}`).toContain('Keep the pests away');
    waitUntil(run, run.tick + 290);
  }
  expect(shown(run)).not.toContain('Keep the pests away');
  expect(shown(run)).toContain('Lives');
});

test.for(Object.keys(PLANTS))('a tap names the %s, on its card and in a bed', async (tool) => {
  const { name, about } = PLANTS[tool];
  const run = await startGarden();
  click(run, button(run, { tool }), FINGER);
  waitUntil(run, 200);
  expect(shown(run)).toContain(`${name}: ${about}`);
  waitUntil(run, 400);
  expect(shown(run)).not.toContain(name);
  click(run, plotMiddle({ lane: 4, column: 0 }), FINGER);
  expect(shown(run)).toContain(name);
});

// The widths of the canvas on a 390 by 844 phone, upright and on its side.
test.for([390, 556])('at %i CSS px, all text is 12 px high and on the screen', async (width) => {
  const run = await startGarden({ checkEvery: 0 });
  const dialogs = new Set();
  function read() {
    dialogs.add(run.state.dialog?.kind);
    const before = run.hash();
    const texts = lettering(run, width);
    expect(texts.length).toBeGreaterThan(10);
    for (const { text, size, left, right } of texts) {
      expect((size * width) / SCREEN.width, text).toBeGreaterThan(11.99);
      expect(left >= 0 && right <= SCREEN.width, text).toBe(true);
    }
    expect(run.hash()).toBe(before);
  }
  for (const action of [{ tool: 'tuffet' }, { tool: 'bristle' }, { pot: 2 }]) {
    click(run, button(run, action), FINGER);
    read();
  }
  for (const code of ['KeyS', 'Digit2', 'Digit1', 'Enter', 'KeyP', 'KeyM', 'Escape']) {
    type(run, code);
    read();
  }
  while (!run.state.dialog && run.tick < 5 * MINUTE) run.step();
  read();
  expect([...dialogs]).toEqual([undefined, 'shop', 'confirm', 'paused', 'abandon', 'lost']);
});
