// The WebGL calls that paint: what each paints on and from, and whether a seek may leave it out.

import type { Anything } from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';
import { spans } from './intercept.ts';
import { lackOf, noteEscape, painter, paints, type TickRange, union } from './surface.ts';
import { sampledLack } from './webgl-samplers.ts';
import {
  ALL_BUFFERS,
  type Attachment,
  CLEAR_DEFAULTS,
  GL,
  type WebglState,
} from './webgl-state.ts';

const MIPMAPS = 'mipmaps';

export function onDraw(state: WebglState): boolean {
  beginFrame(state);
  const { enabled, drawTarget, feedsBack } = state;
  const tests =
    (enabled.has(GL.DEPTH_TEST) ? GL.DEPTH_BUFFER_BIT : 0) |
    (enabled.has(GL.STENCIL_TEST) ? GL.STENCIL_BUFFER_BIT : 0);
  let inherited = sampledLack(state);
  for (const { surface } of drawTarget.attached(tests)) inherited = union(inherited, surface.lacks);
  if (feedsBack) noteEscape(inherited);
  return paintsOn(state, drawTarget.attached(GL.COLOR_BUFFER_BIT | tests), inherited);
}

export function onClear(state: WebglState, mask: number, colors?: number[]): boolean {
  beginFrame(state);
  const { drawTarget } = state;
  for (const each of drawTarget.attached(mask & state.unmasked, colors)) {
    if (state.reachesAll(each)) each.surface.cover();
  }
  return paintsOn(state, drawTarget.attached(mask, colors), undefined);
}

export function onClearBuffer(state: WebglState, [buffer, index]: number[]): boolean {
  if (buffer === GL.COLOR) {
    return onClear(state, GL.COLOR_BUFFER_BIT, [state.drawTarget.drawBuffers[index]]);
  }
  const depth = buffer === GL.STENCIL ? 0 : GL.DEPTH_BUFFER_BIT;
  return onClear(state, depth | (buffer === GL.DEPTH ? 0 : GL.STENCIL_BUFFER_BIT));
}

export function onBlit(state: WebglState, args: number[]): boolean {
  beginFrame(state);
  const [left, bottom, right, top, x0, y0, x1, y1, mask] = args;
  const inherited = state.readTarget.lacks(mask);
  const targets = state.drawTarget.attached(mask);
  // Pixels whose source lies outside its framebuffer are left as they were.
  const isSourceWhole = [...state.readTarget.attachments.values()].every(({ area: { size } }) => {
    const isInside = (x: number, y: number): boolean =>
      size !== undefined && x >= 0 && y >= 0 && x <= size.width && y <= size.height;
    return isInside(left, bottom) && isInside(right, top);
  });
  for (const each of targets) {
    const isCovered = spans([x0, y0, x1 - x0, y1 - y0], each.area.size) && state.reachesAll(each);
    if (isCovered && isSourceWhole) each.surface.cover();
  }
  return paintsOn(state, targets, inherited);
}

/** An image of a texture is made or changed, from memory, a canvas or the framebuffer. */
export function onUpload(state: WebglState, args: Anything[], key: string): void {
  const [target, level] = args;
  const texture = state.texture(target);
  if (!texture) return;
  const isCopy = key.startsWith('copy');
  const inherited = isCopy ? state.readTarget.lacks(GL.COLOR_BUFFER_BIT) : lackOf(args.at(-1));
  // Of a texture with layers, this is an image that nothing clears.
  const name = imageName(target, level, GL.COLOR_ATTACHMENT0);
  if (!key.includes('Sub')) {
    const image = texture.images.get(name);
    if (image) image.lacks = undefined;
    const [width, height] = isCopy ? args.slice(5) : args.length > 6 ? args.slice(3) : [];
    if (level === 0) texture.size = width === undefined ? undefined : { width, height };
  }
  if (!inherited) return;
  state.hasPaintedTextures = true;
  texture.image(name).lack(inherited);
}

export function onMipmaps(state: WebglState, [target]: number[]): void {
  const texture = state.texture(target);
  texture?.images.delete(MIPMAPS);
  const lacks = texture?.lacks;
  if (lacks) texture.image(MIPMAPS).lack(lacks);
}

/** Pixels that are read into the game's memory are in the recording, unless this is a rerun. */
export function onReadPixels(state: WebglState, args: unknown[]): void {
  if (typeof args[6] === 'number' || runtime.session.rerun) {
    noteEscape(state.readTarget.lacks(GL.COLOR_BUFFER_BIT));
  }
}

/** `part` is a face or a layer. Depth and stencil may share an image, but are cleared apart. */
export function imageName(part: unknown, level: unknown, point: number): string {
  return `${part} ${level} ${point < GL.DEPTH_ATTACHMENT ? 'color' : point}`;
}

function paintsOn(
  { drawTarget, feedsBack }: WebglState,
  targets: Attachment[],
  inherited: TickRange | undefined,
): boolean {
  if (drawTarget.isUnknown) noteEscape(inherited);
  const surfaces = targets.map(({ surface }) => surface);
  return paints(surfaces, inherited, !drawTarget.isUnknown && !feedsBack);
}

/**
 * A browser clears a drawing buffer each time that it has shown it. A replay's frames are not the
 * browser's, so its buffer is preserved, and cleared here before the first paint of each tick.
 */
function beginFrame(state: WebglState): void {
  const { preserves, drawTarget, drawingBuffer } = state;
  if (preserves || drawTarget !== drawingBuffer || state.clearedAt === painter.tick) return;
  state.clearedAt = painter.tick;
  const surfaces = Array.from(drawingBuffer.attachments.values(), ({ surface }) => surface);
  for (const surface of surfaces) surface.cover();
  if (paints(surfaces, undefined)) clearToDefaults(state);
}

function clearToDefaults(state: WebglState): void {
  const limits = [GL.SCISSOR_TEST, GL.RASTERIZER_DISCARD].filter((cap) => state.enabled.has(cap));
  const apply = (settings: typeof CLEAR_DEFAULTS, toggle: string): void => {
    for (const [key, args] of Object.entries(settings)) state.call(key, ...args);
    for (const cap of limits) state.call(toggle, cap);
  };
  apply(CLEAR_DEFAULTS, 'disable');
  state.call('clear', ALL_BUFFERS);
  apply(state.settings, 'enable');
  state.call('stencilMaskSeparate', GL.BACK, state.backStencilMask);
}
