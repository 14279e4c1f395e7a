// XMLHttpRequest, on the same terms as fetch.

import { typeName } from '../../format/text.ts';
import { channelFor } from '../runtime/channel.ts';
import { journalGetters, journalValue } from '../runtime/journaled.ts';
import { firstOf, realOrigin } from '../runtime/natives.ts';
import { type Anything, patchGetter, patchMethod, patchMethods, words } from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';
import { expectLoad, withoutRecording } from '../runtime/tasks.ts';
import { absoluteUrl, servedUrl, urlName } from '../runtime/urls.ts';
import { events, journalReadyState } from './events.ts';
import { isGameFile, mayRepeat } from './fetch.ts';
import { bytesOfStored, storable } from './response-body.ts';
import { setSubject } from './subjects.ts';

type Opened = {
  url: string;
  repeats: boolean;
  waits: boolean;
  sent?: boolean;
  wantsBlob?: boolean;
  response?: unknown;
};

const opened = new WeakMap<object, Opened>();

export function installRequests(): void {
  const { prototype } = XMLHttpRequest;
  journalGetters('load', { XMLHttpRequest: 'status statusText' });
  journalReadyState('XMLHttpRequest');
  patchGetter(prototype, 'responseURL', (request) => opened.get(request)?.url ?? '');
  patchMethod(prototype, 'open', (request, args, native) => {
    const [method, url] = args;
    const waits = args.length > 2 && !args[2];
    const repeats = mayRepeat(method, url);
    opened.set(request, { url: absoluteUrl(url), repeats, waits });
    setSubject(request, urlName(url));
    const given = args.map((arg, i) => (i === 1 ? servedUrl(arg, repeats) : arg));
    flagged('requesting', () => native(...given));
  });
  patchMethod(prototype, 'send', send);
  patchMethod(prototype, 'abort', abort);
  const headers = { XMLHttpRequest: 'getResponseHeader getAllResponseHeaders' };
  patchMethods(headers, (request, args, native, key) => {
    const { repeats, url } = opened.get(request) ?? {};
    const [kind, name] = repeats ? ['load', 'response'] : ['network', urlName(url)];
    return journalValue(kind, `${name}.${key}(${args})`, () => native(...args));
  });
  patchGetter(prototype, 'responseType', (request, native) =>
    opened.get(request)?.wantsBlob ? 'blob' : native(),
  );
  for (const key of words('response responseText responseXML')) {
    patchGetter(prototype, key, (request, native) => responseOf(request, key, native));
  }
}

function flagged(flag: keyof typeof events, run: () => void): void {
  events[flag] = true;
  try {
    run();
  } finally {
    events[flag] = false;
  }
}

function abort(request: XMLHttpRequest, _args: unknown[], native: Anything): void {
  const state = opened.get(request);
  const isUnderWay =
    runtime.rules.hidesProxies && state?.sent && request.readyState !== request.DONE;
  if (state) state.sent = false;
  if (runtime.session.live && isUnderWay) {
    native();
    return;
  }
  // A replay's own request has ended by now, or was never sent.
  flagged('deferring', native);
  if (!isUnderWay) return;
  request.dispatchEvent(new Event('readystatechange'));
  for (const type of ['abort', 'loadend']) request.dispatchEvent(new ProgressEvent(type));
}

function send(request: XMLHttpRequest, args: unknown[], native: Anything): void {
  const state = opened.get(request);
  if (state) state.sent = true;
  if (!state || (state.repeats && state.waits)) {
    flagged('requesting', () => native(...args));
    return;
  }
  // A Blob cannot be read in time to be stored.
  state.wantsBlob = !state.repeats && request.responseType === 'blob';
  if (state.wantsBlob) request.responseType = 'arraybuffer';
  if (state.repeats) expectLoad(urlName(state.url), firstOf(request, 'loadend'));
  const ask = (): void => flagged('deferring', () => native(...args));
  // Only a request that is waited for can throw what the network does.
  if (state.waits) journalValue('network', `${urlName(state.url)}.send`, ask);
  else if (runtime.session.live || state.repeats) ask();
  else if (runtime.session.rerun?.lacksAnswerFrom(urlName(state.url))) fail(request, native);
}

/** No browser sends a request for an address that is no blob's. */
function fail(request: XMLHttpRequest, send: () => void): void {
  expectLoad('a request', firstOf(request, 'loadend'));
  withoutRecording(() => request.open('GET', `blob:${realOrigin}/none`));
  flagged('deferring', send);
}

function responseOf(request: XMLHttpRequest, key: string, native: () => Anything): unknown {
  const state = opened.get(request);
  if (!state) return native();
  const name = urlName(state.url);
  const succeeded = (): boolean =>
    withoutRecording(() => request.readyState === 4 && request.status < 300 && request.status > 0);
  const isFile = (): boolean =>
    state.repeats &&
    succeeded() &&
    isGameFile(state.url, (header) => request.getResponseHeader(header));
  const [fromFile] = channelFor('load', 'request', [true]).read(() => [isFile()]) ?? [];
  if (fromFile) {
    if (!succeeded() && !runtime.watching) runtime.session.lack(name);
    return native();
  }
  const stored = journalValue('network', name, () => toStored(native()));
  const type = key === 'responseXML' ? 'document' : withoutRecording(() => request.responseType);
  if (stored === null || key === 'responseText' || !/^(arraybuffer|document)$/.test(type)) {
    return stored;
  }
  if (type === 'document') {
    return new (globalThis as Anything).DOMParser().parseFromString(
      String(stored),
      'application/xml',
    );
  }
  const bytes = bytesOfStored(stored);
  state.response ??= state.wantsBlob ? new Blob([bytes], { type: blobTypeOf(request) }) : bytes;
  return state.response;
}

function blobTypeOf(request: XMLHttpRequest): string {
  return runtime.rules.hidesProxies
    ? (request.getResponseHeader('Content-Type') ?? '').split(';')[0]
    : '';
}

function toStored(response: unknown): unknown {
  if (typeName(response).endsWith('Document')) {
    return new (globalThis as Anything).XMLSerializer().serializeToString(response);
  }
  return response instanceof ArrayBuffer ? storable(response) : response;
}
