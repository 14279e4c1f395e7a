// Hears a page's WebGL calls, to keep each context's `WebglState` and to account for its paint.

import { replace } from '../../sources/globals/replace.ts';
import { type Anything, eachMember } from '../runtime/patch.ts';
import { CONTEXTS_GL, DRAWS_GL } from './calls.ts';
import { intercept, interceptAll } from './intercept.ts';
import {
  imageName,
  onBlit,
  onClear,
  onClearBuffer,
  onDraw,
  onMipmaps,
  onReadPixels,
  onUpload,
} from './webgl-paint.ts';
import { followSamplers } from './webgl-samplers.ts';
import {
  addContext,
  CLEAR_DEFAULTS,
  Framebuffer,
  GL,
  Storage,
  states,
  type WebglState,
} from './webgl-state.ts';

type Follower = (state: WebglState, args: Anything[], key: string) => unknown;

const storages = new WeakMap<object, Storage>();
const framebuffers = new WeakMap<object, Framebuffer>();
const extensionTypes = new WeakSet<object>();

const PAINTING: Record<string, Follower> = {
  [DRAWS_GL]: onDraw,
  clear: (state, [mask]) => onClear(state, mask),
  'clearBufferfv clearBufferiv clearBufferuiv clearBufferfi': onClearBuffer,
  blitFramebuffer: onBlit,
  [`texImage2D texSubImage2D texImage3D texSubImage3D copyTexImage2D copyTexSubImage2D
    copyTexSubImage3D`]: onUpload,
  generateMipmap: onMipmaps,
  readPixels: onReadPixels,
};

const SETTING: Record<string, Follower> = {
  [Object.keys(CLEAR_DEFAULTS).join(' ')](state, args, key) {
    state.settings[key] = args;
    if (key === 'stencilMask') state.backStencilMask = args[0];
  },
  stencilMaskSeparate(state, [face, mask]) {
    if (face !== GL.BACK) state.settings.stencilMask = [mask];
    if (face !== state.gl.FRONT) state.backStencilMask = mask;
  },
  enable: (state, [cap]) => void state.enabled.add(cap),
  disable: (state, [cap]) => void state.enabled.delete(cap),
  scissor(state, box) {
    state.scissorBox = box;
  },
  useProgram(state, [program]) {
    state.program = program;
  },
  'beginTransformFeedback endTransformFeedback'(state, _args, key) {
    state.feedsBack = key.startsWith('begin');
  },
  activeTexture(state, [unit]) {
    state.activeUnit = unit - GL.TEXTURE0;
  },
  bindTexture(state, [target, texture]) {
    state.units[state.activeUnit] ??= new Map();
    state.units[state.activeUnit].set(target, storageOf(texture));
  },
  deleteTexture: (_state, [texture]) => storageOf(texture)?.images.clear(),
  texStorage2D: (state, [target, , , ...size]) => resize(state.texture(target), size),
  bindRenderbuffer(state, [, renderbuffer]) {
    state.renderbuffer = storageOf(renderbuffer);
  },
  'renderbufferStorage renderbufferStorageMultisample': (state, args) =>
    resize(state.renderbuffer, args.slice(-2)),
  bindFramebuffer(state, [target, framebuffer]) {
    const bound = framebuffer ? known(framebuffers, framebuffer, Framebuffer) : state.drawingBuffer;
    if (target !== GL.READ_FRAMEBUFFER) state.drawTarget = bound;
    if (target !== GL.DRAW_FRAMEBUFFER) state.readTarget = bound;
  },
  deleteFramebuffer(state, [framebuffer]) {
    const deleted = framebuffers.get(framebuffer);
    if (state.drawTarget === deleted) state.drawTarget = state.drawingBuffer;
    if (state.readTarget === deleted) state.readTarget = state.drawingBuffer;
  },
  framebufferTexture2D: (state, [target, point, face, texture, level]) =>
    attach(state, target, point, texture, face, level),
  framebufferTextureLayer: (state, [target, point, texture, level, layer]) =>
    attach(state, target, point, texture, `layer ${layer}`, level),
  framebufferRenderbuffer: (state, [target, point, , renderbuffer]) =>
    attach(state, target, point, renderbuffer, '', 0),
  drawBuffers: setDrawBuffers,
};

/** By how their names begin. */
const OF_EXTENSIONS: [RegExp, Follower][] = [
  [/^(draw|multiDraw)(Arrays|Elements)/, onDraw],
  [/^drawBuffers/, setDrawBuffers],
  [
    /^(framebufferTexture|colorMaski)/,
    (state) => {
      state.drawTarget.isUnknown = true;
    },
  ],
];

export function followWebglPaint(): void {
  for (const [keys, follower] of Object.entries({ ...SETTING, ...PAINTING })) {
    interceptAll({ [CONTEXTS_GL]: keys }, withState(follower));
  }
  followSamplers();
  eachMember({ 'HTMLCanvasElement OffscreenCanvas': 'getContext' }, followContexts);
  eachMember({ [CONTEXTS_GL]: 'getExtension' }, followExtensions);
}

function withState(follower: Follower): (self: object, args: Anything[], key: string) => unknown {
  return (self, args, key) => {
    const state = states.get(self);
    return state && follower(state, args, key);
  };
}

function followContexts(holder: object, key: string): void {
  replace(holder, key, (native) => {
    return function (...args) {
      const [type, options] = args;
      if (!/webgl/.test(type)) return native.apply(this, args);
      const preserving = Object.create(Object(options), { preserveDrawingBuffer: { value: true } });
      const gl = native.call(this, type, preserving);
      if (gl && !states.has(gl)) addContext(gl, Boolean(options?.preserveDrawingBuffer));
      return gl;
    };
  });
}

function followExtensions(holder: object, key: string): void {
  replace(holder, key, (native) => {
    return function (...args) {
      const extension = native.apply(this, args);
      const state = states.get(this);
      if (!extension || !state) return extension;
      states.set(extension, state);
      const type = Object.getPrototypeOf(extension);
      for (const name of extensionTypes.has(type) ? [] : Object.keys(type)) {
        const follower = OF_EXTENSIONS.find(([start]) => start.test(name))?.[1];
        if (follower) intercept(type, name, withState(follower));
      }
      extensionTypes.add(type);
      return extension;
    };
  });
}

function known<Value>(map: WeakMap<object, Value>, key: object, Type: new () => Value): Value {
  let value = map.get(key);
  if (!value) {
    value = new Type();
    map.set(key, value);
  }
  return value;
}

function storageOf(object: unknown): Storage | undefined {
  return typeof object === 'object' && object ? known(storages, object, Storage) : undefined;
}

function resize(storage: Storage | undefined, [width, height]: number[]): void {
  if (storage) storage.size = { width, height };
}

function setDrawBuffers({ drawTarget }: WebglState, [points]: Iterable<number>[]): void {
  drawTarget.drawBuffers = Array.from(points, (at) => (at === GL.BACK ? GL.COLOR_ATTACHMENT0 : at));
}

function attach(
  state: WebglState,
  target: number,
  point: number,
  object: unknown,
  part: unknown,
  level: number,
): void {
  const framebuffer = state.framebuffer(target);
  if (framebuffer === state.drawingBuffer) return;
  const area = storageOf(object);
  const isBoth = point === GL.DEPTH_STENCIL_ATTACHMENT;
  for (const each of isBoth ? [GL.DEPTH_ATTACHMENT, GL.STENCIL_ATTACHMENT] : [point]) {
    const surface = area?.image(imageName(part, level, each));
    if (area && surface) framebuffer.attachments.set(each, { surface, area });
    else framebuffer.attachments.delete(each);
  }
  state.hasPaintedTextures = true;
}
