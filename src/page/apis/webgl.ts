// WebGL: what is drawn goes into a check, and what the game asks of the driver is journaled.

import { CONTEXTS_GL, DRAWS_GL } from '../paint/calls.ts';
import { journalAnswer, journalCalls, journalQuestions } from '../runtime/journaled.ts';
import { type Anything, holderNamed, patchMethods } from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';
import { checkCalls } from './canvas.ts';
import { isOwnObject, journalWebglQueries } from './webgl-queries.ts';

// Calls that take an attribute's location are left out, since each driver numbers those its own way.
const STATE = `clearColor viewport scissor enable disable blendFunc blendFuncSeparate blendColor useProgram
  bindTexture bindFramebuffer activeTexture depthFunc depthMask cullFace lineWidth
  blendEquation blendEquationSeparate colorMask frontFace stencilFunc stencilOp stencilMask`;

const RGBA = 0x1908;

export function installWebgl(): void {
  const uniforms = Object.getOwnPropertyNames(
    holderNamed('WebGL2RenderingContext') ?? holderNamed('WebGLRenderingContext') ?? {},
  ).filter((key) => /^uniform(Matrix)?\d/.test(key));
  // First, so that a call is checked whether or not this driver has its uniform.
  if (runtime.rules.journalsWholeDevice) journalWebglQueries(CONTEXTS_GL, uniforms.join(' '));
  checkCalls({ [CONTEXTS_GL]: `clear ${DRAWS_GL}` }, true);
  checkCalls({ [CONTEXTS_GL]: STATE }, false);
  // A driver may optimise a uniform away, so that its location is null in one browser only.
  checkCalls({ [CONTEXTS_GL]: uniforms.join(' ') }, false, uniformValues);
  checkCalls({ [CONTEXTS_GL]: 'bufferData' }, false, ([target, data, , offset, length]) => [
    target,
    part(data, offset, length),
  ]);
  checkCalls({ [CONTEXTS_GL]: 'bufferSubData' }, false, ([target, at, data, offset, length]) => [
    target,
    at,
    part(data, offset, length),
  ]);
  checkCalls({ [CONTEXTS_GL]: 'texImage2D' }, false, (args) => texels(args, args[3] * args[4]));
  checkCalls({ [CONTEXTS_GL]: 'texSubImage2D' }, false, (args) => texels(args, args[4] * args[5]));
  journalQuestions('device', {
    [CONTEXTS_GL]:
      'getSupportedExtensions getContextAttributes getShaderPrecisionFormat getInternalformatParameter',
  });
  journalCalls('device', {
    [CONTEXTS_GL]: `getError isContextLost checkFramebufferStatus getShaderParameter getProgramParameter
      getShaderInfoLog getProgramInfoLog getActiveUniform getActiveAttrib clientWaitSync getSyncParameter getQueryParameter`,
  });
  patchMethods({ [CONTEXTS_GL]: 'getParameter' }, getParameter);
  patchMethods({ [CONTEXTS_GL]: 'getExtension' }, getExtension);
  patchMethods({ 'HTMLCanvasElement OffscreenCanvas': 'getContext' }, getContext);
}

/** WebGL 2 takes a part of an array, and Emscripten's array is its whole heap. */
function part(data: Anything, offset = 0, length = 0): unknown {
  return data?.subarray && (offset || length)
    ? data.subarray(offset, length ? offset + length : undefined)
    : data;
}

/** A game that draws in software shows all of it this way. An image or a canvas is not looked into. */
function texels(args: Anything[], count: number): unknown[] {
  const [format, , data, offset] = args.slice(6);
  const source = args.at(-1);
  if (!ArrayBuffer.isView(data)) return source instanceof ImageData ? [source.data] : [];
  const isQuad = format === RGBA && data instanceof Uint8Array;
  return [offset === undefined ? data : part(data, offset, (isQuad ? 4 : 1) * count || 1)];
}

function uniformValues(args: Anything[]): unknown[] {
  const at = args.findIndex(ArrayBuffer.isView);
  return at < 0 ? args.slice(1) : [part(args[at], args[at + 1], args[at + 2])];
}

function getContext(_canvas: object, args: Anything[], native: Anything): unknown {
  if (!/webgl/.test(args[0])) return native(...args);
  const real = native(...args);
  const had = journalAnswer('device', `getContext(${args[0]})`, () => real !== null);
  if (had && !real) runtime.session.lack(`a ${args[0]} context, which this browser does not give`);
  return had ? real : null;
}

function getParameter(_context: object, [name]: Anything[], native: Anything): unknown {
  const real = native(name);
  return isOwnObject(real) ? real : journalAnswer('device', `getParameter(${name})`, () => real);
}

const UNMASKED = { UNMASKED_VENDOR_WEBGL: 0x9245, UNMASKED_RENDERER_WEBGL: 0x9246 };

function getExtension(_context: object, [name]: Anything[], native: Anything): unknown {
  const real = native(name);
  if (!journalAnswer('device', `getExtension(${name})`, () => real !== null)) return null;
  // The game must go the way it went, though what it draws with this extension is then missing.
  return (
    real ??
    new Proxy(UNMASKED, {
      get: (known, key) => Reflect.get(known, key) ?? (/^[a-z]/.test(String(key)) ? () => {} : 0),
    })
  );
}
