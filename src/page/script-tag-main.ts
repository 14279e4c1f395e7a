// The entry of dist/retick-page.js, whose options are the data attributes of its script tag.
import { windowRealm, windowSize } from './dom/window-realm.ts';
import { joinAsFrame } from './join-as-frame.ts';
import { handOver, publish } from './public-api.ts';
import { PageRecorder } from './runtime/recorder.ts';
import { joined } from './runtime/thread.ts';
import { joinAsWorker } from './worker/join.ts';

function recordPage(): void {
  const { name = location.hostname, version, watch, seed } = document.currentScript?.dataset ?? {};
  const recorder: PageRecorder = new PageRecorder(windowRealm(), windowSize(), {
    name,
    version,
    watch,
    path: location.pathname,
    seed: seed === undefined ? undefined : Number(seed),
    onWarning: (message) => console.warn(`retick: ${message}`),
    onCrash: (error) => handOver(recorder, error),
  });
  publish(recorder);
}

if (typeof document === 'undefined') joinAsWorker();
else if (joined) joinAsFrame();
else recordPage();
