import { diagnose } from '../../diagnose/diagnose.ts';
import type { DebugBuild } from '../../diagnose/module/runs/debug-build.ts';
import { beat } from '../../diagnose/module/runs/heartbeat.ts';
import { loaderIn, sandboxFor } from '../../diagnose/module/runs/loader.ts';
import { Sandbox } from '../../diagnose/module/runs/sandbox.ts';
import { Recording } from '../../diagnose/recording.ts';
import { concatBytes } from '../../format/bytes.ts';
import { isRetickError, RetickError } from '../../format/errors.ts';
import { checkGame, type Game } from '../../run/game.ts';
import type { RecordOptions } from '../../run/record.ts';
import type { TickObserver } from '../../run/recorder.ts';
import { failedVerdict } from '../../run/verdict.ts';
import { screenOf } from '../../run/view.ts';
import { memorySaves } from '../../sources/saves.ts';
import type { Engine } from '../browsers/engines.ts';
import { bundleGame } from '../build/bundle.ts';
import type { RecordingFile } from '../files/recording-file.ts';
import { debugBuildOf, sourceReader } from '../games/module/debug-build.ts';
import type { Target } from '../games/open-game.ts';
import type { Script } from '../scripts/json-lines.ts';
import { randomInput, type TimedInput } from '../scripts/random-input.ts';
import { recordHeadless } from '../scripts/record-headless.ts';
import { browsersIn, type Examined } from './diagnose-files.ts';
import { otherEngine } from './engines.ts';

type CheckRequest = Pick<RecordOptions, 'params' | 'startTime'> & {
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
  const debugBuild = debugBuildOf(bundle);
  const readSource = sourceReader(bundle);
  let bytes: Uint8Array;
  try {
    bytes = await play(debugBuild, request);
  } catch (error) {
    if (isRetickError(error)) throw error;
    const [at] = debugBuild.framesIn((error as Error)?.stack);
    return { diagnosis: { ...failedVerdict(error), at }, readSource };
  }
  const examination = await diagnose(debugBuild, new Recording(bytes), {
    thorough: true,
    locals,
    engines: browsersIn(engines).map((name) => otherEngine(bundle, name, undefined)),
    doubtsEngines: true,
    say,
  });
  const { diagnosis } = examination;
  if (diagnosis.status === 'crashed') {
    // The user knows of no recording.
    const when = ` at tick ${diagnosis.tick}`;
    diagnosis.message = diagnosis.message?.replace(', as when recorded', when);
  }
  return { ...examination, readSource };
}

/** The saves and the recording stay in memory, so that a check leaves nothing behind. */
async function play(debugBuild: DebugBuild, request: CheckRequest): Promise<Uint8Array> {
  const { ticks, seed, params, startTime } = request;
  const sandbox = sandboxFor(debugBuild);
  const load = loaderIn(debugBuild, sandbox);
  let game: Game;
  // Random input needs the screen's size, so it is made only once the game has loaded.
  function* randomEvents(): Generator<TimedInput> {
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
  const file: Pick<RecordingFile, 'path' | 'append' | 'finish'> = {
    get path() {
      return pieces.length > 0 ? 'memory' : undefined;
    },
    append: (piece) => void pieces.push(piece),
    finish: () => 'memory',
  };
  sandbox.runsTasks = true;
  sandbox.enter();
  try {
    const options = { seed, params, startTime, host };
    await recordHeadless(loader, options, file, {
      script,
      ticks,
      observer,
    });
    return concatBytes(pieces);
  } finally {
    Sandbox.leave();
  }
}
