// `location` cannot be patched, so a replay moves it to where the recording's was.

import { journalGetters, journalValue, skipInReplay } from '../runtime/journaled.ts';
import { listen } from '../runtime/natives.ts';
import { runtime } from '../runtime/runtime.ts';
import { enqueue, makeCallback } from '../runtime/tasks.ts';

const { replaceState } = History.prototype;

export function installHistory(): void {
  journalGetters('device', { History: 'length' });
  journalGetters('page', { History: 'state' });
  skipInReplay({ History: 'back forward go' });
  // A link to a hash fires this too. It counts as an event, so the game's own listeners wait for it.
  const callback = makeCallback('event', 'navigation', followAddress);
  if (runtime.session.live) listen(window, 'popstate', () => enqueue(callback));
}

function followAddress(): void {
  const recorded = journalValue('page', 'query', () => location.search + location.hash);
  if (runtime.session.live || !/^([?#]|$)/.test(recorded)) return;
  replaceState.call(history, null, '', location.pathname + recorded);
}
