// One of the game's files is fetched again by a replay. Any other response is stored. Nothing of a
// request is stored but its URL, without the query.

import { defined } from '../../format/assert.ts';
import { channelFor } from '../runtime/channel.ts';
import { realFetch } from '../runtime/natives.ts';
import { KEPT_HEADER } from '../runtime/outside-files.ts';
import { type Anything, patchMethod } from '../runtime/patch.ts';
import { type Origin, observe, recordingProxy } from '../runtime/recording-proxy.ts';
import { runtime, type Wire } from '../runtime/runtime.ts';
import { aboutOf } from '../runtime/schema.ts';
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
import type { ArrivedBody } from './response-body.ts';
import { awaitBody, bodyStream, bytesOfStored, storable } from './response-body.ts';

type Answered = { response: Response; body: ArrivedBody; isFile: boolean };
type Arrival = Answered | { error: unknown };

const NO_BODY = [101, 204, 205, 304];
/** The signal that each response was fetched with. */
export const fetchSignals = new WeakMap<object, AbortSignal>();

/** Whether a replay makes this request too. */
export function mayRepeat(method: unknown, url: unknown): boolean {
  return /^get$/i.test(String(method)) && (isOwnUrl(url) || isKeptAsset(url));
}

/** A site's own server also answers questions, and such answers carry no date of change. */
export function isGameFile(url: string, header: (name: string) => string | null): boolean {
  if (!isOwnUrl(url)) return header(KEPT_HEADER) !== null;
  if (isMadeInPage(url) || header('Last-Modified') !== null) return true;
  return /\.\w+$/.test(urlName(url)) && !/json|text|xml/.test(header('Content-Type') ?? 'text');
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
      const ask = (): Wire => summary(defined(arrival, 'a live request has ended before its task'));
      const wire = channelFor('load', 'fetch', ['file', 200]).read(ask) ?? [];
      const [outcome] = wire;
      const real = arrival && 'body' in arrival ? arrival : undefined;
      if (outcome === 'error') {
        reject(runtime.session.live ? (arrival as Anything).error : errorOf(wire));
      } else if (outcome === 'file' && !real?.response.ok) runtime.session.lack(name);
      else resolve(responseOf(url, wire, init?.signal ?? input?.signal, real));
    };
    let asked: Promise<Response> | undefined;
    const served = servedUrl(url, repeats);
    if (runtime.session.live) asked = realFetch(requestFor(input, served, url), init);
    else if (repeats) asked = realFetch(served, { headers: init?.headers ?? input?.headers });
    const done = asked
      ?.then(async (response) => {
        const { ok, headers } = response;
        const isFile = repeats && ok && isGameFile(url, (header) => headers.get(header));
        return {
          response,
          isFile,
          body: await awaitBody(response, isFile || !runtime.session.live),
        };
      })
      .catch((error) => ({ error }))
      .then((arrived) => (arrival = arrived));
    const callback: Callback = makeCallback('promise', 'fetch', run, () => done && { name, done });
    callback.about = () => aboutOf(name);
    if (!repeats && runtime.session.rerun?.lacksAnswerFrom(name))
      arrival = { error: new TypeError('Failed to fetch') };
    if (runtime.session.live) done?.then(() => enqueue(callback));
  });
}

function requestFor(input: Anything, served: string, url: string): RequestInfo {
  if (!(input instanceof Request)) return served;
  return served === url ? input : withoutRecording(() => new Request(served, input));
}

function summary(arrival: Arrival): Wire {
  if ('error' in arrival) return errorWire('error', arrival.error);
  const { response, isFile, body } = arrival;
  return [isFile ? 'file' : body.rest ? 'streamed' : 'stored', response.status];
}

function responseOf(
  url: string,
  wire: Wire,
  signal?: AbortSignal | null,
  real?: Answered,
): Response {
  const [isFile, status] = [wire[0] === 'file', Number(wire[1])];
  const origin = { kind: isFile ? 'load' : 'network', name: isFile ? 'response' : urlName(url) };
  const read = (part: string, ask: () => unknown): Anything =>
    observe(channelFor(origin.kind, origin.name + part), origin, ask);
  const { response: answer, body: arrived } = real ?? ({} as Anything);
  const stored = isFile ? undefined : read('', () => storable(arrived.start));
  const body = isFile || runtime.session.live ? arrived.start : bytesOfStored(stored);
  const streaming = wire[0] === 'streamed' ? { origin, rest: arrived?.rest } : undefined;
  const type = read('.type', () => answer.headers.get('Content-Type') ?? '');
  const hasBody = status >= 200 && !NO_BODY.includes(status);
  const response = new Response(hasBody ? bodyStream(body, signal, streaming) : null, {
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
  if (signal) fetchSignals.set(response, signal);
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
