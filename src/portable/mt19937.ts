// The constants keep the names that Matsumoto and Nishimura gave them.
const N = 624;
const M = 397;
const MATRIX_A = 0x9908b0df | 0;
const UPPER_MASK = 0x80000000 | 0;
const LOWER_MASK = 0x7fffffff;
/** What the generator of the `.dmo` games uses in place of seed 0. */
const ZERO_SEED = 4357;

export type Mt19937State = { words: Int32Array; index: number; blocks: number };

/** The 32-bit Mersenne Twister. Its output is part of the file format. */
export class Mt19937 {
  private readonly words = new Int32Array(N);
  private index = N;
  private blocks = 0;

  constructor(seed: number) {
    const { words } = this;
    words[0] = seed || ZERO_SEED;
    for (let i = 1; i < N; i++) {
      words[i] = Math.imul(1812433253, words[i - 1] ^ (words[i - 1] >>> 30)) + i;
    }
  }

  /** With the seed, this fixes the whole state, so it is all that a hash needs. */
  get drawn(): number {
    return this.blocks * N + this.index - N;
  }

  /** 32 bits, as a signed integer. */
  next32(): number {
    if (this.index >= N) this.regenerate();
    let y = this.words[this.index++];
    y ^= y >>> 11;
    y ^= (y << 7) & 0x9d2c5680;
    y ^= (y << 15) & 0xefc60000;
    return y ^ (y >>> 18);
  }

  /** The low 31 bits of one draw. */
  next(): number {
    return this.next32() & LOWER_MASK;
  }

  /** From 0 up to but not including 1, with 53 bits from two draws. */
  float(): number {
    return ((this.next32() >>> 5) * 67108864 + (this.next32() >>> 6)) / 9007199254740992;
  }

  save(): Mt19937State {
    return { words: this.words.slice(), index: this.index, blocks: this.blocks };
  }

  restore({ words, index, blocks }: Mt19937State): void {
    this.words.set(words);
    this.index = index;
    this.blocks = blocks;
  }

  private regenerate(): void {
    const { words } = this;
    // Three stretches, so that no index has to wrap inside a loop.
    for (let i = 0; i < N - M; i++) words[i] = twist(words[i], words[i + 1], words[i + M]);
    for (let i = N - M; i < N - 1; i++) words[i] = twist(words[i], words[i + 1], words[i + M - N]);
    words[N - 1] = twist(words[N - 1], words[0], words[M - 1]);
    this.index = 0;
    this.blocks++;
  }
}

const twist = (word: number, next: number, far: number): number =>
  far ^ (((word & UPPER_MASK) | (next & LOWER_MASK)) >>> 1) ^ (-(next & 1) & MATRIX_A);
