import { concatBytes } from '../../format/bytes.ts';
import { channelFor } from '../runtime/channel.ts';
import { listen, nativeOf, realTimeout } from '../runtime/natives.ts';
import type { Origin } from '../runtime/recording-proxy.ts';
import type { Wire } from '../runtime/runtime.ts';
import { runtime } from '../runtime/runtime.ts';
import { cancel, enqueue, makeCallback } from '../runtime/tasks.ts';
import { errorOf, errorWire } from '../runtime/wire.ts';

// The body of a response that the game fetched.

/** What has come of a body, and the rest of it if that is still coming. */
export type ArrivedBody = { start: ArrayBuffer; rest?: Chunks };
type Chunks = { next: Promise<Chunk>; reader: ReadableStreamDefaultReader<Uint8Array> };
type Chunk = ReadableStreamReadResult<Uint8Array>;

const readWhole = nativeOf('Response', 'arrayBuffer');
const readChunk = nativeOf('ReadableStreamDefaultReader', 'read');
const cancelReading = nativeOf('ReadableStreamDefaultReader', 'cancel');
/** A body of unknown length that takes longer than this is handed over as it comes. */
const STREAM_AFTER_MS = 200;

/** Text is stored as text, so that it can be inspected and redacted. */
export function storable(body: ArrayBuffer): string | ArrayBuffer {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(body);
  } catch {
    return body;
  }
}

export function bytesOfStored(stored: unknown): ArrayBuffer {
  return stored instanceof ArrayBuffer
    ? stored
    : new TextEncoder().encode(String(stored ?? '')).buffer;
}

/** JSON always comes whole, so that a redact hook sees all of it. */
export async function awaitBody(response: Response, isFile: boolean): Promise<ArrivedBody> {
  const { body, headers } = response;
  const isJson = /^application\/json/i.test(headers.get('Content-Type') ?? '');
  if (!body || isFile || isJson || headers.has('Content-Length')) {
    return { start: await (readWhole.call(response) as Promise<ArrayBuffer>) };
  }
  const reader = body.getReader();
  const overdue = new Promise<undefined>((resolve) => realTimeout(resolve, STREAM_AFTER_MS));
  const parts: Uint8Array[] = [];
  for (;;) {
    const next = readChunk.call(reader) as Promise<Chunk>;
    const chunk = await Promise.race([overdue, next]);
    if (chunk?.value) parts.push(chunk.value);
    else return { start: concatBytes(parts).buffer, rest: chunk ? undefined : { next, reader } };
  }
}

/** Browsers cut a body into pieces differently, and a game may count them, so it gets one. */
export function bodyStream(
  start: ArrayBuffer,
  signal: AbortSignal | null | undefined,
  streaming?: { origin: Origin; rest: Chunks | undefined },
): ReadableStream {
  const { hidesProxies } = runtime.rules;
  let stop: (() => void) | undefined;
  return new ReadableStream({
    type: hidesProxies && 'ReadableByteStreamController' in globalThis ? 'bytes' : undefined,
    start(controller) {
      pass(controller, start);
      if (streaming) stop = passRest(controller, streaming.origin, streaming.rest);
      else controller.close();
      if (!signal || !hidesProxies) return;
      listen(signal, 'abort', () => {
        stop?.();
        controller.error(signal.reason);
      });
    },
    cancel: () => stop?.(),
  });
}

function pass(controller: ReadableStreamDefaultController, bytes: ArrayBuffer): void {
  // A byte stream takes its buffer away, and the journal may still need that.
  if (bytes.byteLength > 0) controller.enqueue(new Uint8Array(bytes).slice());
}

/** Each further chunk is stored, and comes in a task. Returns the function that ends this. */
function passRest(
  controller: ReadableStreamDefaultController,
  origin: Origin,
  rest: Chunks | undefined,
): () => void {
  const callback = makeCallback<Wire>('promise', 'chunk', (real) => {
    const wire = channelFor(origin.kind, `${origin.name}.chunk`).read(() => real ?? []) ?? [];
    if (wire.length === 1 && wire[0] !== null) return pass(controller, bytesOfStored(wire[0]));
    cancel(callback);
    if (wire.length > 1) return controller.error(errorOf(wire));
    controller.close();
    // A reader that has lent a buffer waits for it to come back.
    Reflect.get(controller, 'byobRequest')?.respond(0);
  });
  const follow = async ({ next, reader }: Chunks): Promise<void> => {
    for (
      let chunk = await next;
      chunk.value;
      chunk = await (readChunk.call(reader) as typeof next)
    ) {
      enqueue(callback, [storable(chunk.value.slice().buffer)]);
    }
    enqueue(callback, [null]);
  };
  if (rest) follow(rest).catch((error) => enqueue(callback, errorWire('error', error)));
  return () => {
    cancel(callback);
    if (rest) (cancelReading.call(rest.reader) as Promise<void>).catch(() => {});
  };
}
