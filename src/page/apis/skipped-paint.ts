import { typeName } from '../../format/text.ts';
import { nativeOf } from '../runtime/natives.ts';
import type { Anything } from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';
import { perThread } from '../runtime/thread.ts';

// A seek leaves out what is painted on a canvas on screen, since most games paint all of it anew in
// each frame. This notices a canvas for which that does not hold.

const COLOR_BUFFER_BIT = 0x4000;
const FRAMEBUFFER_BINDING = 0x8ca6;
const [getParameter1, getParameter2] = ['', '2'].map((version) =>
  nativeOf(`WebGL${version}RenderingContext`, 'getParameter'),
);

/** The canvases that lack something which was painted on them. */
const stale = perThread('stale', () => new Set<object>());

export function isPictureWhole(): boolean {
  return stale.size === 0;
}

/** Whether this paint call is to be left out. */
export function skipsPaint(context: Anything, key: string, args: Anything[]): boolean {
  if (!runtime.seeking && stale.size === 0) return false;
  const { canvas } = context;
  const is2d = 'fillRect' in context;
  if (!is2d && drawsToTexture(context)) return false;
  const skips = runtime.seeking && canvas.isConnected === true;
  if (skips || stale.has(args[0])) stale.add(canvas);
  else if (
    stale.has(canvas) &&
    (is2d ? covers(context, key, args) : key === 'clear' && args[0] & COLOR_BUFFER_BIT)
  ) {
    stale.delete(canvas);
  }
  return skips;
}

function drawsToTexture(gl: object): boolean {
  const getParameter = typeName(gl) === 'WebGLRenderingContext' ? getParameter1 : getParameter2;
  return getParameter.call(gl, FRAMEBUFFER_BINDING) !== null;
}

function covers(pen: Anything, key: string, [x, y, width, height]: number[]): boolean {
  const isOpaque = (): boolean =>
    /^#/.test(String(pen.fillStyle)) &&
    pen.globalAlpha === 1 &&
    pen.globalCompositeOperation === 'source-over';
  if (key !== 'clearRect' && !(key === 'fillRect' && isOpaque())) return false;
  const { a, b, c, d, e, f } = pen.getTransform();
  const { canvas } = pen;
  const spans = (from: number, length: number, side: number): boolean =>
    from <= 0 && from + length >= side;
  return (
    b === 0 &&
    c === 0 &&
    spans(a * x + e, a * width, canvas.width) &&
    spans(d * y + f, d * height, canvas.height)
  );
}
