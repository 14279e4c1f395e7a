import { defined } from '../../../format/assert.ts';
import type { TickRecord } from '../../../format/block-reader.ts';
import { messageOf } from '../../../format/errors.ts';
import {
  formatLocation,
  phaseOfTick,
  type SourceLocation,
} from '../../../format/source-location.ts';
import { type Interpreter, interpreterOf } from '../../../query/interpreter.ts';
import type { Game } from '../../../run/game.ts';
import { Playback } from '../../../run/playback.ts';
import type { Simulation } from '../../../run/simulation.ts';
import { digestToHex } from '../../../state/digest.ts';
import { type StateTree, toStateTree } from '../../../state/tree.ts';
import type { Recording } from '../../recording.ts';
import { AccessLogger } from '../heap/access-logger.ts';
import { reachable } from '../heap/checkpoint.ts';
import type { Scope } from '../heap/hidden.ts';
import type { Condition } from './condition.ts';
import type { DebugBuild } from './debug-build.ts';
import { blankScreen, drawFrames, missingGlobals, type Screen } from './drawing.ts';
import { beat } from './heartbeat.ts';
import { loaderIn, sandboxFor } from './loader.ts';
import { type CodeNames, nameCode, relinker } from './relink.ts';
import { rootsOf } from './roots.ts';
import { Sandbox } from './sandbox.ts';

/** One way of running one recording with one build. */
export type RunConfig = { debugBuild: DebugBuild; recording: Recording; condition: Condition };

export type TrialOptions = {
  traced?: boolean;
  screenFor?(game: Game): Screen;
  /** Stands in for the condition's `local`, without being copied. */
  watchedLocal?: object;
};

/** A trial takes two steps a tick: what happens before the tick, such as drawing, and the tick. */
export const stepOfTick = (tick: number): number => 2 * tick + 1;
export const tickOfStep = (step: number): number => step >> 1;
export const isTickStep = (step: number): boolean => step % 2 === 1;

// Finding what is unreachable takes a walk, so a larger heap is collected less often.
const OBJECTS_PER_TICK = 400;
const PROMISE_CHAIN = 8;

/** One run of a recording under a condition. It goes on whether or not it agrees with the file. */
export class Trial {
  readonly config: RunConfig;
  readonly sandbox: Sandbox;
  readonly logger: AccessLogger | undefined;
  playback!: Playback;
  /** Its next step. A file that starts from a snapshot has none before that tick's. */
  position: number;
  private readonly firstStep: number;
  /** The last tick's record, unless that tick failed. */
  record: TickRecord | undefined;
  /** The first thing that `draw` threw, and after which tick. */
  drawFailure: { thrown: unknown; tick: number } | undefined;
  codeNames: CodeNames | undefined;
  /** The lines at which `pairs` could have had another order, by `formatLocation`. */
  readonly unorderedLoops = new Map<string, SourceLocation>();
  private readonly screenFor: (game: Game) => Screen;
  private readonly restoresAt: Set<number>;
  private screen: Screen | undefined;
  private missing: string[] | undefined;
  private collectsEvery: number | undefined;

  private constructor(config: RunConfig, { traced, screenFor = blankScreen }: TrialOptions) {
    const { debugBuild, condition } = config;
    this.config = config;
    this.firstStep = stepOfTick(config.recording.reader.firstTick) - 1;
    this.position = this.firstStep;
    this.screenFor = screenFor;
    this.sandbox = sandboxFor(debugBuild);
    this.restoresAt = new Set(condition.restoresAt);
    const needsHeap =
      debugBuild.build.traceable && (traced || condition.restoresAt || condition.collects);
    this.logger = needsHeap ? new AccessLogger(debugBuild.instrumented, this.sandbox) : undefined;
  }

  /** Loads a fresh instance, and stands before its first step. */
  static async start(config: RunConfig, options: TrialOptions = {}): Promise<Trial> {
    const trial = new Trial(config, options);
    const { debugBuild, recording, condition } = config;
    const loader = loaderIn(debugBuild, trial.sandbox, trial.logger);
    const { local } = condition;
    trial.playback = await trial.loading(() => Playback.open(loader, recording.bytes, { local }));
    if (options.watchedLocal) trial.playback.start.local = options.watchedLocal;
    if (condition.earlierTicks !== undefined) {
      const lastStep = trial.firstStep + stepOfTick(condition.earlierTicks);
      await trial.runTo(Math.min(lastStep, stepOfTick(recording.lastTick)) + 1);
      trial.position = trial.firstStep;
    }
    const { playback, simulation } = trial;
    const reloaded = condition.reloads && (await trial.loading(() => playback.loadInstance()));
    playback.restart(reloaded || simulation.instance);
    const { reorders } = condition;
    if (reorders) {
      trial.interpreter?.reorderKeys((line) => {
        trial.unorderedLoops.set(formatLocation(line), line);
        return reorders === true || reorders.includes(formatLocation(line));
      });
    }
    return trial;
  }

  get simulation(): Simulation {
    return this.playback.simulation;
  }

  get interpreter(): Interpreter | undefined {
    return interpreterOf(this.simulation.game);
  }

  get accessLogger(): AccessLogger {
    return defined(this.logger, 'a traced run is instrumented');
  }

  get roots(): Scope {
    Sandbox.leave();
    return rootsOf(this.simulation, this.logger?.moduleScope, this.sandbox.globals);
  }

  /** Equal for two trials whose last tick came to the same. */
  get outcome(): string {
    const { playback } = this;
    try {
      return digestToHex(playback.hashNow()) + (this.record ? '' : playback.stop?.message);
    } catch (error) {
      return messageOf(error);
    }
  }

  /** Returns a promise only where it must, since waiting lets the game's own promises run. */
  step(): Promise<unknown> | undefined {
    const step = this.position++;
    this.sandbox.enter();
    if (!isTickStep(step))
      return step === this.firstStep ? undefined : this.beforeTick(tickOfStep(step));
    this.runTick();
    return undefined;
  }

  /** Calls `onArrival` before any promise of the game's can run. */
  async runTo<Seen>(position: number, onArrival?: (trial: Trial) => Seen): Promise<Seen> {
    while (this.position < position) {
      const waiting = this.step();
      if (waiting) await waiting;
    }
    return onArrival?.(this) as Seen;
  }

  /** Whether it moves to a fresh instance in this step. */
  restoresIn(step: number): boolean {
    return !isTickStep(step) && this.restoresAt.has(tickOfStep(step) - 1);
  }

  draw(count = 1, alpha = 0): void {
    const { simulation } = this;
    const { debugBuild, recording, condition } = this.config;
    const { startTime, ticksPerSecond } = recording.header;
    this.screen ??= this.screenFor(simulation.game);
    this.missing ??= missingGlobals(debugBuild.build.code);
    this.sandbox.enter();
    this.begin(simulation.tick + 1, 'draw');
    simulation.gate.open = Boolean(condition.opensContext);
    try {
      const frames = { count, alpha, startTime, tickMs: 1000 / ticksPerSecond };
      drawFrames(simulation, this.screen, this.missing, frames);
    } catch (thrown) {
      this.drawFailure ??= { thrown, tick: simulation.tick };
    } finally {
      simulation.gate.open = false;
    }
  }

  dispose(): void {
    this.playback.dispose();
    Sandbox.leave();
  }

  private begin(tick: number, phase: SourceLocation['phase']): void {
    const { debugBuild, condition } = this.config;
    beat({ debugBuild, condition, tick, phase });
  }

  private runTick(): void {
    const { playback, sandbox } = this;
    const tick = playback.tick + 1;
    playback.stop = undefined;
    this.begin(tick, phaseOfTick(tick));
    sandbox.logic = { tick, nowMs: (tick * 1000) / playback.header.ticksPerSecond };
    this.record = playback.advance();
    sandbox.logic = undefined;
    if (tick > playback.reader.firstTick || this.restoresAt.size === 0) return;
    if (this.interpreter) this.interpreter.noteOutside();
    else this.codeNames = nameCode(this.roots, this.simulation.game);
  }

  private beforeTick(tick: number): Promise<unknown> | undefined {
    const { recording, condition } = this.config;
    const { draws, from = 0, collects, yields } = condition;
    if (this.restoresAt.has(tick - 1)) return this.restoreAfresh();
    if (tick < from) return undefined;
    if (collects && (tick - from) % (this.collectsEvery ?? 1) === 0) this.collect();
    if (yields) this.sandbox.runTimers((tick * 1000) / recording.header.ticksPerSecond);
    if (draws === 'recorded' && recording.draws[tick] > 0) this.draw(recording.draws[tick]);
    else if (typeof draws === 'number' && (tick - 1) % draws === 0) this.draw(1, 0.5);
    return yields ? settlePromises() : undefined;
  }

  private collect(): void {
    if (!this.sandbox.awaitsCollection) return;
    const alive = reachable(this.roots, { followsWeak: false });
    this.collectsEvery ??= Math.ceil(alive.size / OBJECTS_PER_TICK);
    this.sandbox.enter();
    this.sandbox.collect(alive);
  }

  /** The fresh instance runs `setup` first, as it does when a player opens a replay and seeks. */
  private async restoreAfresh(): Promise<void> {
    const { playback, interpreter } = this;
    // A snapshot of a VM is whole, but a player who joins from the saved state has only that.
    if (interpreter) return interpreter.resetOutside();
    const snapshot = this.simulation.snapshot();
    if (this.config.condition.keepsInstance) return this.simulation.restore(snapshot);
    const { running } = playback;
    const namesNow = (): CodeNames => defined(this.codeNames, 'a run that restores names its code');
    const oldNames = namesNow();
    this.sandbox.forget();
    playback.restart(await this.loading(() => playback.loadInstance()));
    this.runTick();
    this.sandbox.enter();
    this.simulation.restore(snapshot, relinker(oldNames, namesNow()));
    playback.running = running;
    playback.lastHash = undefined;
  }

  private async loading<Loaded>(load: () => Promise<Loaded>): Promise<Loaded> {
    this.sandbox.enter();
    this.sandbox.loading = true;
    this.begin(0, 'module');
    try {
      return await load();
    } finally {
      this.sandbox.loading = false;
    }
  }
}

async function settlePromises(): Promise<void> {
  for (let link = 0; link < PROMISE_CHAIN; link++) await undefined;
}

/** What a run has after a tick: all that its hash counts. */
export type TickState = { state: StateTree; randomDraws: Record<string, number> };

export function tickStateOf({ simulation }: Trial): TickState {
  const { state, game, generators } = simulation;
  return { state: toStateTree(state, game), randomDraws: generators.positions() };
}
