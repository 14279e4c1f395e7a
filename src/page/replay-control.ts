import { fromBase64 } from '../format/bytes.ts';
import { exposeToNode, progressOf } from '../run/remote.ts';
import { flatten } from '../state/flat-tree.ts';
import { toStateTree } from '../state/tree.ts';
import { applyAudible } from './dom/audio.ts';
import { advanceAnimations } from './dom/css-clock.ts';
import { silenceMedia } from './dom/media.ts';
import { showView } from './dom/view.ts';
import { windowRealm } from './dom/window-realm.ts';
import { inspect, type TickInspection } from './inspect-tick.ts';
import { publish } from './public-api.ts';
import { realNow } from './runtime/natives.ts';
import { patchGetter } from './runtime/patch.ts';
import { PageReplayer } from './runtime/replayer.ts';
import { runtime } from './runtime/runtime.ts';
import { TOP_HOOK } from './runtime/schema.ts';
import { withoutRecording } from './runtime/tasks.ts';
import { REPLAY_GLOBAL, type ReplayControl, type ReplaySetup } from './setup.ts';

/** Replays tick 0 as the page loads, and leaves the rest to whoever opened the page. */
export function replayUnderControl({
  recording,
  painting,
  inspect: wanted,
  ...options
}: ReplaySetup): void {
  Object.assign(runtime, { painting, audible: false });
  const bytes = fromBase64(recording);
  const replayer = new PageReplayer(windowRealm, bytes, options);
  let seen: (() => TickInspection) | undefined;
  const beforeTick = (): void => {
    if (wanted?.tick === replayer.tick + 1) seen ??= inspect(replayer.checker, wanted.traceTarget);
  };
  let shownTick = -1;
  const show = (): void => {
    if (window.top === window || shownTick === replayer.tick) return;
    shownTick = replayer.tick;
    withoutRecording(() => showView(replayer.reader.read(shownTick).entries));
  };
  // A run that is being compared must reach the tick, whatever it makes of the recording.
  if (wanted) replayer.goOnUnchecked();
  beforeTick();
  const control: ReplayControl = {
    get tick() {
      return replayer.tick;
    },
    get stop() {
      return replayer.stop;
    },
    get watched() {
      return replayer.checker.watched;
    },
    async playTo(tick, budgetMs) {
      await replayer.loaded;
      show();
      const until = realNow() + budgetMs;
      while (replayer.tick < tick && !replayer.stop) {
        beforeTick();
        await replayer.step();
        if (painting) withoutRecording(advanceAnimations);
        show();
        if (realNow() > until) return;
      }
    },
    setAudible(audible) {
      runtime.audible = audible;
      if (!audible) withoutRecording(silenceMedia);
      withoutRecording(applyAudible);
    },
    goOnUnchecked: () => replayer.goOnUnchecked(),
  };
  Object.defineProperty(window, REPLAY_GLOBAL, { value: control });
  exposeToNode({
    open: async () => [],
    async playTo(target, budgetMs) {
      await control.playTo(target, budgetMs);
      const { tick, stop, watched: result } = control;
      return withoutRecording(() => progressOf(tick, stop && { stop, ticks: tick, result }));
    },
    state: () => withoutRecording(() => flatten(toStateTree(control.watched))),
    inspection: () =>
      replayer.tick === wanted?.tick ? withoutRecording(() => seen?.()) : undefined,
  });
  publish(undefined);
  if (window.parent !== window) passForTop();
}

/** The game was recorded as the top window, and in the player it is a frame. */
function passForTop(): void {
  const outer = window.parent;
  for (const key of ['addEventListener', 'removeEventListener'] as const) {
    const own = Object.getPrototypeOf(outer)[key];
    // Only the game's listeners are objects of this realm.
    outer[key] = (...args: unknown[]) =>
      args[1] instanceof Object ? Reflect.apply(window[key], window, args) : own.apply(outer, args);
  }
  Reflect.set(window, 'parent', window);
  patchGetter(window, 'frameElement', () => null);
  const value = (read: unknown): unknown => (read === top ? window : read);
  Object.defineProperty(window, TOP_HOOK, { value });
}
