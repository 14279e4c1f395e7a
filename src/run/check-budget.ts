/** Each divides, or is a multiple of, the stretches at whose start a check searches every object. */
const INTERVALS = [1, 2, 3, 5, 10, 15, 30, 60, 300];
const SAMPLES = 9;
const FEWEST_SAMPLES = 3;
/** A shorter interval is taken only with this much to spare, so that the choice does not flicker. */
const SPARE = 0.25;

/** Picks the interval between checks by how long the last few took. */
export class CheckBudget {
  checkEvery = 1;
  readonly #share: number;
  readonly #msPerTick: number;
  readonly #say: (message: string) => void;
  readonly #times: number[] = [];

  /** `share` is of a tick's time. */
  constructor(share: number, ticksPerSecond: number, say: (message: string) => void) {
    this.#share = share;
    this.#msPerTick = (share * 1000) / ticksPerSecond;
    this.#say = say;
  }

  note(checkMs: number): void {
    const times = this.#times;
    if (times.push(checkMs) > SAMPLES) times.shift();
    if (times.length < FEWEST_SAMPLES) return;
    // The slowest may have waited for the compiler or the garbage collector.
    const sum = times.reduce((total, time) => total + time) - Math.max(...times);
    const ticksNeeded = sum / (times.length - 1) / this.#msPerTick;
    const fitting = INTERVALS.find(
      (interval) => ticksNeeded <= interval * (interval < this.checkEvery ? 1 - SPARE : 1),
    );
    const interval = fitting ?? Math.max(...INTERVALS);
    const budget = `${Number((100 * this.#share).toPrecision(3))}% of a tick`;
    if (!fitting) this.#say(`Even a check every ${interval} ticks takes more than ${budget}.`);
    else if (interval !== this.checkEvery) {
      const when = interval === 1 ? 'on every tick again' : `every ${interval} ticks`;
      this.#say(`With a budget of ${budget}, the state is now checked ${when}.`);
    }
    this.checkEvery = interval;
  }
}
