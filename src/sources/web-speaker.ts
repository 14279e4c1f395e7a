import { natively } from './ambient.ts';
import type { Sound, Speaker, Voice } from './audio.ts';

// Browsers allow few contexts, so all runs on a page share one.
let shared: AudioContext | undefined;

function audioContext(): AudioContext {
  if (shared) return shared;
  const context = new AudioContext();
  // A page may make sound only once the player has touched it.
  for (const type of ['pointerup', 'keydown']) {
    addEventListener(type, () => void context.resume(), { capture: true });
  }
  shared = context;
  return context;
}

async function decode(context: AudioContext, sound: Sound): Promise<AudioBuffer | undefined> {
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

/** Plays voices through Web Audio, where there is such a thing and the game has sounds. */
export function webSpeaker(sounds: Readonly<Record<string, Sound>> = {}): Speaker | undefined {
  if (typeof AudioContext === 'undefined' || Object.keys(sounds).length === 0) return undefined;
  const context = audioContext();
  const buffers = new Map<string, Promise<AudioBuffer | undefined>>();
  for (const [name, sound] of Object.entries(sounds)) {
    const buffer = natively(() => decode(context, sound)).catch((error): undefined => {
      console.warn(`retick: the sound "${name}" cannot be played.`, error);
    });
    buffers.set(name, buffer);
  }
  const sources = new Map<Voice, AudioBufferSourceNode>();

  return {
    async play(voice, offsetMs) {
      // Sounds started while the context waits for a touch would all go off together later.
      if (context.state !== 'running' && !voice.loop) return;
      const source = context.createBufferSource();
      sources.set(voice, source);
      const askedAt = context.currentTime;
      const buffer = await buffers.get(voice.name);
      if (sources.get(voice) !== source) return;
      if (!buffer) return void sources.delete(voice);
      const offset = (offsetMs / 1000 + context.currentTime - askedAt) * voice.pitch;
      source.buffer = buffer;
      source.loop = voice.loop;
      source.playbackRate.value = voice.pitch;
      source.onended = () => sources.get(voice) === source && sources.delete(voice);
      source.connect(new GainNode(context, { gain: voice.volume })).connect(context.destination);
      source.start(0, voice.loop ? offset % buffer.duration : offset);
    },
    stop(voice) {
      const source = sources.get(voice);
      sources.delete(voice);
      if (source?.buffer) source.stop();
    },
  };
}
