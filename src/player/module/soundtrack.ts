import type { Playback } from '../../run/playback.ts';
import type { Voice } from '../../sources/audio.ts';
import { decodeSound, startVoice } from '../../sources/web-speaker.ts';
import { SOUNDTRACK_RATE } from '../camera-protocol.ts';

/** In seconds from the start of the recording. */
type Heard = { voice: Voice; start: number; end: number };

const PIECE_SAMPLES = 10 * SOUNDTRACK_RATE;

/** Mixes what the game plays from tick `from` on, by the ticks and not by any clock. */
export async function* soundtrackOf(
  openRun: () => Promise<Playback>,
  from: number,
  to: number,
  lengthMs: number,
): AsyncGenerator<Float32Array> {
  const playback = await openRun();
  const { ticksPerSecond } = playback.header;
  const heard = voicesOf(playback, from, to);
  const buffers = new Map<string, AudioBuffer | undefined>();
  const decoder = new OfflineAudioContext(2, 1, SOUNDTRACK_RATE);
  for (const name of new Set(heard.map(({ voice }) => voice.name))) {
    buffers.set(
      name,
      await decodeSound(decoder, playback.simulation.game.sounds?.[name] ?? { durationMs: 0 }),
    );
  }
  playback.dispose();
  const total = Math.round((lengthMs * SOUNDTRACK_RATE) / 1000);
  for (let done = 0; done < total; done += PIECE_SAMPLES) {
    const context = new OfflineAudioContext(
      2,
      Math.min(PIECE_SAMPLES, total - done),
      SOUNDTRACK_RATE,
    );
    const now = from / ticksPerSecond + done / SOUNDTRACK_RATE;
    for (const { voice, start, end } of heard) {
      const buffer = buffers.get(voice.name);
      const isOver =
        !buffer || end <= now || (!voice.loop && start + buffer.duration / voice.pitch <= now);
      if (isOver || start >= now + context.length / SOUNDTRACK_RATE) continue;
      const source = startVoice(
        context,
        voice,
        buffer,
        Math.max(0, now - start),
        Math.max(0, start - now),
      );
      if (Number.isFinite(end)) source.stop(end - now);
    }
    const mixed = await context.startRendering();
    const channels = [mixed.getChannelData(0), mixed.getChannelData(1)];
    yield Float32Array.from(
      { length: 2 * mixed.length },
      (_, index) => channels[index % 2][index >> 1],
    );
  }
}

function voicesOf(playback: Playback, from: number, to: number): Heard[] {
  const heard = new Map<Voice, Heard>();
  const secondsAt = (tick: number): number => tick / playback.header.ticksPerSecond;
  const runTo = (tick: number): void => {
    while (playback.tick < tick && !playback.stop) playback.step();
  };
  runTo(from - 1);
  playback.simulation.voices.connect({
    play: (voice) =>
      heard.set(voice, { voice, start: secondsAt(voice.startTick), end: Number.POSITIVE_INFINITY }),
    stop: (voice) => Object.assign(heard.get(voice) ?? {}, { end: secondsAt(playback.tick) }),
  });
  runTo(to);
  return Array.from(heard.values(), (each) => ({ ...each }));
}
