// Follows what is painted on 2D canvases, and where the pixels of any canvas go.

import { nativeOf } from '../runtime/natives.ts';
import {
  type Anything,
  eachMember,
  patchConstructor,
  patchSetter,
  type Table,
} from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';
import { CONTEXTS_2D, PAINTS_2D } from './calls.ts';
import { interceptAll, spans } from './intercept.ts';
import { lackOf, noteEscape, painter, paints, type Surface, surfaceOf } from './surface.ts';

/** A frame begins by covering the canvas, if it does at all, and to ask each call would be slow. */
const OPENING_CALLS = 4;

type Pen = {
  surfaces: [Surface];
  isClipped: boolean;
  /** `isClipped` at each `save`. */
  saved: boolean[];
  tick: number;
  callsInTick: number;
};

const pens = new WeakMap<object, Pen>();

export function followCanvasPaint(): void {
  const named = (keys: string): Table => ({ [CONTEXTS_2D]: keys });
  interceptAll(named(`${PAINTS_2D} putImageData`), onPaint);
  interceptAll(named('clip'), ({ canvas }) => {
    penOf(canvas).isClipped = true;
  });
  interceptAll(named('save'), ({ canvas }) => {
    const pen = penOf(canvas);
    pen.saved.push(pen.isClipped);
  });
  interceptAll(named('restore'), ({ canvas }) => {
    const pen = penOf(canvas);
    pen.isClipped = pen.saved.pop() ?? pen.isClipped;
  });
  interceptAll(named('reset'), ({ canvas }) => reset(canvas));
  eachMember({ 'HTMLCanvasElement OffscreenCanvas': 'width height' }, (holder, key) => {
    patchSetter(holder, key, (canvas, length, native) => {
      native(length);
      if (pens.has(canvas)) reset(canvas);
    });
  });
  followCopies();
}

/** What the game reads back is in the recording, unless this is a rerun. */
function followCopies(): void {
  const ofArgument = (_self: unknown, [source]: unknown[]): void => noteEscape(lackOf(source));
  const ofSelf = (self: Anything): void => noteEscape(lackOf(self.canvas ?? self));
  interceptAll({ [CONTEXTS_2D]: 'createPattern', window: 'createImageBitmap' }, ofArgument);
  interceptAll(
    { HTMLCanvasElement: 'toBlob', OffscreenCanvas: 'convertToBlob transferToImageBitmap' },
    ofSelf,
  );
  patchConstructor('VideoFrame', (args, native) => {
    ofArgument(undefined, args);
    return native(...args);
  });
  if (runtime.session.rerun) {
    interceptAll({ [CONTEXTS_2D]: 'getImageData', HTMLCanvasElement: 'toDataURL' }, ofSelf);
  }
}

function penOf(canvas: object): Pen {
  let pen = pens.get(canvas);
  if (!pen) {
    pen = { surfaces: [surfaceOf(canvas)], isClipped: false, saved: [], tick: -1, callsInTick: 0 };
    pens.set(canvas, pen);
  }
  return pen;
}

function reset(canvas: object): void {
  pens.delete(canvas);
  penOf(canvas).surfaces[0].cover();
}

const drawImage = nativeOf('CanvasRenderingContext2D', 'drawImage');

function onPaint(context: Anything, args: Anything[], key: string): boolean {
  const { canvas } = context;
  const pen = penOf(canvas);
  if (pen.tick !== painter.tick) Object.assign(pen, { tick: painter.tick, callsInTick: 0 });
  if (pen.callsInTick++ < OPENING_CALLS && covers(context, pen, key, args)) pen.surfaces[0].cover();
  const inherited = key === 'drawImage' ? lackOf(args[0]) : undefined;
  // One that is out of the page is often a label that changes for a while, and is then kept.
  if (paints(pen.surfaces, inherited, canvas.isConnected === true)) return true;
  // An image that cannot be drawn must still throw.
  if (key === 'drawImage') drawImage.call(context, args[0], 0, 0, 0, 0);
  return false;
}

function covers(context: Anything, pen: Pen, key: string, args: Anything[]): boolean {
  const { canvas } = context;
  if (key === 'putImageData') {
    const [image, x, y] = args;
    return args.length === 3 && spans([x, y, image?.width, image?.height], canvas);
  }
  if (pen.isClipped || !(key === 'clearRect' || (key === 'fillRect' && isOpaque(context)))) {
    return false;
  }
  const [x, y, width, height] = args;
  const { a, b, c, d, e, f } = context.getTransform();
  return b === 0 && c === 0 && spans([a * x + e, d * y + f, a * width, d * height], canvas);
}

/** A context gives a colour back in hexadecimal only if it has no transparency. */
function isOpaque({ fillStyle, globalAlpha, globalCompositeOperation, filter }: Anything): boolean {
  return (
    String(fillStyle).startsWith('#') &&
    globalAlpha === 1 &&
    globalCompositeOperation === 'source-over' &&
    (filter ?? 'none') === 'none'
  );
}
