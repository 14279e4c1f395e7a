import { expect, test } from 'vitest';
import { retick, scratch } from '../support/cli.js';

const RECORD = ['record', 'game.js', '--ticks', 600, '-o', 'a.retick', '--json'];

test.each([
  ['draw', 5],
  ['result', 600],
])(
  'a %s() that throws is told apart from a tick that does, and the file is kept',
  async (name, ticks) => {
    const game = `export default { setup: () => ({}), update() {}, ${name}(state) { state.sprites.sort(); } };`;
    const cwd = scratch({ 'game.js': game });
    const { code, stderr, json } = await retick([...RECORD, '--draw-every', 5], { cwd });
    expect([code, json]).toEqual([1, [{ file: 'a.retick', ticks }]]);
    expect(stderr).toMatch(new RegExp(`^${name}\\(\\) threw after tick ${ticks}\\.`));
  },
);

test('a load() that never ends is named', async () => {
  const game =
    'export default { load: () => new Promise(() => {}), setup: () => ({}), update() {} };';
  const { code, stderr } = await retick(RECORD, { cwd: scratch({ 'game.js': game }) });
  expect([code, stderr]).toEqual([2, expect.stringContaining('never settles')]);
});

test('a rejection that nothing handles is shown at its line, and the recording goes on', async () => {
  const game = `export default { setup: () => ({}), update(state, ctx) {
    if (ctx.tick === 2) Promise.reject(new Error('no network'));
  } };`;
  const { code, stderr, json } = await retick(RECORD, { cwd: scratch({ 'game.js': game }) });
  expect([code, json]).toEqual([0, [{ file: 'a.retick', ticks: 600 }]]);
  expect(stderr).toMatch(/outside any tick: Error: no network\s+at game\.js:2/);
});
