import type { Sound, Speaker, Voice } from './audio.ts';
import { natively } from './deterministic-globals.ts';
import { realNow } from './event-loop.ts';

/** A sound that starts no later than this is played whole, since its attack is most of it. */
const FORGIVEN_MS = 120;

// Browsers allow few contexts, so all runs on a page share one.
let shared: AudioContext | undefined;

function audioContext(): AudioContext {
  if (shared) return shared;
  const context = new AudioContext();
  // A page may make sound only once the player has touched it, and a hidden one gets no frames.
  const follow = (): void => void (document.hidden ? context.suspend() : context.resume());
  for (const type of ['pointerdown', 'pointerup', 'keydown', 'visibilitychange']) {
    addEventListener(type, follow, { capture: true });
  }
  shared = context;
  return context;
}

export async function decodeSound(
  context: BaseAudioContext,
  sound: Sound,
): Promise<AudioBuffer | undefined> {
  if (sound.url) {
    const response = await fetch(sound.url);
    if (!response.ok) throw new Error(`${sound.url} gave status ${response.status}`);
    return context.decodeAudioData(await response.arrayBuffer());
  }
  const samples = sound.samples?.(context.sampleRate);
  if (!samples?.length) return undefined;
  const buffer = context.createBuffer(1, samples.length, context.sampleRate);
  buffer.getChannelData(0).set(samples);
  return buffer;
}

/** Takes up a voice that has been playing for so many seconds, at the context's time `when`. */
export function startVoice(
  context: BaseAudioContext,
  voice: Voice,
  buffer: AudioBuffer,
  seconds: number,
  when = 0,
): AudioBufferSourceNode {
  const { loop, pitch: playbackRate, volume: gain } = voice;
  const offset = seconds * playbackRate;
  const source = new AudioBufferSourceNode(context, { buffer, loop, playbackRate });
  source.connect(new GainNode(context, { gain })).connect(context.destination);
  source.start(when, loop ? offset % buffer.duration : offset);
  return source;
}

/** Plays voices through Web Audio, where there is such a thing and the game has sounds. */
export function webSpeaker(sounds: Readonly<Record<string, Sound>> = {}): Speaker | undefined {
  if (typeof AudioContext === 'undefined' || Object.keys(sounds).length === 0) return undefined;
  const context = audioContext();
  const buffers = new Map<string, AudioBuffer>();
  const sources = new Map<Voice, AudioBufferSourceNode>();
  /** Voices that wait for their sound to load, or for the page to be touched. */
  const waiting = new Map<Voice, { askedAt: number; offsetMs: number }>();
  const warn = (name: string, error: unknown): void =>
    console.warn(`retick: the sound "${name}" cannot be played.`, error);

  const start = (voice: Voice, buffer: AudioBuffer, offsetMs: number, lateMs: number): void => {
    const source = startVoice(
      context,
      voice,
      buffer,
      (offsetMs + (lateMs < FORGIVEN_MS ? 0 : lateMs)) / 1000,
    );
    source.onended = () => sources.get(voice) === source && sources.delete(voice);
    sources.set(voice, source);
  };
  const startWaiting = (): void => {
    for (const [voice, { askedAt, offsetMs }] of waiting) {
      const lateMs = realNow() - askedAt;
      const buffer = context.state === 'running' ? buffers.get(voice.name) : undefined;
      const lengthMs = sounds[voice.name].durationMs / voice.pitch;
      const over = !voice.loop && lateMs > Math.max(lengthMs - offsetMs, FORGIVEN_MS);
      if (over || buffer) waiting.delete(voice);
      try {
        if (buffer && !over) start(voice, buffer, offsetMs, lateMs);
      } catch (error) {
        warn(voice.name, error);
      }
    }
    if (waiting.size > 0) context.addEventListener('statechange', startWaiting, { once: true });
  };
  for (const [name, sound] of Object.entries(sounds)) {
    natively(() => decodeSound(context, sound))
      .then((buffer) => buffer && buffers.set(name, buffer))
      .then(startWaiting, (error) => warn(name, error));
  }

  return {
    play(voice, offsetMs) {
      waiting.set(voice, { askedAt: realNow(), offsetMs });
      startWaiting();
    },
    stop(voice) {
      waiting.delete(voice);
      sources.get(voice)?.stop();
      sources.delete(voice);
    },
  };
}
