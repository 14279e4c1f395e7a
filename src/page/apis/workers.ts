// A worker starts with retick's own script, which then loads the game's.
import { typeName } from '../../format/text.ts';
import { channelFor } from '../runtime/channel.ts';
import { clockStart } from '../runtime/clock.ts';
import { listen, RealChannel, realTimeout } from '../runtime/natives.ts';
import { type Anything, holderNamed, patchConstructor, patchMethod } from '../runtime/patch.ts';
import { here, runtime, warn } from '../runtime/runtime.ts';
import { OFFSCREEN, WORKER } from '../runtime/schema.ts';
import type { WorkerSetup } from '../runtime/streams.ts';
import { withoutRecording } from '../runtime/tasks.ts';
import { absoluteUrl, isMadeInPage, isOwnUrl, servedUrl, urlName } from '../runtime/urls.ts';
import { stopped } from './event-view.ts';
import { ChannelEnd, installPorts, transfersIn } from './ports.ts';
import { installSharedMemory, sharing } from './shared-memory.ts';

/** Begins the name of a worker that is to be recorded. */
export const WORKER_MARK = 'retick:';
/** Time for a worker that is ended to hand over the task that sent its last message. */
const GRACE_MS = 100;

const { createObjectURL } = URL;
/** A game may revoke a blob's URL as soon as it has made the worker. */
const blobs = new Map<string, Blob>();
const recorded = new WeakMap<object, string>();
let workerCount = 0;
const loaders = new Map<string, string>();

export function installWorkers(): void {
  patchConstructor('SharedWorker', unrecordedWorker);
  patchConstructor('Worker', runtime.rules.recordsRealms ? startWorker : unrecordedWorker);
  if (!runtime.rules.recordsRealms) return;
  installPorts();
  installSharedMemory();
  patchMethod(URL, 'createObjectURL', (_self, [object], native) => {
    const url = native(object);
    blobs.set(url, object);
    return url;
  });
  patchMethod(URL, 'revokeObjectURL', (_self, [url], native) => {
    blobs.delete(url);
    native(url);
  });
  patchMethod(holderNamed('Worker'), 'terminate', terminate);
  patchMethod(holderNamed('Worker'), 'postMessage', (worker, args, native) => {
    const givesCanvas = transfersIn(args[1]).some((each) => typeName(each) === 'OffscreenCanvas');
    if (givesCanvas && !recorded.has(worker)) {
      warn(OFFSCREEN, '', 'What a worker draws on a canvas is not checked.');
    }
    native(...args);
  });
}

/** What a blob URL of this realm's stands for. */
export function blobAt(url: string): Blob | undefined {
  return blobs.get(url);
}

function unrecordedWorker([url, ...rest]: Anything[], native: Anything): object {
  const where = urlName(url);
  const message = `Code in the worker (${where}) is not recorded or checked; only its messages are.`;
  warn(WORKER, where, message);
  return native(servedUrl(url, false), ...rest);
}

function startWorker(args: Anything[], native: Anything): object {
  const [url, options] = args;
  // Libraries try out the options with an address that leads nowhere.
  if (/^blob:(?!https?:)/.test(url) && !blobs.has(String(url))) return native(...args);
  const { workerScript } = here.realm;
  sharing.noteWorker();
  const isPlainUrl = typeof url === 'string' || typeName(url) === 'URL';
  const ask = (): unknown[] => [
    isPlainUrl &&
      isOwnUrl(url) &&
      workerScript !== undefined &&
      (isMadeInPage(url) || isOwnUrl(workerScript)),
  ];
  const [canRecord] = channelFor('load', 'Worker', [true]).read(ask) ?? [];
  if (!canRecord || !workerScript || sharing.hasMemory) return unrecordedWorker(args, native);

  const { type = 'classic', name = '', credentials } = options ?? {};
  const isModule = type === 'module';
  // A page's security policy may allow no other kind of worker than its own.
  const { session, served, embedded, start } = runtime;
  const script = isMadeInPage(url) && !embedded ? loaderFor(workerScript, isModule) : workerScript;
  // Chromium starts no module worker in a page from disk, but a classic one may import a module.
  const worker: Worker = native(script, {
    type: embedded ? 'classic' : type,
    credentials,
    name: WORKER_MARK + name,
  });
  const id = `${here.realm.id}w${++workerCount}`;
  const { port1, port2: port } = new RealChannel();
  const setup: WorkerSetup = {
    id,
    script: { url: absoluteUrl(url), blob: blobs.get(String(url)), isModule },
    ownScript: workerScript,
    mode: session.live ? 'record' : session.rerun ? 'rerun' : 'replay',
    served,
    exported: embedded?.exported,
    start,
    clockStart: clockStart(),
    port,
  };
  withoutRecording(() => worker.postMessage(setup, [port]));
  recorded.set(worker, id);
  const end = new ChannelEnd(worker).link();
  session.noteTraffic({
    type: 'pair',
    ends: [
      [end.name, 0],
      [id, 0],
    ],
  });
  session.noteWorker({ type: 'started', id, name: urlName(url), port: port1 });
  return worker;
}

function loaderFor(script: string, isModule: boolean): string {
  const code = isModule
    ? `import ${JSON.stringify(script)}`
    : `importScripts(${JSON.stringify(script)})`;
  const url = loaders.get(code) ?? createObjectURL(new Blob([code], { type: 'text/javascript' }));
  loaders.set(code, url);
  return url;
}

/** A replay's worker may have ticks to come that ran side by side with this one. */
function terminate(worker: Worker, _args: unknown[], native: () => void): void {
  const id = recorded.get(worker);
  if (id === undefined) {
    native();
    return;
  }
  runtime.session.noteWorker({ type: 'ended', id });
  if (!runtime.session.live) return;
  for (const type of ['message', 'error'])
    listen(worker, type, (event) => stopped.add(event), true);
  realTimeout(native, GRACE_MS);
}
