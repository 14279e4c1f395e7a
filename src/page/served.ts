// The entry of the script that retick's server puts first in a page.
import { replayUnderControl } from './control.ts';
import type { RecordSetup, ReplaySetup } from './setup.ts';
import { stage } from './stage.ts';
import { recordToServer } from './uplink.ts';

/** The server wraps this script in a function that takes it. */
declare const RETICK_SETUP: RecordSetup | ReplaySetup;

stage.served = true;
document.currentScript?.remove();
if ('recording' in RETICK_SETUP) replayUnderControl(RETICK_SETUP);
else recordToServer(RETICK_SETUP);
