import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';
import { natively } from './deterministic-globals.ts';

/** A sound that the game can play. With neither `url` nor `samples` it is silent. */
export type Sound = {
  /** At pitch 1. `isPlaying` goes by this, never by the real sound. */
  durationMs: number;
  /** Where its file is, from the page. */
  url?: string;
  /** Synthesises the sound, one channel from -1 to 1. It runs outside the tick. */
  samples?(sampleRate: number): Float32Array;
};

/** How to play a sound. */
export type SoundOptions = {
  /** 1 unless given. At 2 it is an octave higher, and half as long. */
  pitch?: number;
  /** Whether it plays until it is stopped. */
  loop?: boolean;
  /** 1 unless given. */
  volume?: number;
};

/** Sound that the logic can ask about, since it goes by ticks. */
export interface GameAudio {
  /** Returns a voice: a number, which state may hold. */
  play(name: string, options?: SoundOptions): number;
  /** For a name, whether any voice of that sound is playing. */
  isPlaying(nameOrVoice: string | number): boolean;
  /** With no argument, stops every voice. */
  stop(nameOrVoice?: string | number): void;
}

/** One playing of a sound. */
export type Voice = Readonly<
  Required<SoundOptions> & {
    /** What `ctx.audio.play` returned. */
    id: number;
    /** The sound's name in the game's `sounds`. */
    name: string;
    /** The tick that started it. */
    startTick: number;
    /** When it is over. For a loop that is never. */
    endTick: number;
  }
>;

/** Makes the voices heard. Nothing that it does reaches the game. */
export interface Speaker {
  /** `offsetMs` is how long the voice has been playing already. */
  play(voice: Voice, offsetMs: number): void;
  /** Ends a voice early. */
  stop(voice: Voice): void;
}

export type SavedVoices = { playing: readonly Voice[]; lastId: number };

/** Which voices are playing, worked out from ticks alone. */
export class Voices {
  #playing: Voice[] = [];
  #lastId = 0;
  #tick = 0;
  #speaker: Speaker | undefined;
  readonly #sounds: Readonly<Record<string, Sound>>;
  readonly #ticksPerSecond: number;

  constructor(sounds: Readonly<Record<string, Sound>>, ticksPerSecond: number) {
    this.#sounds = sounds;
    this.#ticksPerSecond = ticksPerSecond;
  }

  beginTick(tick: number): void {
    this.#tick = tick;
    for (const voice of this.#playing) {
      if (voice.endTick > tick) continue;
      this.#playing = this.#playing.filter(({ endTick }) => endTick > tick);
      return;
    }
  }

  play(name: string, { pitch = 1, loop = false, volume = 1 }: SoundOptions = {}): number {
    this.#checkName(name);
    if (!(Number.isFinite(pitch) && pitch > 0 && Number.isFinite(volume))) {
      const given = show({ pitch, volume });
      throw new RetickError('usage', `A sound needs a pitch above 0 and a volume, not ${given}.`, {
        argument: 'options',
      });
    }
    const ticks = Math.ceil(
      (this.#sounds[name].durationMs * this.#ticksPerSecond) / (1000 * pitch),
    );
    const endTick = loop ? Number.POSITIVE_INFINITY : this.#tick + ticks;
    const voice = { id: ++this.#lastId, name, pitch, loop, volume, startTick: this.#tick, endTick };
    if (endTick > this.#tick) this.#playing.push(voice);
    // A silent replay would not repeat what a speaker draws from the run's globals.
    natively(() => this.#speaker?.play(voice, 0));
    return voice.id;
  }

  isPlaying(which: string | number): boolean {
    if (typeof which === 'string') this.#checkName(which);
    return this.#playing.some(({ id, name }) => id === which || name === which);
  }

  stop(...which: [(string | number)?]): void {
    if (typeof which[0] === 'string') this.#checkName(which[0]);
    this.#playing = this.#playing.filter((voice) => {
      const stops = which.length === 0 || voice.id === which[0] || voice.name === which[0];
      if (stops) natively(() => this.#speaker?.stop(voice));
      return !stops;
    });
  }

  /**
   * Silences the old speaker, and has the new one take up each voice where it now is.
   * Gives the old one.
   */
  connect(speaker: Speaker | undefined): Speaker | undefined {
    const old = this.#speaker;
    if (speaker === old) return old;
    for (const voice of this.#playing) {
      this.#speaker?.stop(voice);
      speaker?.play(voice, ((this.#tick - voice.startTick) * 1000) / this.#ticksPerSecond);
    }
    this.#speaker = speaker;
    return old;
  }

  save(): SavedVoices {
    return { playing: [...this.#playing], lastId: this.#lastId };
  }

  restore({ playing, lastId }: SavedVoices, tick: number): void {
    const speaker = this.connect(undefined);
    this.#playing = [...playing];
    this.#lastId = lastId;
    this.#tick = tick;
    this.connect(speaker);
  }

  #checkName(name: string): void {
    if (Object.hasOwn(this.#sounds, name)) return;
    throw new RetickError('usage', `The game's \`sounds\` has no sound called ${show(name)}.`, {
      argument: 'name',
    });
  }
}
