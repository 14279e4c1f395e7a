// Pixels that a game reads back differ between browsers, so they are journaled, within bounds.

import { bytesOf } from '../../format/bytes.ts';
import { CONTEXTS_2D, CONTEXTS_GL } from '../paint/calls.ts';
import { channelFor } from '../runtime/channel.ts';
import { holderNamed, patchMethod, patchMethods } from '../runtime/patch.ts';
import { runtime, warn } from '../runtime/runtime.ts';
import { UNSTORED_PIXELS } from '../runtime/schema.ts';

const MAX_READ_BYTES = 4 * 1024 * 1024;
const MAX_TOTAL_BYTES = 64 * 1024 * 1024;

let totalBytes = 0;

/** Gives the recorded value, or undefined if a replay must go by its own. */
function journaled(name: string, ask: () => string | Uint8Array): unknown {
  const channel = channelFor('pixels', name);
  const [value] =
    channel.read(() => {
      const real = ask();
      totalBytes += real.length;
      if (real.length <= MAX_READ_BYTES && totalBytes <= MAX_TOTAL_BYTES) return [real.slice()];
      const message = `${name} reads too many pixels to store, so a replay reads its own, which may differ.`;
      warn(UNSTORED_PIXELS, name, message);
      return [undefined];
    }) ?? [];
  return value;
}

function restore(name: string, view: ArrayBufferView): void {
  const bytes = bytesOf(view);
  const recorded = journaled(name, () => bytes);
  if (!runtime.session.live && recorded instanceof Uint8Array) {
    bytes.set(recorded.subarray(0, bytes.length));
  }
}

export function installPixels(): void {
  patchMethods({ [CONTEXTS_2D]: 'getImageData' }, (_context, args, native, key) => {
    const image: ImageData = native(...args);
    restore(key, image.data);
    return image;
  });
  patchMethods({ [CONTEXTS_GL]: 'readPixels' }, (_context, args, native, key) => {
    native(...args);
    const [, , width, height, , , target, offset = 0] = args;
    // Emscripten passes its whole heap.
    if (target?.subarray) restore(key, target.subarray(offset, offset + 4 * width * height));
  });
  patchMethod(holderNamed('HTMLCanvasElement'), 'toDataURL', (_canvas, args, native) => {
    const recorded = journaled('toDataURL', () => native(...args));
    return /^data:(,|image\/)/.test(String(recorded)) ? recorded : native(...args);
  });
}
