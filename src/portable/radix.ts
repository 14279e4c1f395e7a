// Numbers in other bases than ten, which the language lets engines approximate.
import { defined } from '../format/assert.ts';

/** From here up, a double has no fraction. */
const WHOLE = 0x10000000000000;
const SUBNORMAL_BITS = 1074;

/** The fewest digits that tell a finite `value` from the doubles on either side. */
export function toRadix(value: number, radix: number): string {
  if (value < 0) return `-${toRadix(-value, radix)}`;
  if (Number.isInteger(value)) return BigInt(value).toString(radix);
  let scaled = value;
  let bits = 0;
  for (; scaled < WHOLE && bits < SUBNORMAL_BITS; bits++) scaled *= 2;

  // The unit is a quarter of the last bit. Below a power of two, doubles lie twice as close.
  const one = 4n << BigInt(bits);
  let margin = scaled === WHOLE ? 1n : 2n;
  let exact = 4n * BigInt(scaled);
  let places = 0;
  let nearest: bigint;
  let error: bigint;
  do {
    exact *= BigInt(radix);
    margin *= BigInt(radix);
    places++;
    nearest = (exact + one / 2n) / one;
    error = nearest * one - exact;
  } while (error >= margin || -error >= margin);
  const digits = nearest.toString(radix).padStart(places + 1, '0');
  return `${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

/** `parseInt`, rounded once. `text` begins with a number, and `radix` is 0 or a valid base. */
export function fromRadix(text: string, radix: number): number {
  const [, sign, unsigned] = defined(/^\s*([+-]?)(.*)/.exec(text), 'this pattern fits any text');
  const isPrefixed = (radix === 0 || radix === 16) && /^0x/i.test(unsigned);
  const base = isPrefixed ? 16 : radix || 10;
  let value = 0n;
  for (const character of unsigned.slice(isPrefixed ? 2 : 0)) {
    const digit = Number.parseInt(character, base);
    if (Number.isNaN(digit) || value > Number.MAX_VALUE) break;
    value = value * BigInt(base) + BigInt(digit);
  }
  return Number(sign === '-' ? -value : value);
}
