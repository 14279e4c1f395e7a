// A replay's address follows the recording's.

import type { Method } from '../../sources/globals/replace.ts';
import { channelFor } from '../runtime/channel.ts';
import { journalGetters, journalValue, skipInReplay } from '../runtime/journaled.ts';
import { listen } from '../runtime/natives.ts';
import { patchMethods } from '../runtime/patch.ts';
import { observe } from '../runtime/recording-proxy.ts';
import { runtime } from '../runtime/runtime.ts';
import { enqueue, inGame, makeCallback } from '../runtime/tasks.ts';
import { absoluteUrl } from '../runtime/urls.ts';
import { currentAddress, moveTo, substituteLocation } from './location.ts';

export function installHistory(): void {
  journalGetters('device', { History: 'length' });
  journalGetters('page', { History: 'state' });
  skipInReplay({ History: 'back forward go' });
  // A link to a hash fires this too. It counts as an event, so the game's own listeners wait for it.
  const callback = makeCallback('event', 'navigation', followAddress);
  if (runtime.session.live) listen(window, 'popstate', () => enqueue(callback));
  if (!runtime.rules.mapsAddresses) return;
  patchMethods({ History: 'pushState replaceState' }, changeState, inGame);
  if (!runtime.session.live) substituteLocation();
}

/** A browser ignores or refuses these when they come too fast, so whether it did is journaled. */
function changeState(_history: History, args: unknown[], native: Method, key: string): void {
  const wanted = args[2] == null || args[2] === '' ? currentAddress() : absoluteUrl(args[2]);
  const moved = observe(channelFor('page', key, [true]), { kind: 'page', name: key }, () => {
    native(...args);
    return location.href === wanted;
  });
  if (moved && !runtime.session.live) moveTo(wanted);
}

function followAddress(): void {
  const withPath = runtime.rules.mapsAddresses;
  const ask = (): string => (withPath ? location.pathname : '') + location.search + location.hash;
  const recorded = journalValue('page', 'query', ask);
  if (runtime.session.live || !/^([/?#]|$)/.test(recorded)) return;
  const { origin, pathname } = new URL(currentAddress());
  moveTo(origin + (recorded.startsWith('/') ? '' : pathname) + recorded, !withPath);
}
