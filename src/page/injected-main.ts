// The entry of the script that retick's server puts first in a page.

import { joinAsFrame } from './join-as-frame.ts';
import { recordToServer } from './record-to-server.ts';
import { replayUnderControl } from './replay-control.ts';
import { runtime } from './runtime/runtime.ts';
import { joined } from './runtime/thread.ts';
import type { RecordSetup, ReplaySetup } from './setup.ts';
import { joinAsWorker } from './worker/join.ts';

/** The server wraps this script in a function that takes it. Frames and workers get none. */
declare const RETICK_SETUP: RecordSetup | ReplaySetup | null;

if (typeof document === 'undefined') joinAsWorker();
else {
  runtime.served = true;
  document.currentScript?.remove();
  if (joined) joinAsFrame();
  else if (RETICK_SETUP && 'recording' in RETICK_SETUP) replayUnderControl(RETICK_SETUP);
  else if (RETICK_SETUP) recordToServer(RETICK_SETUP);
}
