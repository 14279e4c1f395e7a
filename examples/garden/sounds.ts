import type { Sound } from 'retick';
import { type Note, semitone, synthesise } from './synth.ts';

/** Sounds that are heard so often that each has three takes. */
export const VARIANTS = {
  puff: ['puff1', 'puff2', 'puff3'],
  nibble: ['nibble1', 'nibble2', 'nibble3'],
  pop: ['pop1', 'pop2', 'pop3'],
  burst: ['burst1', 'burst2', 'burst3'],
};

function takes(names: string[], notesOf: (take: number) => Note[]): Record<string, Sound> {
  return Object.fromEntries(names.map((name, take) => [name, synthesise(notesOf(take))]));
}

/** A bell for each step of the scale, `gap` seconds apart; null is a rest. */
function bells(steps: (number | null)[], gap: number, length: number, gain: number): Note[] {
  return steps.flatMap((step, i): Note[] =>
    step === null ? [] : [{ at: i * gap, length, hertz: semitone(step), gain, timbre: 'bell' }],
  );
}

const _ = null;
// biome-ignore format: a bar to a line
const TUNE = [
  16, _, 19, 21, _, 19,
  16, _, 12, 14, _, _,
  12, _, 16, 19, _, 24,
  21, _, 19, 14, _, _,
  16, _, 19, 21, _, 24,
  26, _, 24, 21, _, _,
  19, _, 16, 14, _, 9,
  12, _, _, _, _, _,
];
const BASS = [-12, -5, -15, -8, -19, -12, -17, -10, -15, -8, -19, -12, -17, -10, -12, -5];
const BEAT = 0.36;

export const SOUNDS: Record<string, Sound> = {
  ...takes(VARIANTS.puff, (take) => [
    { length: 0.16 + 0.03 * take, hertz: 1500 + 500 * take, to: 500, gain: 0.08, timbre: 'breath' },
  ]),
  ...takes(VARIANTS.nibble, (take) =>
    Array.from({ length: 2 + take }, (_, i) => ({
      at: i * 0.09,
      length: 0.07,
      hertz: 900 + 350 * ((i + take) % 3),
      gain: 0.13,
      timbre: 'breath',
    })),
  ),
  ...takes(VARIANTS.pop, (take) => [
    { length: 0.14 + 0.02 * take, hertz: 260 + 70 * take, to: 1100, gain: 0.16 },
  ]),
  ...takes(VARIANTS.burst, (take) => [
    { length: 0.3 + 0.05 * take, hertz: 700, to: 120, gain: 0.16, timbre: 'breath' },
    { length: 0.2, hertz: 130 + 20 * take, to: 50, gain: 0.2 },
  ]),
  tap: synthesise([{ length: 0.05, hertz: 720, to: 520, gain: 0.14 }]),
  refuse: synthesise([{ length: 0.22, hertz: 170, to: 120, gain: 0.18, timbre: 'reed' }]),
  plant: synthesise([
    { length: 0.14, hertz: 500, to: 200, gain: 0.25, timbre: 'breath' },
    { at: 0.04, length: 0.2, hertz: 240, to: 620, gain: 0.2 },
  ]),
  chime: synthesise(bells([19], 0, 0.5, 0.12)),
  water: synthesise(
    [0, 1, 2, 3, 4].map((i) => ({
      at: i * 0.08,
      length: 0.1,
      hertz: 600 + 170 * ((i * 3) % 5),
      to: 1700,
      gain: 0.12,
    })),
  ),
  purchase: synthesise(bells([16, 19, 24], 0.08, 0.5, 0.15)),
  horn: synthesise([
    { length: 0.6, hertz: semitone(-15), gain: 0.18, timbre: 'reed' },
    { at: 0.3, length: 1.3, hertz: semitone(-8), gain: 0.18, timbre: 'reed' },
  ]),
  snuff: synthesise([
    { length: 0.6, hertz: 2400, to: 200, gain: 0.22, timbre: 'breath' },
    { length: 0.5, hertz: 200, to: 70, gain: 0.25, timbre: 'reed' },
  ]),
  won: synthesise(bells([0, 4, 7, 12, 16, 19, 24], 0.12, 1.2, 0.15)),
  lost: synthesise(bells([9, 4, 0, -3], 0.3, 1.4, 0.18)),
  lullaby: synthesise(
    [...bells(TUNE, BEAT, 1.5, 0.04), ...bells(BASS, 3 * BEAT, 2.2, 0.05)],
    TUNE.length * BEAT,
  ),
};
