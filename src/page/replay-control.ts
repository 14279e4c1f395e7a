import { fromBase64, toBase64 } from '../format/bytes.ts';
import { encodeValue } from '../format/values.ts';
import { applyAudible } from './dom/audio.ts';
import { advanceAnimations } from './dom/css-clock.ts';
import { silenceMedia } from './dom/media.ts';
import { inspect, type TickInspection } from './inspect-tick.ts';
import { publish } from './public-api.ts';
import { realNow } from './runtime/natives.ts';
import { PageReplayer } from './runtime/replayer.ts';
import { runtime } from './runtime/runtime.ts';
import { REPLAY_GLOBAL } from './runtime/schema.ts';
import { withoutRecording } from './runtime/tasks.ts';
import type { Progress, ReplayControl, ReplaySetup } from './setup.ts';

/** Replays tick 0 as the page loads, and leaves the rest to whoever opened the page. */
export function replayUnderControl({
  recording,
  painting,
  inspect: wanted,
  ...options
}: ReplaySetup): void {
  Object.assign(runtime, { painting, audible: false });
  const bytes = fromBase64(recording);
  const replayer = new PageReplayer(bytes, options);
  let seen: (() => TickInspection) | undefined;
  const beforeTick = (): void => {
    if (wanted?.tick === replayer.tick + 1) seen ??= inspect(replayer.checker, wanted.traceTarget);
  };
  // A side of a comparison must reach the tick, whatever it makes of the recording.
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
      const until = realNow() + budgetMs;
      while (replayer.tick < tick && !replayer.stop) {
        beforeTick();
        await replayer.step();
        if (painting) withoutRecording(advanceAnimations);
        if (realNow() > until) return;
      }
    },
    async report(budgetMs) {
      const last = wanted?.tick ?? Number.POSITIVE_INFINITY;
      await control.playTo(last, budgetMs);
      const { tick, stop, checker } = replayer;
      const progress: Progress = { tick, stop, result: stop && checker.watched };
      if (tick === last) progress.inspection = withoutRecording(() => seen?.());
      return toBase64(encodeValue(progress));
    },
    setAudible(audible) {
      runtime.audible = audible;
      if (!audible) withoutRecording(silenceMedia);
      withoutRecording(applyAudible);
    },
    goOnUnchecked: () => replayer.goOnUnchecked(),
  };
  Object.defineProperty(window, REPLAY_GLOBAL, { value: control });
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
}
