import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { isRetickError } from '../../format/errors.ts';
import { checkTickLimit } from '../../format/header.ts';
import type { SourceLocation } from '../../format/source-location.ts';
import type { GameLoader } from '../../run/bundled.ts';
import { checkGame, identityOf } from '../../run/game.ts';
import { type RecordOptions, recordWith } from '../../run/record.ts';
import type { Recorder, TickObserver } from '../../run/recorder.ts';
import type { Script } from './script.ts';

type HeadlessPlay = {
  script: Script;
  ticks: number;
  /** Calls `draw` after every so many ticks. */
  drawEvery?: number;
  observer?: TickObserver;
  /** Ends the recording early, and cleanly. */
  signal?: AbortSignal;
};

/** What a recording came to. It has no `file` if the game failed before `setup`. */
export type Recorded = {
  file?: string;
  ticks: number;
  result?: unknown;
  thrown?: unknown;
  /** Without it, a tick threw, and the file holds the crash. With it, all ticks are sound. */
  thrownBy?: 'draw' | 'result';
  at?: SourceLocation;
};

/** Where the pieces go. `finish` gets the whole file if there is one, and gives its path. */
export type RecordingSink = {
  append(piece: Uint8Array): unknown;
  finish(bytes?: Uint8Array): string | undefined;
};

const TURN_TICKS = 256;
const TURN_MS = 200;
// At full speed the run would be over before any task that waits for something has an outcome.
const MAX_TASK_WAIT_MS = 5000;

export async function recordHeadless(
  loader: GameLoader,
  options: RecordOptions,
  sink: RecordingSink,
  { script, ticks, drawEvery, observer, signal }: HeadlessPlay,
): Promise<Recorded> {
  let failedWrite: unknown;
  let hasBegun = false;
  // A timer may be the caller, so a failure is kept for the loop to throw.
  const onChunk = (piece: Uint8Array): void => {
    try {
      if (!failedWrite) sink.append(piece);
      hasBegun ||= !failedWrite;
    } catch (error) {
      failedWrite = error;
    }
  };
  const checkedLoader = Object.assign(async () => {
    const game = checkGame(await loader());
    checkTickLimit({ kind: 'module', ...identityOf(game) }, ticks);
    return game;
  }, loader);

  const markers = new Map<number, string[]>();
  for (const { tick, name } of script.markers ?? []) {
    if (!markers.get(tick)?.push(name)) markers.set(tick, [name]);
  }

  const events = script.events[Symbol.iterator]();
  let run: Recorder<unknown> | undefined;
  let result: unknown;
  let thrown: unknown;
  let thrownBy: Recorded['thrownBy'];
  try {
    run = await recordWith(checkedLoader, { ...options, onChunk }, observer, markers.get(0));
    let next = events.next();
    let turnDueAt = 0;
    for (let waitedMs = 0; run.tick < ticks && !failedWrite && !signal?.aborted; ) {
      // Tasks need turns of the event loop to finish, and so does a signal to arrive.
      if (run.awaitsTasks || run.tick % TURN_TICKS === 0 || performance.now() > turnDueAt) {
        await nextTurn();
        turnDueAt = performance.now() + TURN_MS;
      }
      waitedMs = run.awaitsTasks ? waitedMs : 0;
      if (run.awaitsTasks && waitedMs < MAX_TASK_WAIT_MS) waitedMs += await waitOneTick(run);
      const tick = run.tick + 1;
      for (; next.value?.tick === tick; next = events.next()) run.input(next.value.event);
      for (const name of markers.get(tick) ?? []) run.bookmark(name);
      run.step();
      if (!drawEvery || tick % drawEvery !== 0) continue;
      thrownBy = 'draw';
      run.draw();
      thrownBy = undefined;
    }
    // The last check comes first, since `result` may sort or otherwise change the state.
    run.finish();
    thrownBy = 'result';
    result = run.result();
  } catch (error) {
    if (!hasBegun) throw failedWrite ?? error;
    thrown = error ?? new Error(`The game threw ${error}.`);
  }
  events.return?.();
  const bytes = run?.finish();
  if (failedWrite) throw failedWrite;
  const path = sink.finish(bytes);
  if (isRetickError(thrown) && thrown.code === 'limit') throw thrown;
  const ended = thrown === undefined ? { result } : { thrown, thrownBy };
  return { file: path, ticks: run?.tick ?? 0, ...ended };
}

/** Waits one tick of real time, or until no task is running, and returns how long that took. */
async function waitOneTick(run: Recorder<unknown>): Promise<number> {
  const start = performance.now();
  const due = start + 1000 / run.header.ticksPerSecond;
  while (run.awaitsTasks && performance.now() < due) await sleep(1);
  return performance.now() - start;
}
