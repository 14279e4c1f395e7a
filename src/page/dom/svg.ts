// An SVG game finds the pointer through the matrix from its units to the screen, which is layout.
import { channelFor } from '../runtime/channel.ts';
import { type Anything, gameIsAsking, patchMethods, words } from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';

const MATRIX = words('a b c d e f');
const POINT = words('x y');

/** The matrices that came from layout. What is worked out from them differs between browsers too. */
const measured = new WeakSet<object>();

export function installSvg(): void {
  patchMethods({ SVGGraphicsElement: 'getScreenCTM getCTM' }, (_element, _args, native, key) =>
    journaled(key, native(), MATRIX),
  );
  patchMethods({ 'SVGMatrix DOMMatrixReadOnly': 'inverse' }, (matrix, _args, native, key) =>
    measured.has(matrix) ? journaled(key, native(), MATRIX) : native(),
  );
  patchMethods(
    { 'SVGPoint DOMPointReadOnly': 'matrixTransform' },
    (_point, args, native, key) => journaled(key, native(...args), POINT),
    ([matrix]) => measured.has(matrix) && gameIsAsking(),
  );
}

/** The game gets the browser's own object, since it may pass that on, with the recorded numbers. */
function journaled(name: string, real: Anything, keys: string[]): unknown {
  if (!real) return real;
  const numbers = channelFor('layout', name).read(() => keys.map((key) => real[key]));
  if (numbers && !runtime.session.live)
    for (const [i, key] of keys.entries()) real[key] = numbers[i];
  measured.add(real);
  return real;
}
