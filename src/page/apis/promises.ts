// The browser's promises whose results a replay makes for itself from the game's own files.

import { awaitedAsTask } from '../runtime/awaited.ts';
import { journalGetters } from '../runtime/journaled.ts';
import { firstOf } from '../runtime/natives.ts';
import {
  type Anything,
  eachMember,
  holderNamed,
  patchGetter,
  patchMethod,
  patchMethods,
} from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';
import { expectLoad, inGame } from '../runtime/tasks.ts';
import { journalReadyState } from './events.ts';
import { fetchSignals } from './fetch.ts';

const AWAITED = {
  window: 'createImageBitmap',
  WebAssembly: 'compile instantiate',
  'Response Request': 'arrayBuffer blob bytes formData json text',
  Blob: 'arrayBuffer bytes text',
  'ReadableStreamDefaultReader ReadableStreamBYOBReader': 'read cancel',
  ReadableStream: 'cancel pipeTo',
  WritableStreamDefaultWriter: 'write close abort',
  OffscreenCanvas: 'convertToBlob',
  Worklet: 'addModule',
  CSSStyleSheet: 'replace',
  SubtleCrypto: `digest encrypt decrypt sign verify importKey exportKey deriveKey deriveBits
    generateKey wrapKey unwrapKey`,
};
/** A font or an image of another site's fails in a replay, and the game can do without it. */
const DISPENSABLE = { 'FontFace FontFaceSet': 'load', HTMLImageElement: 'decode' };

export function installPromises(): void {
  eachMember(AWAITED, (holder, key, holderName) => {
    patchMethod(
      holder,
      key,
      (self, args, native) =>
        awaitedAsTask(`${holderName}.${key}`, withAbortReason(self, native(...args))),
      inGame,
    );
  });
  eachMember(DISPENSABLE, (holder, key, holderName) => {
    const load = (self: object, args: unknown[], native: Anything): unknown => {
      const otherwise = (): unknown =>
        self instanceof FontFace ? self : [new FontFace('none', 'local(none)')];
      return awaitedAsTask(`${holderName}.${key}`, native(...args), { otherwise });
    };
    patchMethod(holder, key, load, inGame);
  });
  // The response is itself handed over in a task, so a replay cannot wait for these as a whole.
  for (const key of ['compile', 'instantiate'] as const) {
    patchMethod(WebAssembly, `${key}Streaming`, async (_self, [source, ...rest]) => {
      const response: Response = await source;
      if (!response.ok) throw new TypeError(`WebAssembly: HTTP status ${response.status}`);
      if (
        runtime.rules.hidesProxies &&
        response.headers.get('Content-Type')?.toLowerCase() !== 'application/wasm'
      ) {
        throw new TypeError(
          "WebAssembly: Incorrect response MIME type. Expected 'application/wasm'.",
        );
      }
      return (WebAssembly[key] as Anything)(await response.arrayBuffer(), ...rest);
    });
  }
  journalGetters('load', { FontFaceSet: 'status', FontFace: 'status' });
  installReadiness();
  installBlobs();
}

/** Of a body whose stream is not its own, Chromium says only that it failed. */
function withAbortReason(response: object, reading: Promise<unknown>): Promise<unknown> {
  const signal = fetchSignals.get(response);
  if (!signal) return reading;
  return reading.catch((error) => Promise.reject(signal.aborted ? signal.reason : error));
}

function installReadiness(): void {
  eachMember({ FontFaceSet: 'ready', FontFace: 'loaded' }, (holder, key) => {
    patchGetter(holder, key, (self, native) => {
      if (runtime.watching) return undefined;
      // A replay's font may never be used, and so never load.
      const real = runtime.session.live ? native() : Promise.resolve(self);
      return awaitedAsTask(`fonts.${key}`, real);
    });
  });
}

function installBlobs(): void {
  patchMethod(holderNamed('HTMLCanvasElement'), 'toBlob', (_self, [handler, ...rest], native) => {
    awaitedAsTask('toBlob', new Promise((resolve) => native(resolve, ...rest))).then(handler);
  });
  const readers = {
    FileReader: 'readAsArrayBuffer readAsText readAsDataURL readAsBinaryString',
  };
  patchMethods(readers, (reader, args, native) => {
    native(...args);
    expectLoad('a FileReader', firstOf(reader, 'loadend'));
  });
  journalReadyState('FileReader');
}
