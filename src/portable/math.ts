// Every function here takes numbers only. Its results are part of the file format.
import * as libm from './libm.generated.ts';

type Unary = (x: number) => number;

export const UNARY = {
  sin: libm.sin,
  cos: libm.cos,
  tan: libm.tan,
  asin: libm.asin,
  acos: libm.acos,
  atan: libm.atan,
  sinh: libm.sinh,
  cosh: libm.cosh,
  tanh: libm.tanh,
  asinh: libm.asinh,
  acosh: libm.acosh,
  atanh: libm.atanh,
  // The library's result is one bit off, and programs compare the two.
  exp: (x: number) => (x === 1 ? Math.E : libm.exp(x)),
  expm1: libm.expm1,
  log: libm.log,
  log1p: libm.log1p,
  log2: libm.log2,
  log10: libm.log10,
  cbrt: libm.cbrt,
} satisfies Record<string, Unary>;

export const atan2: (y: number, x: number) => number = libm.atan2;

/** The largest power of ten that a double holds exactly. */
const EXACT_POWERS = 1e22;

export function pow(base: number, exponent: number): number {
  if (exponent === 2) return base * base;
  if (exponent < 0 && Number.isInteger(exponent) && Number.isInteger(base)) {
    // One division rounds correctly, so that 10 to the -5 is 0.00001.
    const inverse = libm.pow(base, -exponent);
    if (Math.abs(inverse) <= EXACT_POWERS) return 1 / inverse;
  }
  return libm.pow(base, exponent);
}

// Between these, no square overflows and none that counts underflows.
const SMALL_SQUARES = 1e-280;
const LARGE_SQUARES = 1e300;

export function hypot(sides: readonly number[]): number {
  let squares = 0;
  for (const side of sides) squares += side * side;
  if (squares > SMALL_SQUARES && squares < LARGE_SQUARES) return Math.sqrt(squares);
  return sides.reduce((length, side) => libm.hypot(length, side), 0);
}
