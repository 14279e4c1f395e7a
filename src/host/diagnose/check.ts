import { setImmediate as nextTurn } from 'node:timers/promises';
import { diagnose } from '../../diagnose/diagnose.ts';
import { randomPlay } from '../../diagnose/random-play.ts';
import { loaderIn, surroundingsFor } from '../../diagnose/runs/loader.ts';
import { Recording } from '../../diagnose/runs/recording.ts';
import { Surroundings } from '../../diagnose/runs/surroundings.ts';
import type { Subject } from '../../diagnose/subject.ts';
import { isRetickError, RetickError } from '../../format/errors.ts';
import { checkTickLimit } from '../../format/header.ts';
import { type RecordOptions, recordWith } from '../../run/record.ts';
import { failedVerdict } from '../../run/verdict.ts';
import { screenOf } from '../../run/view.ts';
import { memorySaves } from '../../sources/saves.ts';
import type { Engine } from '../browsers/engines.ts';
import { bundleGame } from '../bundle.ts';
import type { Script } from '../script.ts';
import type { Target } from '../target.ts';
import { sourceReader, subjectOf } from './build.ts';
import { otherEngine } from './engines.ts';
import { browsersIn, type Examined } from './examine.ts';

export type CheckRequest = Pick<RecordOptions, 'params' | 'startTime'> & {
  target: Target;
  ticks: number;
  seed: number;
  /** Seeded random input, unless given. */
  script?: Script;
  locals: readonly unknown[];
  engines: readonly Engine[];
  say(message: string): void;
};

/** Plays the game once, and then replays that play under every condition. */
export async function check(request: CheckRequest): Promise<Examined> {
  const { target, locals, engines, say } = request;
  if (target.kind === 'page') {
    const instead = 'Record the page, and run "retick verify --repeat 5" on the file.';
    throw new RetickError('usage', `check is for module games. ${instead}`);
  }
  const bundle = await bundleGame(target.path);
  const subject = subjectOf(bundle);
  const readSource = sourceReader(bundle);
  let bytes: Uint8Array;
  try {
    bytes = await play(subject, request);
  } catch (error) {
    if (isRetickError(error)) throw error;
    const [at] = subject.framesIn((error as Error)?.stack);
    return { diagnosis: { ...failedVerdict(error), at }, readSource };
  }
  const examination = await diagnose(subject, new Recording(bytes), {
    thorough: true,
    locals,
    engines: browsersIn(engines).map((name) => otherEngine(bundle, name, undefined)),
    doubtsEngines: true,
    say,
  });
  const { diagnosis } = examination;
  const [finding] = diagnosis.findings ?? [];
  if (finding && diagnosis.status === 'match') {
    const message = `No two runs differed, but the game breaks a rule. ${finding.message}`;
    Object.assign(diagnosis, { status: 'rejected', tick: finding.tick, message });
  }
  return { ...examination, readSource };
}

/** Saves stay in memory, so that a check leaves nothing behind. */
async function play(subject: Subject, request: CheckRequest): Promise<Uint8Array> {
  const { ticks, seed, script, params, startTime } = request;
  const surroundings = surroundingsFor(subject);
  const host = { ...memorySaves(), zone: script?.zone, audio: false as const };
  surroundings.enter();
  surroundings.loading = true;
  const run = await recordWith(
    loaderIn(subject, surroundings),
    { seed, params, startTime, host },
    undefined,
  );
  surroundings.loading = false;
  checkTickLimit(run.header, ticks);
  const events = script?.events ?? randomPlay(subject.build.code, screenOf(run.game), ticks, seed);
  try {
    for (let next = 0; run.tick < ticks; ) {
      if (run.awaitsTasks) await nextTurn();
      for (; events[next]?.tick === run.tick + 1; next++) run.input(events[next].event);
      run.step();
    }
  } catch (error) {
    // The file holds what the game threw, and a replay reports it.
    if (isRetickError(error) && error.code === 'limit') throw error;
  }
  const bytes = run.finish();
  Surroundings.leave();
  return bytes;
}
