// The contexts that a page paints with, and their calls that change pixels.

export const CONTEXTS_2D = 'CanvasRenderingContext2D OffscreenCanvasRenderingContext2D';
export const PAINTS_2D = 'fill stroke fillRect strokeRect clearRect fillText strokeText drawImage';

export const CONTEXTS_GL = 'WebGLRenderingContext WebGL2RenderingContext';
export const DRAWS_GL =
  'drawArrays drawElements drawArraysInstanced drawElementsInstanced drawRangeElements';
