// The entry of dist/retick-page.js, whose options are the data attributes of its script tag.
import { windowRealm } from './dom/window-realm.ts';
import { handOver, publish } from './public-api.ts';
import { PageRecorder } from './runtime/recorder.ts';

const { name = location.hostname, version, watch, seed } = document.currentScript?.dataset ?? {};
const recorder: PageRecorder = new PageRecorder(windowRealm, {
  name,
  version,
  watch,
  seed: seed === undefined ? undefined : Number(seed),
  onWarning: (message) => console.warn(`retick: ${message}`),
  onCrash: (error) => handOver(recorder, error),
});
publish(recorder);
