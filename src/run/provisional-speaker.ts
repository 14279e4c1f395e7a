import type { Speaker, Voice } from '../sources/audio.ts';

type Call = { tick: number; action: keyof Speaker; voice: Voice };

/**
 * Plays a guessed tick's sounds at once. If that tick is taken back, they go on until it has been
 * run again: what it does again is not heard twice, and the rest is then undone.
 */
export class ProvisionalSpeaker implements Speaker {
  readonly #real: Speaker;
  readonly #tickNow: () => number;
  /** For a voice of a tick that was run again, the one that the real speaker knows. */
  readonly #heardAs = new WeakMap<Voice, Voice>();
  #made: Call[] = [];
  #takenBack: Call[] = [];
  #isRestoring = false;

  constructor(real: Speaker, tickNow: () => number) {
    this.#real = real;
    this.#tickNow = tickNow;
  }

  play(voice: Voice, offsetMs: number): void {
    if (this.#isNew('play', voice)) this.#real.play(voice, offsetMs);
  }

  stop(voice: Voice): void {
    if (this.#isNew('stop', voice)) this.#real.stop(this.#heard(voice));
  }

  /** `restore` puts back the run's voices, which the real speaker must not notice. */
  takeBack(tick: number, restore: () => void): void {
    this.#takenBack.push(...this.#made.filter((call) => call.tick > tick));
    this.#made = this.#made.filter((call) => call.tick <= tick);
    this.#isRestoring = true;
    try {
      restore();
    } finally {
      this.#isRestoring = false;
    }
  }

  /** Undoes what was taken back up to `tick`, and has not been done again. */
  settle(tick: number, playing: readonly Voice[], tickMs: number): void {
    const due = this.#takenBack.filter((call) => call.tick <= tick);
    this.#takenBack = this.#takenBack.filter((call) => call.tick > tick);
    for (const { action, voice } of due) {
      if (action === 'play') this.#real.stop(voice);
      else if (playing.some((each) => this.#heard(each) === voice))
        this.#real.play(voice, (tick - voice.startTick) * tickMs);
    }
  }

  commit(tick: number): void {
    while (this.#made[0]?.tick <= tick) this.#made.shift();
  }

  #heard(voice: Voice): Voice {
    return this.#heardAs.get(voice) ?? voice;
  }

  #isNew(action: Call['action'], voice: Voice): boolean {
    if (this.#isRestoring) return false;
    const index = this.#takenBack.findIndex(
      (call) => call.action === action && soundsAlike(call.voice, voice),
    );
    if (index >= 0) this.#heardAs.set(voice, this.#takenBack.splice(index, 1)[0].voice);
    this.#made.push({ tick: this.#tickNow(), action, voice: this.#heard(voice) });
    return index < 0;
  }
}

function soundsAlike(one: Voice, other: Voice): boolean {
  return (['name', 'startTick', 'pitch', 'volume', 'loop'] as const).every(
    (field) => one[field] === other[field],
  );
}
