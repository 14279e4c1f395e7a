import { windowRealm, windowSize } from './dom/window-realm.ts';
import { handOver, publish } from './public-api.ts';
import { PageRecorder } from './runtime/recorder.ts';
import type { StandaloneSetup } from './setup.ts';

/** Records the page with no server of retick's. The page takes the file from `window.retick`. */
export function recordStandalone(setup: StandaloneSetup): void {
  const recorder: PageRecorder = new PageRecorder(windowRealm(), windowSize(), {
    ...setup,

    onWarning: (message) => console.warn(`retick: ${message}`),
    onCrash: (error) => handOver(recorder, error),
  });
  publish(recorder);
}
