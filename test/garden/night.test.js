import { expect, test } from 'vitest';
import { play } from '../../dist/index.js';
import { garden, letBotPlay, MINUTE, startGarden } from './harness.js';
import { altered, type } from './playing.js';

/** Draws, and fails if that changed the state or took a number from a generator. */
function drawHarmlessly(run) {
  const before = run.hash();
  run.draw(undefined, 0.5);
  expect(run.hash()).toBe(before);
}

// One whole night, which the tests share.
const night = await startGarden();
const hashes = new Map();
const waves = Array.from({ length: 12 }, (_, i) => ({ name: `wave ${i + 1}`, tick: 0 }));
let wonAt;
letBotPlay(night, 9 * MINUTE, ({ tick, state }) => {
  const wave = waves[state.field.wave - 1];
  if (wave) wave.tick ||= tick;
  if (state.dialog?.kind === 'won') wonAt ??= tick;
  if (tick % 100 === 0) hashes.set(tick, night.hash());
});
const bytes = night.finish();

test('the bot lasts until dawn, and each wave has a marker at its first tick', async () => {
  const { markers } = await play(garden, bytes);
  expect(markers.slice(0, 13)).toEqual([...waves, { name: 'won', tick: wonAt }]);
});

test('a snapshot restores the garden exactly, with no need to replay from the start', async () => {
  let setups = 0;
  const counted = altered((game) => ({
    setup(ctx) {
      setups++;
      return game.setup(ctx);
    },
  }));
  const replay = await play(counted, bytes);
  for (const tick of [16_000, 9100, 15_300, 2700, 12_500]) {
    await replay.seek(tick);
    expect(replay.hash()).toBe(hashes.get(tick));
  }
  expect(setups).toBe(1);
});

test('a garden with no plants is lost, and can be played again', async () => {
  const run = await startGarden();
  while (!run.state.dialog && run.tick < 5 * MINUTE) run.step();
  expect(run.state).toMatchObject({ dialog: { kind: 'lost' }, field: { light: 0 } });
  drawHarmlessly(run);
  type(run, 'KeyM');
  expect(run.state).toMatchObject({ dialog: null, field: { mode: 'endless', light: 10 } });
});

test('a mode is known in any letter case, and an unknown one is named', async () => {
  expect((await startGarden({ params: { mode: 'Endless' } })).state.field.mode).toBe('endless');
  await expect(startGarden({ params: { mode: 'endles' } })).rejects.toThrow('not "endles"');
});

test.for(['night', 'endless'])('drawing %s play with no screen changes nothing', async (mode) => {
  const run = await startGarden({ params: { mode }, checkEvery: 0 });
  const dialogs = ['KeyS', 'Digit1', 'Enter', 'KeyP', 'KeyM', 'Escape'];
  for (const code of [...dialogs, 'Digit6', 'ArrowUp', 'Digit1']) {
    type(run, code);
    drawHarmlessly(run);
  }
  letBotPlay(run, 13_000, ({ tick }) => tick % 500 === 0 && drawHarmlessly(run));
  expect(run.result().defeated).toBeGreaterThan(20);
});
