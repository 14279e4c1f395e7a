// The entry of the script that retick's server puts first in a page.

import { recordToServer } from './record-to-server.ts';
import { replayUnderControl } from './replay-control.ts';
import { runtime } from './runtime/runtime.ts';
import type { RecordSetup, ReplaySetup } from './setup.ts';

/** The server wraps this script in a function that takes it. */
declare const RETICK_SETUP: RecordSetup | ReplaySetup;

runtime.served = true;
document.currentScript?.remove();
if ('recording' in RETICK_SETUP) replayUnderControl(RETICK_SETUP);
else recordToServer(RETICK_SETUP);
