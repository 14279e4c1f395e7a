// IndexedDB and its kind are journaled whole, through stand-ins.

import { journalGetters } from '../runtime/journaled.ts';
import { patchMethods } from '../runtime/patch.ts';
import { replaceReal } from '../runtime/recording-proxy.ts';
import { stage } from '../runtime/runtime.ts';
import { afterHold, isOffStage, offStage, taskState } from '../runtime/tasks.ts';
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
  if (!stage.side.live) return;
  // A transaction ends with its event, which so cannot wait for the page to load. The request can.
  patchMethods(
    { IDBFactory: 'open deleteDatabase' },
    (_factory, args, native) => {
      const request = new Postponed();
      afterHold(() => {
        const real = offStage(() => native(...args));
        listenAnew(replaceReal(request, real));
      });
      return request;
    },
    // The game's calls come through a stand-in, and so off stage.
    () => taskState() === 'held' && isOffStage(),
  );
}
