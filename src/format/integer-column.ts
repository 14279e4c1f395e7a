import { ByteReader, ByteWriter } from './bytes.ts';
import { damaged } from './errors.ts';
import { isSmallInteger } from './values.ts';

// A column stores how far each number is from a guess: 0, the last number, or the last number
// plus the last step. The third suits a moving pointer.
const ORDERS = [0, 1, 2];

function guess(order: number, last: number, beforeLast: number): number {
  return order === 0 ? 0 : order === 1 ? last : 2 * last - beforeLast;
}

export function encodeIntegers(numbers: readonly number[]): Uint8Array {
  const miss = (order: number, i: number): number =>
    numbers[i] - guess(order, i > 0 ? numbers[i - 1] : 0, i > 1 ? numbers[i - 2] : 0);
  const costs = ORDERS.map((order) => {
    let bits = 0;
    for (let i = 0; i < numbers.length; i++) {
      bits += 32 - Math.clz32(Math.min(Math.abs(miss(order, i)), 0xffffffff));
    }
    return bits;
  });
  const order = costs.indexOf(Math.min(...costs));
  const out = new ByteWriter().u8(order);
  for (let i = 0; i < numbers.length; i++) out.signed(miss(order, i));
  return out.view();
}

export class IntegerReader {
  readonly #input: ByteReader;
  readonly #order: number;
  #last = 0;
  #beforeLast = 0;

  constructor(bytes: Uint8Array) {
    this.#input = new ByteReader(bytes);
    this.#order = this.#input.u8();
    if (!ORDERS.includes(this.#order)) throw damaged('a column has an unknown coding');
  }

  next(): number {
    const value = guess(this.#order, this.#last, this.#beforeLast) + this.#input.signed();
    if (!isSmallInteger(value)) throw damaged('a number in a column is out of range');
    this.#beforeLast = this.#last;
    this.#last = value;
    return value;
  }
}
