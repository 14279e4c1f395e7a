import { expect, test, vi } from 'vitest';
import { play, verify } from '../../src/index.ts';
import { recordTicks } from '../support/runs.js';

const sounding = (start, durationMs = 420) => ({
  ticksPerSecond: 100,
  sounds: { chomp: { durationMs }, hum: { durationMs: 50 } },
  setup: (ctx) => ({ voice: start(ctx.audio), heard: 0 }),
  update(state, { audio, tick }) {
    if (tick === 150) audio.stop(state.voice);
    if (audio.isPlaying(state.voice) && audio.isPlaying('chomp')) state.heard = tick;
  },
});

test.each([
  [undefined, 41],
  [{ pitch: 2 }, 20],
  [{ pitch: 0.9 }, 46],
  [{ loop: true }, 149],
])('a voice with %j plays until tick %i', async (options, lastTick) => {
  const game = sounding((audio) => audio.play('chomp', options));
  const { run, bytes } = await recordTicks(game, 200);
  expect(run.state.heard).toBe(lastTick);
  expect((await verify(game, bytes)).status).toBe('match');
});

test('a longer sound is a divergence where it should have ended', async () => {
  const start = (audio) => audio.play('chomp');
  const { bytes } = await recordTicks(sounding(start), 100);
  expect(await verify(sounding(start, 500), bytes)).toMatchObject({ status: 'diverged', tick: 42 });
});

test('stopping a name stops its voices and no others', async () => {
  const game = sounding((audio) => {
    const voices = ['chomp', 'chomp', 'hum'].map((name) => audio.play(name));
    audio.stop('chomp');
    audio.stop(undefined);
    return voices.map(audio.isPlaying);
  });
  expect((await recordTicks(game, 0)).run.state.voice).toEqual([false, false, true]);
});

test('the speaker hears the same when recording and when replaying', async () => {
  const game = sounding((audio) => audio.play('chomp', { loop: true, pitch: 1.5 }));
  const speaker = (log) => ({
    play: ({ name, pitch }) => log.push(`play ${name} ${pitch}`),
    stop: ({ name }) => log.push(`stop ${name}`),
  });
  const [live, replayed] = [[], []];
  const { bytes } = await recordTicks(game, 160, { host: { audio: speaker(live) } });
  const replay = await play(game, bytes, { audio: speaker(replayed) });
  while (!replay.done) replay.step();
  expect(live).toEqual(['play chomp 1.5', 'stop chomp']);
  expect(replayed).toEqual(live);
});

test('a speaker that uses chance does not touch the run', async () => {
  const game = sounding((audio) => audio.play('chomp', { loop: true }));
  const audio = { play: vi.fn(() => Math.random()), stop: vi.fn(() => Math.random()) };
  const { bytes } = await recordTicks(game, 160, { host: { audio } });
  expect([audio.play.mock.calls.length, audio.stop.mock.calls.length]).toEqual([1, 1]);
  expect((await verify(game, bytes)).status).toBe('match');
});

test('an unknown sound or a bad pitch is named', async () => {
  const starting = (...args) =>
    recordTicks(
      sounding((audio) => audio.play(...args)),
      0,
    );
  await expect(starting('toString')).rejects.toThrow('no sound called "toString"');
  await expect(starting('hum', { pitch: 0 })).rejects.toThrow('pitch above 0');
});
