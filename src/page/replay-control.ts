import { defined } from '../format/assert.ts';
import { fromBase64 } from '../format/bytes.ts';
import { exposeToNode, progressOf } from '../run/remote.ts';
import { flatten } from '../state/flat-tree.ts';
import { toStateTree } from '../state/tree.ts';
import { answerQuery } from './answer-query.ts';
import { substitutes } from './apis/addresses.ts';
import { isPictureWhole } from './apis/skipped-paint.ts';
import { applyAudible } from './dom/audio.ts';
import { silenceMedia } from './dom/media.ts';
import { windowRealm } from './dom/window-realm.ts';
import { publish } from './public-api.ts';
import { PageRerunner } from './rerun/page-rerunner.ts';
import { realNow } from './runtime/natives.ts';
import { patchGetter } from './runtime/patch.ts';
import { PageReplayer } from './runtime/replayer.ts';
import { runtime } from './runtime/runtime.ts';
import { withoutRecording } from './runtime/tasks.ts';
import { REPLAY_GLOBAL, type ReplayControl, type ReplaySetup } from './setup.ts';

/** Replays tick 0 as the page loads, and leaves the rest to whoever opened the page. */
export function replayUnderControl({
  recording,
  painting,
  readsPixels,
  rerun,
  query,
  embedded,
  ...options
}: ReplaySetup): void {
  if (embedded) addImportMap(embedded.imports);
  Object.assign(runtime, { painting, embedded, audible: false });
  const replayer = new (rerun ? PageRerunner : PageReplayer)(
    windowRealm(),
    fromBase64(recording),
    options,
  );
  const checking = replayer instanceof PageReplayer ? replayer : undefined;
  const answering = query && answerQuery(replayer, query);
  let shownTick = -1;
  const show = (): void => {
    if (!painting || shownTick === replayer.tick) return;
    shownTick = replayer.tick;
    withoutRecording(() => {
      const entries = window.top === window ? [] : replayer.entries;
      for (const { realm } of runtime.realms) realm.show?.(entries);
    });
  };
  const control: ReplayControl = {
    watch: options.watch,
    get tick() {
      return replayer.tick;
    },
    get stop() {
      return replayer.stop;
    },
    get watched() {
      return replayer.checker.watched;
    },
    get thrown() {
      return checking?.thrown;
    },
    get outcome() {
      return replayer instanceof PageRerunner ? replayer.outcome : undefined;
    },
    get isPictureWhole() {
      return isPictureWhole();
    },
    async playTo(tick, budgetMs, paintFrom = 0) {
      await replayer.loaded;
      show();
      const until = realNow() + budgetMs;
      while (replayer.tick < tick && !replayer.stop) {
        runtime.seeking = replayer.tick + 1 < paintFrom && !readsPixels;
        await replayer.step();
        show();
        if (realNow() > until) return;
      }
    },
    answer: (budgetMs) => defined(answering, 'only a query is answered')(budgetMs),
    setAudible(audible) {
      runtime.audible = audible;
      if (!audible) withoutRecording(silenceMedia);
      withoutRecording(applyAudible);
    },
    goOnUnchecked: () => checking?.goOnUnchecked(),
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
    inspection: () => checking?.inspection,
    outcome: () => control.outcome,
    answer: control.answer,
  });
  publish(undefined);
  if (window.parent !== window) passForTop();
}

/** It stays in force without its element, which the recording lacks. */
function addImportMap(imports: Record<string, string>): void {
  const script = document.createElement('script');
  document.head
    .appendChild(Object.assign(script, { type: 'importmap', text: JSON.stringify({ imports }) }))
    .remove();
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
  substitutes.set(top ?? outer, window);
}
