// The entry of dist/retick-page.js, whose options are the data attributes of its script tag.

import { joinAsFrame } from './join-as-frame.ts';
import { recordStandalone } from './record-standalone.ts';
import { joined } from './runtime/thread.ts';
import { joinAsWorker } from './worker/join.ts';

function recordPage(): void {
  const { name = location.hostname, version, watch, seed } = document.currentScript?.dataset ?? {};
  recordStandalone({ name, version, watch, seed: seed === undefined ? undefined : Number(seed) });
}

if (typeof document === 'undefined') joinAsWorker();
else if (joined) joinAsFrame();
else recordPage();
