import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { RecordingReader } from '../../src/format/recording-reader.ts';

/** It crashes on the third of Q, W and E in that order, whatever else is played. */
export const SAFE = `export default {
  name: 'safe',
  screen: { width: 64, height: 48 },
  setup: () => ({ x: 0, dialled: '', clicks: 0 }),
  update(state, ctx) {
    for (const input of ctx.inputs) {
      if (input.type === 'pointermove') state.x = input.x;
      if (input.type === 'pointerdown') state.clicks++;
      if (input.type === 'keydown' && 'qwe'[state.dialled.length] === input.key) state.dialled += input.key;
      if (input.key === 'z' && state.clicks === 0) throw new Error('No click yet');
    }
    if (state.dialled === 'qwe') throw new Error('The door fell off at tick ' + ctx.tick); // @door
  },
  draw(state, { context }) {
    context.fillStyle = ['#f00', '#0f0', '#00f', '#fff'][state.dialled.length];
    context.fillRect(0, 0, 64, 48);
  },
};`;

export const key = (letter) => ({
  type: 'keydown',
  code: `Key${letter.toUpperCase()}`,
  key: letter,
});

/** The mouse moves on every tick, and these keys are pressed at their ticks. */
export function scriptOf(ticks, keys) {
  const lines = Array.from({ length: ticks }, (_, index) => {
    const tick = index + 1;
    const pointer = {
      type: tick % 50 === 1 ? 'pointerdown' : 'pointermove',
      x: tick % 60,
      y: 5,
      button: 0,
    };
    return [pointer, ...(keys[tick] ? [key(keys[tick])] : [])].map((event) =>
      JSON.stringify({ tick, ...event }),
    );
  });
  return lines.flat().join('\n');
}

export function readerOf(path) {
  return new RecordingReader(readFileSync(path));
}

function decoded(path, flags) {
  return spawnSync('ffmpeg', ['-loglevel', 'error', '-i', path, ...flags.split(' '), '-'], {
    maxBuffer: 2 ** 28,
  }).stdout;
}

/** Each frame's mean colour as a letter: r, g, b, w for white or k for black. */
export function coloursOf(path) {
  const pixels = decoded(
    path,
    '-vsync passthrough -vf scale=1:1:flags=area -pix_fmt rgb24 -f rawvideo',
  );
  const letterAt = (at) =>
    'krg?b??w'[[0, 1, 2].reduce((sum, part) => sum + (pixels[at + part] > 128 ? 2 ** part : 0), 0)];
  return Array.from({ length: pixels.length / 3 }, (_, frame) => letterAt(3 * frame)).join('');
}

/** For each tenth of a second, whether there is sound in most of it. */
export function loudnessOf(path) {
  const samples = decoded(path, '-ac 1 -ar 8000 -f u8');
  const isLoud = (tenth) =>
    samples.subarray(800 * tenth, 800 * tenth + 800).filter((each) => Math.abs(each - 128) > 10)
      .length > 400;
  return Array.from({ length: Math.floor(samples.length / 800) }, (_, tenth) =>
    isLoud(tenth) ? '#' : '.',
  ).join('');
}
