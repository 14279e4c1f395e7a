// A small synthesiser. It runs outside the tick, and only where there are speakers.
import type { Sound } from 'retick';

export type Note = {
  /** In seconds. */
  at?: number;
  length: number;
  hertz: number;
  /** The frequency that it slides to. */
  to?: number;
  gain: number;
  timbre?: keyof typeof TIMBRES;
};

const TURN = 2 * Math.PI;
const ATTACK_SECONDS = 0.004;

/** A sine made of parabolas: near enough for the ear, and quick enough for millions of samples. */
function sine(turns: number): number {
  const phase = 0.5 - (turns - Math.floor(turns));
  const arch = 8 * phase * (1 - 2 * Math.abs(phase));
  return arch * (0.775 + 0.225 * Math.abs(arch));
}

/** Each makes an oscillator, which takes its phase in turns. */
const TIMBRES = {
  pure: () => sine,
  bell: () => (phase: number) => 0.8 * sine(phase) + 0.2 * sine(4 * phase),
  reed: () => (phase: number) => sine(phase + 0.2 * sine(phase)),
  /** Noise, smoothed so that the frequency sets its colour. */
  breath() {
    let level = 0;
    let last = 0;
    return (phase: number) => {
      level += (4 * Math.random() - 2 - level) * Math.min(1, TURN * (phase - last));
      last = phase;
      return level;
    };
  },
};

/** The frequency so many semitones above middle C. */
export const semitone = (steps: number): number => 261.63 * 2 ** (steps / 12);

/** A note that outlasts `seconds` wraps round to the start, which makes a loop seamless. */
export function synthesise(notes: Note[], seconds = lengthOf(notes)): Sound {
  return {
    durationMs: Math.round(seconds * 1000),
    samples(sampleRate) {
      const samples = new Float32Array(Math.round(seconds * sampleRate));
      for (const note of notes) mix(samples, sampleRate, note);
      return samples;
    },
  };
}

function lengthOf(notes: Note[]): number {
  return Math.max(...notes.map(({ at = 0, length }) => at + length));
}

function mix(samples: Float32Array, sampleRate: number, note: Note): void {
  const { at = 0, length, hertz, to = hertz, gain, timbre = 'pure' } = note;
  const oscillator = TIMBRES[timbre]();
  const first = Math.floor(at * sampleRate);
  const count = Math.floor(length * sampleRate);
  let phase = 0;
  for (let i = 0; i < count; i++) {
    const left = 1 - i / count;
    const envelope = Math.min(1, i / (ATTACK_SECONDS * sampleRate)) * left * left * left;
    phase += (to + (hertz - to) * left) / sampleRate;
    samples[(first + i) % samples.length] += gain * envelope * oscillator(phase);
  }
}
