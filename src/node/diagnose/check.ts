import { diagnose } from '../../diagnose/diagnose.ts';
import type { DiagnosisResult } from '../../diagnose/diagnosis.ts';
import type { ConditionName } from '../../diagnose/module/runs/condition.ts';
import type { DebugBuild } from '../../diagnose/module/runs/debug-build.ts';
import { beat } from '../../diagnose/module/runs/heartbeat.ts';
import { loaderIn, sandboxFor } from '../../diagnose/module/runs/loader.ts';
import { Sandbox } from '../../diagnose/module/runs/sandbox.ts';
import { Recording } from '../../diagnose/recording.ts';
import { concatBytes } from '../../format/bytes.ts';
import { isRetickError, messageOf } from '../../format/errors.ts';
import { printable } from '../../format/text.ts';
import { checkGame, type Game } from '../../run/game.ts';
import type { RecordOptions } from '../../run/record.ts';
import type { TickObserver } from '../../run/recorder.ts';
import { screenOf } from '../../run/view.ts';
import { memorySaves } from '../../sources/saves.ts';
import type { Engine } from '../browsers/engines.ts';
import type { GameDriver } from '../driver/driver.ts';
import { openModuleTracer } from '../games/module/tracer.ts';
import { randomInput } from '../scripts/random-input.ts';
import { type RecordingSink, recordHeadless } from '../scripts/record-headless.ts';
import type { Script, ScriptEvent } from '../scripts/script.ts';
import { withTracer } from './diagnose-files.ts';

type CheckRequest = Pick<RecordOptions, 'params' | 'startTime'> & {
  game: GameDriver;
  tickTimeout: number;
  ticks: number;
  seed: number;
  /** Seeded random input, unless given. */
  script?: Script;
  locals: readonly unknown[];
  engines: readonly Engine[];
  conditions?: readonly ConditionName[];
  say(message: string): void;
};

/** Plays the game once, and then replays that play under every condition. */
export async function check(request: CheckRequest): Promise<DiagnosisResult> {
  const { game, locals, engines, conditions, tickTimeout, say } = request;
  const tracer = await openModuleTracer(game, {
    thorough: true,
    locals,
    engines,
    conditions,
    tickTimeout,
    say,
  });
  const playing = play(tracer.debugBuild, request);
  // A wrong flag or a malformed game fails the command. What the game throws is a verdict.
  await playing.catch((error) => {
    if (isRetickError(error)) throw error;
  });
  return withTracer(tracer, async () => {
    const { bytes, thrown } = await playing;
    const result = await diagnose(tracer, new Recording(bytes));
    const { diagnosis } = result;
    if (diagnosis.status === 'crashed') {
      // The user knows of no recording.
      const message = `The game threw at tick ${diagnosis.tick}: ${messageOf(thrown)}`;
      diagnosis.message = printable(message, 1000);
    }
    return result;
  });
}

/** The saves and the recording stay in memory, so that a check leaves nothing behind. */
async function play(
  debugBuild: DebugBuild,
  request: CheckRequest,
): Promise<{ bytes: Uint8Array; thrown: unknown }> {
  const { ticks, seed, params, startTime } = request;
  const sandbox = sandboxFor(debugBuild);
  const load = loaderIn(debugBuild, sandbox);
  let game: Game;
  // Random input needs the screen's size, so it is made only once the game has loaded.
  function* randomEvents(): Generator<ScriptEvent> {
    yield* randomInput(debugBuild.build.code, screenOf(game), ticks, seed);
  }
  const script = request.script ?? { events: randomEvents(), ticks };
  const loader = Object.assign(async () => {
    beat({ debugBuild, tick: 0, phase: 'module' });
    sandbox.loading = true;
    game = checkGame(await load());
    sandbox.loading = false;
    beat({ debugBuild, tick: 0, phase: 'setup' });
    return game;
  }, load);
  const observer: TickObserver = {
    afterTick: ({ tick }) => beat({ debugBuild, tick: tick + 1, phase: 'update' }),
    attachments: () => [],
  };
  const host = { ...memorySaves(), zone: request.script?.zone, audio: false as const };
  // The pieces of a recording, joined, are one too.
  const pieces: Uint8Array[] = [];
  const sink: RecordingSink = { append: (piece) => pieces.push(piece), finish: () => undefined };
  sandbox.runsTasks = true;
  sandbox.enter();
  try {
    // The report has the warnings.
    const options = { seed, params, startTime, host, onWarning: () => {} };
    const { thrown } = await recordHeadless(loader, options, sink, { script, ticks, observer });
    return { bytes: concatBytes(pieces), thrown };
  } finally {
    Sandbox.leave();
  }
}
