// IndexedDB and its kind are journaled whole, through proxies.

import { journalGetters } from '../runtime/journaled.ts';
import { patchMethods } from '../runtime/patch.ts';
import { forwardMethods, replaceReal } from '../runtime/recording-proxy.ts';
import { runtime } from '../runtime/runtime.ts';
import { afterHold, isUnrecorded, taskState, withoutRecording } from '../runtime/tasks.ts';
import { listenAnew } from './events.ts';

/** What is behind the game's request until the real one has been made. */
class Postponed extends EventTarget {
  readonly readyState = 'pending';

  get [Symbol.toStringTag](): string {
    return 'IDBOpenDBRequest';
  }
}

export function installDatabase(): void {
  journalGetters('database', { window: 'indexedDB caches cookieStore' });
  forwardMethods('IDBCursor');
  if (!runtime.session.live) return;
  // A transaction ends with its event, which so cannot wait for the page to load. The request can.
  patchMethods(
    { IDBFactory: 'open deleteDatabase' },
    (_factory, args, native) => {
      const request = new Postponed();
      afterHold(() => {
        const real = withoutRecording(() => native(...args));
        listenAnew(replaceReal(request, real));
      });
      return request;
    },
    // The game's calls come through a proxy, and so are not recorded themselves.
    () => taskState() === 'held' && isUnrecorded(),
  );
}
