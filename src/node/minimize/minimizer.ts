import { shrink } from '../../diagnose/shrink.ts';
import { type EditablePlay, isWithin, type PlayedEvent, type Span } from './play.ts';

export type PlaySize = { events: number; ticks: number; seconds: number };

type Search = {
  /** Reruns a file, and gives the new recording if the play still fails in the same way. */
  stillFails(bytes: Uint8Array): Promise<Uint8Array | undefined>;
  playOf(bytes: Uint8Array): EditablePlay;
  onSmaller(play: EditablePlay): void;
  signal: AbortSignal;
};

const SLICES = 8;

/** Takes input and time out of a play, for as long as it still fails. It can be stopped at any moment. */
export class Minimizer {
  /** The smallest so far. */
  play: EditablePlay;
  bytes: Uint8Array;
  private readonly search: Search;

  constructor(bytes: Uint8Array, search: Search) {
    this.search = search;
    this.bytes = bytes;
    this.play = search.playOf(bytes);
  }

  /** Each kind of cut may make way for another. */
  async run(): Promise<void> {
    for (let before: EditablePlay | undefined; before !== this.play; ) {
      before = this.play;
      await this.dropTypes();
      // Again for as long as a round takes off more than a slice.
      for (let length = Infinity; this.play.length < length * (1 - 1 / SLICES); ) {
        length = this.play.length;
        await this.dropSlices();
      }
      await this.dropEvents();
      await this.shortenWaits();
    }
  }

  /** Most of a long file is of one type, such as pointer moves. */
  private async dropTypes(): Promise<void> {
    const base = this.play;
    const counts = new Map<string, number>();
    for (const { type } of base.events) counts.set(type, (counts.get(type) ?? 0) + 1);
    if (counts.size === 0 || (await this.attempt(base, []))) return;
    const rarestFirst = [...counts].sort(([, a], [, b]) => a - b).map(([type]) => type);
    await shrink(rarestFirst, (types) =>
      this.attempt(
        base,
        base.events.filter(({ type }) => types.includes(type)),
      ),
    );
  }

  /** Whole stretches go, with their input. */
  private async dropSlices(): Promise<void> {
    const base = this.play;
    const width = Math.floor(base.length / SLICES);
    if (width < SLICES * base.step) return;
    const slices = Array.from({ length: SLICES }, (_, index) => ({
      from: index * width,
      to: (index + 1) * width - base.step,
    }));
    await shrink(slices, (kept) => {
      const cuts = slices.filter((slice) => !kept.includes(slice));
      return this.attempt(
        base,
        base.events.filter(({ at }) => !isWithin(at, cuts)),
        cuts,
      );
    });
  }

  private async dropEvents(): Promise<void> {
    const base = this.play;
    await shrink([...base.events], (events) => this.attempt(base, events));
  }

  /** All waits at once, and failing that, each by halving. */
  private async shortenWaits(): Promise<void> {
    const waits = waitsOf(this.play);
    if (waits.length > 1 && (await this.attempt(this.play, this.play.events, waits))) return;
    for (let index = waits.length - 1; index >= 0; index--) {
      const base = this.play;
      const { from, to } = waits[index];
      const cut = (length: number): Promise<boolean> =>
        this.attempt(base, base.events, [{ from, to: from + length }]);
      if (await cut(to - from)) continue;
      // Many a wait cannot be shortened at all.
      if (to - from <= base.step || !(await cut(base.step))) continue;
      for (let [works, fails] = [base.step, to - from]; fails - works > base.step; ) {
        const middle = Math.floor((works + fails) / 2);
        if (await cut(middle)) works = middle;
        else fails = middle;
      }
    }
  }

  private async attempt(
    base: EditablePlay,
    events: readonly PlayedEvent[],
    cuts: Span[] = [],
  ): Promise<boolean> {
    const { stillFails, playOf, onSmaller, signal } = this.search;
    signal.throwIfAborted();
    const bytes = await stillFails(base.edited(new Set(events), cuts));
    if (!bytes) return false;
    const play = playOf(bytes);
    if (isSmaller(play, this.play)) {
      this.play = play;
      this.bytes = bytes;
      onSmaller(play);
    }
    return true;
  }
}

/** The time before each event and before the end, less the step that keeps them apart. */
function waitsOf({ events, length, step }: EditablePlay): Span[] {
  const times = [0, ...events.map(({ at }) => at), length];
  return times
    .slice(1)
    .flatMap((time, index) =>
      time - times[index] >= 2 * step ? { from: times[index], to: time - step } : [],
    );
}

function isSmaller(play: EditablePlay, than: EditablePlay): boolean {
  return (play.events.length - than.events.length || play.length - than.length) < 0;
}
