// Every function here takes numbers only. Its results are part of the file format.
import { cos, sin, tan } from './angles.ts';
import { libm } from './libm.generated.ts';

const { atan2: libraryAtan2, pow: libraryPow, ...libraryUnary } = libm;

export const UNARY: Record<string, (x: number) => number> = {
  ...libraryUnary,
  sin,
  cos,
  tan,
  // The library's result is one bit off, and programs compare the two.
  exp: (x) => (x === 1 ? Math.E : libm.exp(x)),
};

export const atan2: (y: number, x: number) => number = libraryAtan2;

/** The largest power of ten that a double holds exactly. */
const EXACT_POWERS = 1e22;

export function pow(base: number, exponent: number): number {
  // The library takes an exponent that is nearly whole for a whole one.
  const isFraction = exponent % 1 !== 0 && Number.isFinite(exponent);
  if (!isFraction || base > 0) return version1Pow(base, exponent);
  return base === 0 || base === -Infinity ? libraryPow(Math.abs(base), exponent) : Number.NaN;
}

export function version1Pow(base: number, exponent: number): number {
  if (exponent === 2) return base * base;
  if (exponent < 0 && Number.isInteger(exponent) && Number.isInteger(base)) {
    // One division rounds correctly, so that 10 to the -5 is 0.00001.
    const inverse = libraryPow(base, -exponent);
    if (Math.abs(inverse) <= EXACT_POWERS) return 1 / inverse;
  }
  return libraryPow(base, exponent);
}

// Between these, no square overflows and none that counts underflows.
const SMALL_SQUARES = 1e-280;
const LARGE_SQUARES = 1e300;
/** A power of two, so that scaling by it is exact. */
const SCALE = Number(1n << 600n);

export function hypot(sides: readonly number[]): number {
  const squares = sumOfSquares(sides, 1);
  if (squares > SMALL_SQUARES && squares < LARGE_SQUARES) return Math.sqrt(squares);
  if (sides.some((side) => Math.abs(side) === Infinity)) return Infinity;
  const scale = squares > 1 ? 1 / SCALE : SCALE;
  return Math.sqrt(sumOfSquares(sides, scale)) / scale;
}

function sumOfSquares(sides: readonly number[], scale: number): number {
  let sum = 0;
  for (const side of sides) sum += side * scale * (side * scale);
  return sum;
}
