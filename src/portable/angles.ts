// The library takes angles up to about a million. Larger ones are first reduced here, exactly.
import { libm } from './libm.generated.ts';

const LIBRARY_LIMIT = 1_600_000;
/** Bits after the point in π/2: a double's 1,024 before it, and plenty for what then cancels. */
const PRECISION = 1216n;
/** An angle this large has fewer bits after the point than these. */
const FRACTION_BITS = 40n;
const FRACTION_UNIT = 0x10000000000;
/** The bits of the remainder that are kept, and the value of the last of them. */
const KEPT_BITS = 160n;
const KEPT_UNIT = 1 / Number(1n << KEPT_BITS);

let quarterTurn: bigint | undefined;

export function sin(angle: number): number {
  return isHuge(angle) ? reducedSine(angle, 0) : libm.sin(angle);
}

export function cos(angle: number): number {
  return isHuge(angle) ? reducedSine(angle, 1) : libm.cos(angle);
}

/** Within two units of the last place, and far smaller than the library's own. */
export function tan(angle: number): number {
  return sin(angle) / cos(angle);
}

function isHuge(angle: number): boolean {
  return Math.abs(angle) > LIBRARY_LIMIT && Number.isFinite(angle);
}

function reducedSine(angle: number, addedQuarters: number): number {
  const [quarters, rest] = reduce(angle);
  const quadrant = quarters + addedQuarters;
  const sine = quadrant & 1 ? libm.cos(rest) : libm.sin(rest);
  return quadrant & 2 ? -sine : sine;
}

/** The nearest number of quarter turns, modulo 4, and what is left over. */
function reduce(angle: number): [quarters: number, rest: number] {
  // Machin's formula.
  quarterTurn ??= 8n * arcCotangent(5n) - 2n * arcCotangent(239n);
  const exact = Number.isInteger(angle)
    ? BigInt(angle) << PRECISION
    : BigInt(angle * FRACTION_UNIT) << (PRECISION - FRACTION_BITS);
  const quarters = ((2n * exact) / quarterTurn + (angle < 0 ? -1n : 1n)) / 2n;
  const rest = (exact - quarters * quarterTurn) >> (PRECISION - KEPT_BITS);
  return [Number(quarters & 3n), Number(rest) * KEPT_UNIT];
}

function arcCotangent(x: bigint): bigint {
  let sum = 0n;
  for (let power = (1n << PRECISION) / x, n = 1n; power !== 0n; power /= -x * x, n += 2n) {
    sum += power / n;
  }
  return sum;
}
