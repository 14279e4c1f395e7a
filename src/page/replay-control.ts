import { defined } from '../format/assert.ts';
import { fromBase64 } from '../format/bytes.ts';
import { exposeToNode, progressOf } from '../run/remote.ts';
import { flatten } from '../state/flat-tree.ts';
import { toStateTree } from '../state/tree.ts';
import { answerQuery } from './answer-query.ts';
import { substitutes } from './apis/addresses.ts';
import { applyAudible } from './dom/audio.ts';
import { silenceMedia } from './dom/media.ts';
import { Stills } from './dom/stills.ts';
import { windowRealm } from './dom/window-realm.ts';
import { missingPaint, painter } from './paint/surface.ts';
import { countContexts } from './paint/webgl-state.ts';
import { publish } from './public-api.ts';
import { PageRerunner } from './rerun/page-rerunner.ts';
import { realNow } from './runtime/natives.ts';
import { type Anything, patchGetter } from './runtime/patch.ts';
import { PageReplayer } from './runtime/replayer.ts';
import { runtime } from './runtime/runtime.ts';
import { withoutRecording } from './runtime/tasks.ts';
import {
  REPLAY_GLOBAL,
  type ReplayControl,
  type ReplaySetup,
  type SeekPlan,
  STILLS_BYTES,
} from './setup.ts';

type TickFacts = Pick<ReplayControl, 'tick' | 'watched' | 'thrown'>;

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
  const followsPaint = painting && !query && window.parent !== window;
  Object.assign(runtime, { painting, followsPaint, embedded, audible: false });
  const stills = followsPaint ? new Stills<TickFacts>(STILLS_BYTES) : undefined;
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
  const latest = (): TickFacts => ({
    tick: replayer.tick,
    watched: replayer.checker.watched,
    thrown: checking?.thrown,
  });
  const shown = (): TickFacts => stills?.shown ?? latest();
  const step = async (plan: SeekPlan | undefined): Promise<void> => {
    Object.assign(painter, { tick: replayer.tick + 1, plan: readsPixels ? undefined : plan });
    await replayer.step();
    show();
    const isWanted = plan && replayer.tick >= plan.stillsFrom;
    // A tick that could not be finished leaves the page as no tick had it.
    const isWhole = isWanted && replayer.tick === painter.tick && missingPaint().length === 0;
    withoutRecording(() => (isWhole ? stills?.take(latest()) : stills?.forget()));
  };
  const control: ReplayControl = {
    watch: options.watch,
    get tick() {
      return shown().tick;
    },
    get latestTick() {
      return replayer.tick;
    },
    get earliestTick() {
      return replayer.tick - (stills?.reach ?? 0);
    },
    get stop() {
      return stills?.shown ? undefined : replayer.stop;
    },
    get watched() {
      return shown().watched;
    },
    get thrown() {
      return shown().thrown;
    },
    get outcome() {
      return replayer instanceof PageRerunner ? replayer.outcome : undefined;
    },
    get missingPaint() {
      return missingPaint();
    },
    get webglContexts() {
      return countContexts();
    },
    async playTo(tick, budgetMs, plan) {
      await replayer.loaded;
      show();
      const until = realNow() + budgetMs;
      withoutRecording(() => stills?.show(replayer.tick - tick));
      while (replayer.tick < tick && !replayer.stop) {
        await step(plan);
        if (realNow() > until || (!plan && missingPaint().length > 0)) return;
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
    // The player has several copies of the game, and a listener is an object of its own copy's realm.
    outer[key] = (...args: unknown[]) => {
      const copies = Array.from(outer as ArrayLike<Anything>);
      const copy = copies.find((each) => args[1] instanceof each.Object);
      return copy ? copy[key](...args) : own.apply(outer, args);
    };
  }
  Reflect.set(window, 'parent', window);
  patchGetter(window, 'frameElement', () => null);
  substitutes.set(top ?? outer, window);
}
