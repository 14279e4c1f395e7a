import { expect, test } from 'vitest';
import { verify } from '../../dist/index.js';
import { SOUNDS, VARIANTS } from '../../examples/garden/sounds.ts';
import { garden, letBotPlay, startGarden } from './harness.js';
import { altered } from './playing.js';

const voices = [];
const audio = { play: (voice) => voices.push(voice), stop() {} };
const heard = await startGarden({ params: { mode: 'endless' }, host: { audio } });
const bytes = letBotPlay(heard, 3500).finish();

test.for(Object.keys(VARIANTS))('%s plays in every variant, but one at a time', (sound) => {
  const played = voices.filter(({ name }) => VARIANTS[sound].includes(name));
  expect(new Set(played.map(({ name }) => name))).toEqual(new Set(VARIANTS[sound]));
  const overlapping = played.filter((voice, i) => i > 0 && voice.startTick < played[i - 1].endTick);
  expect(overlapping).toEqual([]);
});

test('a game recorded with speakers matches without them', async () => {
  expect(await verify(garden, bytes)).toMatchObject({ status: 'match', ticks: 3500 });
});

test('a longer sound leaves out a draw from the generator, and that is caught', async () => {
  const puffs = voices.filter(({ name }) => VARIANTS.puff.includes(name));
  const drawnOut = altered(({ sounds }) => ({
    sounds: { ...sounds, [puffs[0].name]: { durationMs: 60_000 } },
  }));
  const verdict = await verify(drawnOut, bytes);
  expect(verdict).toMatchObject({ status: 'diverged', tick: puffs[1].startTick });
});

test('every sound is audible, does not clip, and is as long as it says', () => {
  for (const [name, { durationMs, samples }] of Object.entries(SOUNDS)) {
    const wave = samples(8000);
    const peak = wave.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    expect(peak, name).toBeGreaterThan(0.02);
    expect(peak, name).toBeLessThan(1);
    expect(wave.length / 8, name).toBeCloseTo(durationMs, 0);
  }
});
