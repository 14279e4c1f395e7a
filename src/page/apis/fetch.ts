// One of the game's files is fetched again by a replay. Any other response is stored. Nothing of a
// request is stored but its URL, without the query.

import { defined } from '../../format/assert.ts';
import { channelFor } from '../runtime/channel.ts';
import { realFetch } from '../runtime/natives.ts';
import { KEPT_HEADER } from '../runtime/outside-files.ts';
import { type Anything, patchMethod } from '../runtime/patch.ts';
import { type Origin, observe, recordingProxy } from '../runtime/recording-proxy.ts';
import { runtime, type Wire } from '../runtime/runtime.ts';
import {
  type Callback,
  cancel,
  enqueue,
  inGame,
  makeCallback,
  withoutRecording,
} from '../runtime/tasks.ts';
import {
  absoluteUrl,
  isKeptAsset,
  isMadeInPage,
  isOwnUrl,
  servedUrl,
  urlName,
} from '../runtime/urls.ts';
import { errorOf, errorWire } from '../runtime/wire.ts';

type Answered = { response: Response; body: ArrayBuffer };
type Arrival = Answered | { error: unknown };

const readBody = Response.prototype.arrayBuffer;
const NO_BODY = [101, 204, 205, 304];

/** Whether a replay makes this request too. */
export function mayRepeat(method: unknown, url: unknown): boolean {
  return /^get$/i.test(String(method)) && (isOwnUrl(url) || isKeptAsset(url));
}

/** A site's own server also answers questions, and such answers carry no date of change. */
export function isGameFile(url: string, header: (name: string) => string | null): boolean {
  if (!isOwnUrl(url)) return header(KEPT_HEADER) !== null;
  if (runtime.served || isMadeInPage(url) || header('Last-Modified') !== null) return true;
  return /\.\w+$/.test(urlName(url)) && !/json|text|xml/.test(header('Content-Type') ?? 'text');
}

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

export function installFetch(): void {
  patchMethod(globalThis, 'fetch', (_self, [input, init]) => fetchAsTask(input, init), inGame);
}

function fetchAsTask(input: Anything, init: RequestInit | undefined): Promise<Response> {
  const url = absoluteUrl(input instanceof Request ? input.url : input);
  const name = urlName(url);
  const repeats = mayRepeat(init?.method ?? input?.method ?? 'GET', url);
  return new Promise((resolve, reject) => {
    let arrival: Arrival | undefined;
    const run = (): void => {
      cancel(callback);
      const ask = (): Wire =>
        summary(defined(arrival, 'a live request has ended before its task'), url, repeats);
      const wire = channelFor('load', 'fetch', ['file', 200]).read(ask) ?? [];
      const [outcome, status] = wire;
      const real = arrival && 'body' in arrival ? arrival : undefined;
      if (outcome === 'error') {
        reject(runtime.session.live ? (arrival as Anything).error : errorOf(wire));
      } else if (outcome === 'file' && !real?.response.ok) runtime.session.lack(name);
      else resolve(responseOf(url, Number(status), outcome === 'file', real));
    };
    let asked: Promise<Response> | undefined;
    const served = servedUrl(url, repeats);
    if (runtime.session.live) asked = realFetch(requestFor(input, served, url), init);
    else if (repeats) asked = realFetch(served, { headers: init?.headers ?? input?.headers });
    const done = asked
      ?.then(async (response) => ({ response, body: await readBody.call(response) }))
      .catch((error) => ({ error }))
      .then((arrived) => (arrival = arrived));
    const callback: Callback = makeCallback('promise', 'fetch', run, () => done && { name, done });
    if (runtime.session.live) done?.then(() => enqueue(callback));
  });
}

function requestFor(input: Anything, served: string, url: string): RequestInfo {
  if (!(input instanceof Request)) return served;
  return served === url ? input : withoutRecording(() => new Request(served, input));
}

function summary(arrival: Arrival, url: string, repeats: boolean): Wire {
  if ('error' in arrival) return errorWire('error', arrival.error);
  const { ok, status, headers } = arrival.response;
  return [
    repeats && ok && isGameFile(url, (name) => headers.get(name)) ? 'file' : 'stored',
    status,
  ];
}

function responseOf(url: string, status: number, isFile: boolean, real?: Answered): Response {
  const origin = { kind: isFile ? 'load' : 'network', name: isFile ? 'response' : urlName(url) };
  const read = (part: string, ask: () => unknown): Anything =>
    observe(channelFor(origin.kind, origin.name + part), origin, ask);
  const { response: answer, body: arrived } = real ?? ({} as Anything);
  const stored = isFile ? undefined : read('', () => storable(arrived));
  const body = isFile || runtime.session.live ? arrived : bytesOfStored(stored);
  const type = read('.type', () => answer.headers.get('Content-Type') ?? '');
  const hasBody = status >= 200 && !NO_BODY.includes(status);
  const response = new Response(hasBody ? inOnePiece(body) : null, {
    status: status >= 200 && status <= 599 ? status : 200,
    headers: { 'Content-Type': String(type) },
  });
  const fields: PropertyDescriptorMap = {
    url: { value: url },
    status: { value: status },
    ok: { value: status >= 200 && status < 300 },
    headers: { value: headersOf(origin, answer?.headers) },
    statusText: { get: () => read('.statusText', () => answer.statusText) },
  };
  if (!runtime.rules.hidesProxies) return Object.defineProperties(response, fields);
  fields.type = { get: () => read('.kind', () => answer.type) };
  fields.redirected = { get: () => read('.redirected', () => answer.redirected) };
  const movedTo = (): string => (answer.redirected ? urlName(answer.url) : '');
  fields.url = { get: () => absoluteUrl(read('.url', movedTo) || url) };
  fields.clone = {
    value(this: Response) {
      return Object.defineProperties(Response.prototype.clone.call(this), fields);
    },
  };
  return Object.defineProperties(response, fields);
}

/** Only the headers that the game asks for are stored. */
function headersOf(origin: Origin, real: Headers | undefined): Headers {
  const all = (): Headers => {
    const channel = channelFor(origin.kind, `${origin.name}.headers`);
    return new Headers(observe(channel, origin, () => [...(real as Headers)]));
  };
  const own: PropertyDescriptorMap = {};
  for (const key of ['forEach', 'entries', 'keys', 'values', Symbol.iterator] as const) {
    own[key] = { value: (...args: unknown[]) => (all()[key] as Anything)(...args) };
  }
  return recordingProxy('Headers', real, { ...origin, name: `${origin.name}.headers` }, { own });
}

/** Browsers cut a body into pieces differently, and a game may count them. */
function inOnePiece(body: ArrayBuffer): ReadableStream {
  // A byte stream takes its buffer away, and the journal may still need that.
  const piece = new Uint8Array(body).slice();
  return new ReadableStream({
    type:
      runtime.rules.hidesProxies && 'ReadableByteStreamController' in globalThis
        ? 'bytes'
        : undefined,
    start(controller) {
      if (piece.length > 0) controller.enqueue(piece);
      controller.close();
    },
  });
}
