import { expect, test } from 'vitest';
import { MINUTE, startGarden } from './harness.js';
import { type } from './playing.js';

/** Tries to buy the ware that has this key, and gives the pearls that it cost. */
function spend(run, code) {
  const { pearls } = run.state.profile;
  type(run, 'KeyS', code);
  type(run, run.state.dialog.kind === 'confirm' ? 'Enter' : 'Escape');
  return pearls - run.state.profile.pearls;
}

test('oil is sold only when a flame is out', async () => {
  const run = await startGarden();
  expect([spend(run, 'Digit2'), run.state.notice.text]).toEqual([0, 'Every flame is lit already']);
  while (run.state.field.light === 10 && run.tick < 2 * MINUTE) run.step();
  expect([spend(run, 'Digit2'), run.state.field.light]).toEqual([3, 10]);
  expect([spend(run, 'Digit2'), run.state.profile.bought]).toEqual([0, 1]);
});

test('tonic is sold only with a plant that it quickens, and a second one adds its time', async () => {
  const run = await startGarden();
  expect([spend(run, 'Digit3'), run.state.notice.text]).toEqual([0, 'No plant to quicken yet']);
  type(run, 'Digit3', 'ArrowUp', 'Space');
  expect([run.state.field.planted, spend(run, 'Digit3')]).toEqual([1, 0]);
  type(run, 'Digit1', 'ArrowUp', 'Space');
  expect(spend(run, 'Digit3')).toBe(2);
  const { tonicUntil } = run.state.field;
  expect([spend(run, 'Digit3'), run.state.field.tonicUntil]).toEqual([2, tonicUntil + 3000]);
});
