import { messageOf } from '../../format/errors.ts';
import type { Header } from '../../format/header.ts';
import { rulesOf } from '../../format/versions.ts';
import {
  active,
  type DeterministicGlobals,
  natively,
} from '../../sources/deterministic-globals.ts';
import { type PageSession, type Realm, runtime } from './runtime.ts';
import '../../sources/globals/index.ts';
import { GLOBAL_STREAM, streamFor } from '../../sources/random.ts';
import { journaledOffsets, systemZone } from '../../sources/zone.ts';
import { Checker } from './checks.ts';
import { readClock, taskTime } from './clock.ts';
import { listen, realDate, realNow } from './natives.ts';
import { beginTask, holdTask, inGame, taskState } from './tasks.ts';

type Start = Pick<Header, 'seed' | 'startTime' | 'zoneOffsetMinutes'> & Partial<Header>;

/** Sets up what the ordinary globals draw on, and returns what checks the game. */
export function prepare(
  realm: Realm,
  session: PageSession,
  start: Start,
  watch: string | undefined,
): Checker {
  runtime.realm = realm;
  runtime.session = session;
  const generator = streamFor(start.seed, GLOBAL_STREAM);
  const forOthers = streamFor(realDate() >>> 0, 'outside');
  const offsetAt = journaledOffsets(session.recall, systemZone);
  const ask: DeterministicGlobals['recall'] = (_kind, _question, answer) => natively(answer);
  const rules = rulesOf(start.formatVersion);
  runtime.rules = rules;
  active.runGlobals = {
    rules,
    get generator() {
      if (!inGame()) return forOthers;
      runtime.onRandom?.();
      return generator;
    },
    now: () => (inGame() ? start.startTime + Math.floor(readClock()) : realDate()),
    elapsed: () => (inGame() ? readClock() : realNow()),
    offsetAt: (time) => (inGame() ? offsetAt(time) : natively(() => systemZone().offsetAt(time))),
    recall: (kind, question, answer) => (inGame() ? session.recall : ask)(kind, question, answer),
  };
  const forWatch: DeterministicGlobals = {
    rules,
    get generator() {
      return streamFor(start.seed, 'watch');
    },
    now: () => start.startTime + Math.floor(taskTime()),
    elapsed: taskTime,
    offsetAt: () => start.zoneOffsetMinutes * 60_000,
    recall: ask,
  };
  return new Checker(generator, forWatch, watch);
}

/** Patches the realm and begins tick 0, which lasts until the game has loaded. */
export function begin(): void {
  beginTask({ source: 'start', type: '', id: 0, at: 0 });

  listen<ErrorEvent>(globalThis, 'error', ({ error, message }) => {
    if (taskState() !== 'none') runtime.session.threw('error', messageOf(error ?? message), error);
  });
  listen<PromiseRejectionEvent>(globalThis, 'unhandledrejection', ({ reason }) => {
    // Browsers refuse to play sound as a matter of course, and few games catch that.
    if (!(reason instanceof DOMException))
      runtime.session.threw('rejection', messageOf(reason), reason);
  });
  runtime.realm.start(holdTask());
}
