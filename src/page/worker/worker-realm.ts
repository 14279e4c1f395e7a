import { JOINING_PATH } from '../../upload/protocol.ts';
import { URL_PARTS } from '../apis/addresses.ts';
import { stopped } from '../apis/event-view.ts';
import { hearLate } from '../apis/events.ts';
import { untilEvaluated } from '../apis/imports.ts';
import { installCommonApis } from '../apis/install.ts';
import { ChannelEnd } from '../apis/ports.ts';
import { WORKER_MARK } from '../apis/workers.ts';
import { inNextTurn, listen, unlisten } from '../runtime/natives.ts';
import {
  type Anything,
  eachMember,
  holderNamed,
  patchMethod,
  patchMethods,
} from '../runtime/patch.ts';
import { type Realm, runtime, warn } from '../runtime/runtime.ts';
import { OWN_SCRIPT } from '../runtime/schema.ts';
import type { WorkerSetup } from '../runtime/streams.ts';
import { servedUrl, urlName } from '../runtime/urls.ts';

const scope: Anything = globalThis;

/** `onClose` is called when the game closes the worker from within. */
export function workerRealm({ id, script, ownScript }: WorkerSetup, onClose: () => void): Realm {
  const nativeBase = location.href;
  // The browser would keep a worker's messages until its script has run.
  const early: MessageEvent[] = [];
  const keep = (event: Event): void => {
    stopped.add(event);
    early.push(event as MessageEvent);
  };
  listen(scope, 'message', keep, true);
  return {
    id,
    isWorker: true,
    ownScript,
    workerScript: runtime.embedded?.files[JOINING_PATH] ?? ownScript,
    baseUrl: () => script.url,
    nativeBaseUrl: () => nativeBase,
    start(onLoaded) {
      const end = new ChannelEnd(scope, id).link();
      for (const event of early) end.hear(event);
      installCommonApis();
      installScope(script.url, onClose);
      const deliverEarly = (): void => {
        unlisten(scope, 'message', keep, true);
        for (const event of early.splice(0)) {
          stopped.delete(event);
          if (runtime.session.live) hearLate(scope, event);
        }
        onLoaded();
      };
      inNextTurn(() => runScript(script, () => inNextTurn(deliverEarly)));
    },
  };
}

/** Makes the worker look as if it had started with the game's script. */
function installScope(url: string, onClose: () => void): void {
  const address = new URL(url);
  eachMember({ WorkerLocation: URL_PARTS }, (holder, key) => {
    Object.defineProperty(holder, key, { get: () => Reflect.get(address, key) });
  });
  holderNamed('WorkerLocation').toString = () => address.href;
  scope.name = scope.name.slice(WORKER_MARK.length);
  patchMethods({ window: 'importScripts' }, (_self, urls, native) =>
    native(...urls.map((each) => servedUrl(each))),
  );
  patchMethod(scope, 'close', onClose);
}

function runScript({ url, blob, isModule }: WorkerSetup['script'], onRun: () => void): void {
  // A worker's own script may be of any type, but not one that it imports.
  const source = blob ? URL.createObjectURL(new Blob([blob], { type: 'text/javascript' })) : url;
  const onError = (error: unknown): void => {
    const isMissing = isModule
      ? /dynamically imported|module script failed/.test(String(error))
      : Object(error).name === 'NetworkError';
    const name = urlName(url);
    if (isMissing)
      warn(OWN_SCRIPT, name, `The script ${name}, or one that it imports, did not load.`);
    reportError(error);
  };
  if (isModule) {
    untilEvaluated(() => import(servedUrl(source)), onRun).catch(onError);
    return;
  }
  try {
    scope.importScripts(source);
  } catch (error) {
    onError(error);
  }
  onRun();
}
