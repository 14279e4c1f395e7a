import { wholeNumber } from '../format/dmo/fields.ts';
import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';
import { Mt19937 } from './mt19937.ts';

const WORDS = 624;
const STATE_BYTES = 4 * (WORDS + 1);
const MAX_RAW = 0x7fffffff;

/** The generator of the games that write `.dmo` files. Every method that draws takes one draw. */
export class MTRand {
  private readonly generator: Mt19937;

  /** Seed 0 stands for 4357. */
  constructor(seed = 0) {
    this.generator = new Mt19937(wholeNumber(seed, 0, 0xffffffff, 'The seed'));
  }

  /** From 0 to 2^31 - 1. */
  next(): number {
    return this.generator.next();
  }

  /** From 0 up to but not including `range`. */
  int(range: number): number {
    wholeNumber(range, 1, 0xffffffff, 'The range');
    return this.next() % range;
  }

  /** Both bounds are included. */
  intBetween(min: number, max: number): number {
    wholeNumber(min, -MAX_RAW - 1, MAX_RAW, 'min');
    return min + this.int(wholeNumber(max, min, MAX_RAW, 'max') - min + 1);
  }

  /** A float32 from 0 to `range`, which rounding can reach. */
  float(range = 1): number {
    return Math.fround((this.next() / MAX_RAW) * Math.fround(range));
  }

  /** A float32 from `min` to `max`, both included. */
  floatBetween(min: number, max: number): number {
    return Math.fround(this.float(Math.fround(max) - Math.fround(min)) + Math.fround(min));
  }

  /** 2,500 bytes: the words and then the index, each in 32 bits, little-endian. */
  save(): Uint8Array<ArrayBuffer> {
    const { words, index } = this.generator.save();
    const view = new DataView(new ArrayBuffer(STATE_BYTES));
    for (const [i, word] of [...words, index].entries()) view.setInt32(4 * i, word, true);
    return new Uint8Array(view.buffer);
  }

  /** Refuses what `save` cannot have given, where the games would quietly start from seed 4357. */
  restore(state: Uint8Array): void {
    if (!ArrayBuffer.isView(state) || state.byteLength !== STATE_BYTES) {
      const rule = `MTRand's state is a Uint8Array of ${STATE_BYTES} bytes`;
      throw new RetickError('usage', `${rule}, not ${show(state, 60)}.`, { argument: 'state' });
    }
    const view = new DataView(state.buffer, state.byteOffset, STATE_BYTES);
    const index = wholeNumber(view.getUint32(4 * WORDS, true), 1, WORDS, "The state's index");
    const words = Int32Array.from({ length: WORDS }, (_, i) => view.getInt32(4 * i, true));
    this.generator.restore({ words, index, blocks: 0 });
  }
}
