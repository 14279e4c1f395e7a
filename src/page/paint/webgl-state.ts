// As much of a WebGL context's state as tells what a call paints on, and from what. It is followed
// call by call, since to ask the driver would make the page wait for it.

import { typeName } from '../../format/text.ts';
import { nativeOf } from '../runtime/natives.ts';
import type { Anything, Method } from '../runtime/patch.ts';
import { perThread } from '../runtime/thread.ts';
import { type Size, spans } from './intercept.ts';
import { RealWeakRef, Surface, surfaceOf, type TickRange, union } from './surface.ts';

/** The constants of WebGL 2, some of which WebGL 1 has only through extensions. */
export const GL = {
  DEPTH_BUFFER_BIT: 0x100,
  STENCIL_BUFFER_BIT: 0x400,
  COLOR_BUFFER_BIT: 0x4000,
  BACK: 0x405,
  DEPTH_TEST: 0xb71,
  STENCIL_TEST: 0xb90,
  SCISSOR_TEST: 0xc11,
  COLOR: 0x1800,
  DEPTH: 0x1801,
  STENCIL: 0x1802,
  DEPTH_STENCIL_ATTACHMENT: 0x821a,
  TEXTURE0: 0x84c0,
  TEXTURE_CUBE_MAP: 0x8513,
  TEXTURE_CUBE_MAP_POSITIVE_X: 0x8515,
  TEXTURE_CUBE_MAP_NEGATIVE_Z: 0x851a,
  RASTERIZER_DISCARD: 0x8c89,
  READ_FRAMEBUFFER: 0x8ca8,
  DRAW_FRAMEBUFFER: 0x8ca9,
  COLOR_ATTACHMENT0: 0x8ce0,
  DEPTH_ATTACHMENT: 0x8d00,
  STENCIL_ATTACHMENT: 0x8d20,
} as const;
export const ALL_BUFFERS = GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT;

/** The settings that bear on a clear, by their calls, as a new context has them. */
export const CLEAR_DEFAULTS: Record<string, unknown[]> = {
  clearColor: [0, 0, 0, 0],
  clearDepth: [1],
  clearStencil: [0],
  colorMask: [true, true, true, true],
  depthMask: [true],
  stencilMask: [0xffffffff],
};

/** A texture or a renderbuffer. It has a surface for each of its images that has been painted on. */
export class Storage {
  /** Of its first level. */
  size: Size | undefined;
  readonly images = new Map<string, Surface>();

  get lacks(): TickRange | undefined {
    let lacks: TickRange | undefined;
    for (const image of this.images.values()) lacks = union(lacks, image.lacks);
    return lacks;
  }

  image(name: string): Surface {
    const image = this.images.get(name) ?? new Surface();
    this.images.set(name, image);
    return image;
  }
}

/** `area.size` is at least as large as the surface. */
export type Attachment = { surface: Surface; area: { size: Size | undefined } };

export class Framebuffer {
  /** By attachment point. */
  readonly attachments = new Map<number, Attachment>();
  drawBuffers: number[] = [GL.COLOR_ATTACHMENT0];
  /** Set once an extension has attached something, or masked a colour, in a way of its own. */
  isUnknown = false;

  /** What a call paints on, given the kinds of buffer in `mask`. */
  attached(mask: number, colors = this.drawBuffers): Attachment[] {
    const points = mask & GL.COLOR_BUFFER_BIT ? [...colors] : [];
    if (mask & GL.DEPTH_BUFFER_BIT) points.push(GL.DEPTH_ATTACHMENT);
    if (mask & GL.STENCIL_BUFFER_BIT) points.push(GL.STENCIL_ATTACHMENT);
    return points.map((point) => this.attachments.get(point)).filter((each) => each !== undefined);
  }

  /** What a call that reads it may come to lack. */
  lacks(mask: number): TickRange | undefined {
    const colors = [...this.attachments.keys()].filter((point) => point < GL.DEPTH_ATTACHMENT);
    return this.attached(mask, colors).reduce<TickRange | undefined>(
      (lacks, { surface }) => union(lacks, surface.lacks),
      undefined,
    );
  }
}

export class WebglState {
  readonly gl: Anything;
  /** Whether the game asked for the drawing buffer to be kept from frame to frame. */
  readonly preserves: boolean;
  readonly drawingBuffer = new Framebuffer();
  drawTarget = this.drawingBuffer;
  readTarget = this.drawingBuffer;
  readonly enabled = new Set<number>();
  /** The arguments of the last call of each of `CLEAR_DEFAULTS`. */
  readonly settings = { ...CLEAR_DEFAULTS };
  /** The last mask for the stencil of back faces. */
  backStencilMask = CLEAR_DEFAULTS.stencilMask[0];
  scissorBox: number[] = [];
  activeUnit = 0;
  /** For each texture unit, what is bound to each target. */
  readonly units: Map<number, Storage | undefined>[] = [];
  renderbuffer: Storage | undefined;
  program: object | null = null;
  /** Whether draws also write to buffers, by transform feedback. */
  feedsBack = false;
  /** The last tick in which the drawing buffer was cleared as a browser would. */
  clearedAt = -1;
  /** Until then no draw needs to look at what it samples. */
  hasPaintedTextures = false;

  constructor(gl: Anything, preserves: boolean) {
    this.gl = gl;
    this.preserves = preserves;
    const area = {
      get size(): Size {
        return { width: gl.drawingBufferWidth, height: gl.drawingBufferHeight };
      },
    };
    this.drawingBuffer.attachments
      .set(GL.COLOR_ATTACHMENT0, { surface: surfaceOf(gl.canvas), area })
      .set(GL.DEPTH_ATTACHMENT, { surface: new Surface(), area })
      .set(GL.STENCIL_ATTACHMENT, { surface: new Surface(), area });
  }

  /** The browser's own method, which nothing here hears of. */
  call(key: string, ...args: unknown[]): Anything {
    return NATIVES[typeName(this.gl)][key].apply(this.gl, args);
  }

  texture(target: number): Storage | undefined {
    const isFace =
      target >= GL.TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL.TEXTURE_CUBE_MAP_NEGATIVE_Z;
    return this.units[this.activeUnit]?.get(isFace ? GL.TEXTURE_CUBE_MAP : target);
  }

  framebuffer(target: number): Framebuffer {
    return target === GL.READ_FRAMEBUFFER ? this.readTarget : this.drawTarget;
  }

  /** The kinds of buffer of which a clear sets every bit. */
  get unmasked(): number {
    const { colorMask, depthMask, stencilMask } = this.settings;
    return (
      (colorMask.every(Boolean) ? GL.COLOR_BUFFER_BIT : 0) |
      (depthMask[0] ? GL.DEPTH_BUFFER_BIT : 0) |
      ((Number(stencilMask[0]) & 0xff) === 0xff ? GL.STENCIL_BUFFER_BIT : 0)
    );
  }

  /** Whether a call can reach every pixel of it. */
  reachesAll({ area }: Attachment): boolean {
    if (this.enabled.has(GL.RASTERIZER_DISCARD) || this.drawTarget.isUnknown) return false;
    return !this.enabled.has(GL.SCISSOR_TEST) || spans(this.scissorBox, area.size);
  }
}

const CALLED = [
  ...Object.keys(CLEAR_DEFAULTS),
  'clear',
  'enable',
  'disable',
  'stencilMaskSeparate',
  'isContextLost',
  'getProgramParameter',
  'getActiveUniform',
];
const NATIVES: Record<string, Record<string, Method>> = Object.fromEntries(
  ['WebGLRenderingContext', 'WebGL2RenderingContext'].map((name) => [
    name,
    Object.fromEntries(CALLED.map((key) => [key, nativeOf(name, key)])),
  ]),
);

/** By context, and by each of its extensions. */
export const states = new WeakMap<object, WebglState>();
const made = perThread('webgl contexts', () => new Set<WeakRef<WebglState>>());

export function addContext(gl: object, preserves: boolean): void {
  const state = new WebglState(gl, preserves);
  states.set(gl, state);
  made.add(new RealWeakRef(state));
}

/** Browsers allow a tab only so many. */
export function countContexts(): number {
  for (const each of made) if (each.deref()?.call('isContextLost') ?? true) made.delete(each);
  return made.size;
}
