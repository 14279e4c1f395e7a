import { messageOf } from '../../format/errors.ts';
import { rulesOf } from '../../format/versions.ts';
import {
  active,
  type DeterministicGlobals,
  natively,
} from '../../sources/deterministic-globals.ts';
import { realmTime, startRealmClock } from './clock.ts';
import { RealmChecks } from './realm-checks.ts';
import { here, type PageSession, type Realm, runtime, type Start } from './runtime.ts';
import '../../sources/globals/index.ts';
import { GLOBAL_STREAM, streamFor } from '../../sources/random.ts';
import { journaledOffsets, systemZone } from '../../sources/zone.ts';
import { Checker } from './checks.ts';
import { readClock, taskTime } from './clock.ts';
import { listen, realDate, realNow } from './natives.ts';
import { beginTask, holdTask, inGame, taskState } from './tasks.ts';

const ask: DeterministicGlobals['recall'] = (_kind, _question, answer) => natively(answer);

/** Sets up a page's or a worker's runtime, and returns what checks the game. */
export function prepare(session: PageSession, start: Start, watch?: string): Checker {
  const rules = rulesOf(start.formatVersion);
  Object.assign(runtime, { session, start, rules });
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
  return new Checker(forWatch, watch);
}

/** Begins the stream's first task, which lasts until the game has loaded. */
export function begin(realm: Realm, at: number): void {
  beginTask({ source: 'start', type: '', id: 0, at });
  enter(realm, holdTask());
}

/** Puts a page, a frame or a worker under the thread's recorder or replayer. */
export function enter(realm: Realm, onLoaded: () => void): void {
  const { session, start, rules, realms } = runtime;
  here.realm = realm;
  if (realm.id) startRealmClock();
  // Frames load side by side, so each has a generator of its own.
  const generator = streamFor(start.seed, GLOBAL_STREAM + realm.id);
  const forOthers = streamFor(realDate() >>> 0, 'outside');
  const offsetAt = journaledOffsets(session.recall, systemZone);
  active.runGlobals = {
    rules,
    get generator() {
      if (!inGame()) return forOthers;
      runtime.onRandom?.();
      return generator;
    },
    now: () => (inGame() ? start.startTime + Math.floor(readClock()) : realDate()),
    elapsed: () => (inGame() ? realmTime(readClock()) : realNow()),
    offsetAt: (time) => (inGame() ? offsetAt(time) : natively(() => systemZone().offsetAt(time))),
    recall: (kind, question, answer) => (inGame() ? session.recall : ask)(kind, question, answer),
  };
  realms.push(new RealmChecks(realm, generator));
  realms.sort((a, b) => (a.realm.id < b.realm.id ? -1 : 1));

  listen<ErrorEvent>(globalThis, 'error', ({ error, message }) => {
    if (taskState() !== 'none') runtime.session.threw('error', messageOf(error ?? message), error);
  });
  listen<PromiseRejectionEvent>(globalThis, 'unhandledrejection', ({ reason }) => {
    // Browsers refuse to play sound as a matter of course, and few games catch that.
    if (!(reason instanceof DOMException))
      runtime.session.threw('rejection', messageOf(reason), reason);
  });
  realm.start(onLoaded);
}
