import { joinAsFrame } from './join-as-frame.ts';
import { recordStandalone } from './record-standalone.ts';
import { recordToServer } from './record-to-server.ts';
import { replayUnderControl } from './replay-control.ts';
import { runtime } from './runtime/runtime.ts';
import { joined } from './runtime/thread.ts';
import type { InjectedSetup } from './setup.ts';
import { joinAsWorker } from './worker/join.ts';

// The entry of the script that retick's server, or its Playwright fixture, puts first in a page.

/** The server wraps this script in a function that takes it. */
declare const RETICK_SETUP: InjectedSetup;

function start(setup: InjectedSetup): void {
  const isStandalone = setup !== null && 'standalone' in setup;
  if (!joined) runtime.served = !isStandalone;
  if (joined) joinAsFrame();
  else if (!setup) return;
  else if ('recording' in setup) replayUnderControl(setup);
  else if (!isStandalone) recordToServer(setup);
  else if (window.parent === window && /^https?:/.test(location.href))
    recordStandalone(setup.standalone);
}

if (typeof document === 'undefined') joinAsWorker();
else {
  document.currentScript?.remove();
  // The fixture's copy comes before a dev server's.
  if (!Object.hasOwn(window, 'retick')) start(RETICK_SETUP);
}
