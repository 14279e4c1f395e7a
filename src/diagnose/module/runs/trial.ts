import type { TickRecord } from '../../../format/block-reader.ts';
import { messageOf } from '../../../format/errors.ts';
import type { Game, Place } from '../../../run/game.ts';
import { Playback } from '../../../run/playback.ts';
import type { Simulation } from '../../../run/simulation.ts';
import { digestToHex } from '../../../state/digest.ts';
import type { Recording } from '../../recording.ts';
import { Tracer } from '../heap/access-logger.ts';
import { reachable } from '../heap/checkpoint.ts';
import type { Scope } from '../heap/hidden.ts';
import type { Condition } from './condition.ts';
import type { Subject } from './debug-build.ts';
import { blankScreen, drawFrames, missingGlobals, type Screen } from './drawing.ts';
import { beat } from './heartbeat.ts';
import { loaderIn, surroundingsFor } from './loader.ts';
import { type CodeNames, nameCode, relinker } from './relink.ts';
import { rootsOf } from './roots.ts';
import { Surroundings } from './sandbox.ts';

/** One way of running one recording with one build. */
export type Side = { subject: Subject; recording: Recording; condition: Condition };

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
export const phaseOfTick = (tick: number): Place['phase'] => (tick === 0 ? 'setup' : 'update');

// Finding what is unreachable takes a walk, so a larger heap is collected less often.
const OBJECTS_PER_TICK = 400;
const PROMISE_CHAIN = 8;

/** One run of a recording under a condition. It goes on whether or not it agrees with the file. */
export class Trial {
  readonly side: Side;
  readonly surroundings: Surroundings;
  readonly tracer: Tracer | undefined;
  playback!: Playback;
  /** How many steps it has taken. */
  position = 0;
  /** The last tick's record, unless that tick failed. */
  record: TickRecord | undefined;
  /** The first thing that `draw` threw, and after which tick. */
  drawFailure: { thrown: unknown; tick: number } | undefined;
  codeNames: CodeNames | undefined;
  private readonly screenFor: (game: Game) => Screen;
  private readonly restoresAt: Set<number>;
  private screen: Screen | undefined;
  private missing: string[] | undefined;
  private collectsEvery: number | undefined;

  private constructor(side: Side, { traced, screenFor = blankScreen }: TrialOptions) {
    const { subject, condition } = side;
    this.side = side;
    this.screenFor = screenFor;
    this.surroundings = surroundingsFor(subject);
    this.restoresAt = new Set(condition.restoresAt);
    const needsHeap = traced || condition.restoresAt || condition.collects;
    this.tracer = needsHeap ? new Tracer(subject.instrumented, this.surroundings) : undefined;
  }

  /** Loads a fresh instance, and stands before its first step. */
  static async start(side: Side, options: TrialOptions = {}): Promise<Trial> {
    const trial = new Trial(side, options);
    const { subject, recording, condition } = side;
    const loader = loaderIn(subject, trial.surroundings, trial.tracer);
    const { local } = condition;
    trial.playback = await trial.loading(() => Playback.open(loader, recording.bytes, { local }));
    if (options.watchedLocal) trial.playback.start.local = options.watchedLocal;
    if (condition.earlierTicks !== undefined) {
      await trial.runTo(stepOfTick(condition.earlierTicks) + 1);
      trial.position = 0;
    }
    const { playback, simulation } = trial;
    const reloaded = condition.reloads && (await trial.loading(() => playback.loadInstance()));
    playback.restart(reloaded || simulation.instance);
    return trial;
  }

  get simulation(): Simulation {
    return this.playback.simulation;
  }

  get roots(): Scope {
    Surroundings.leave();
    return rootsOf(this.simulation, this.tracer?.moduleScope, this.surroundings.globals);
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
    this.surroundings.enter();
    if (!isTickStep(step)) return step === 0 ? undefined : this.beforeTick(tickOfStep(step));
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
    const { subject, recording, condition } = this.side;
    const { startTime, ticksPerSecond } = recording.header;
    this.screen ??= this.screenFor(simulation.game);
    this.missing ??= missingGlobals(subject.build.code);
    this.surroundings.enter();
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
    Surroundings.leave();
  }

  private begin(tick: number, phase: Place['phase']): void {
    const { subject, condition } = this.side;
    beat({ subject, condition, tick, phase });
  }

  private runTick(): void {
    const { playback, surroundings } = this;
    const tick = playback.tick + 1;
    playback.stop = undefined;
    this.begin(tick, phaseOfTick(tick));
    surroundings.logic = { tick, nowMs: (tick * 1000) / playback.header.ticksPerSecond };
    this.record = playback.advance();
    surroundings.logic = undefined;
    if (tick === 0 && this.restoresAt.size > 0) {
      this.codeNames = nameCode(this.roots, this.simulation.game);
    }
  }

  private beforeTick(tick: number): Promise<unknown> | undefined {
    const { recording, condition } = this.side;
    const { draws, from = 0, collects, yields } = condition;
    if (this.restoresAt.has(tick - 1)) return this.restoreAfresh();
    if (tick < from) return undefined;
    if (collects && (tick - from) % (this.collectsEvery ?? 1) === 0) this.collect();
    if (yields) this.surroundings.runTimers((tick * 1000) / recording.header.ticksPerSecond);
    if (draws === 'recorded' && recording.draws[tick] > 0) this.draw(recording.draws[tick]);
    else if (typeof draws === 'number' && (tick - 1) % draws === 0) this.draw(1, 0.5);
    return yields ? settlePromises() : undefined;
  }

  private collect(): void {
    if (!this.surroundings.awaitsCollection) return;
    const alive = reachable(this.roots, { followsWeak: false });
    this.collectsEvery ??= Math.ceil(alive.size / OBJECTS_PER_TICK);
    this.surroundings.enter();
    this.surroundings.collect(alive);
  }

  /** The fresh instance runs `setup` first, as it does when a player opens a replay and seeks. */
  private async restoreAfresh(): Promise<void> {
    const { playback } = this;
    const snapshot = this.simulation.snapshot();
    const { running } = playback;
    const oldNames = this.codeNames as CodeNames;
    this.surroundings.forget();
    playback.restart(await this.loading(() => playback.loadInstance()));
    this.runTick();
    this.surroundings.enter();
    this.simulation.restore(snapshot, relinker(oldNames, this.codeNames as CodeNames));
    playback.running = running;
    playback.lastHash = undefined;
  }

  private async loading<Loaded>(load: () => Promise<Loaded>): Promise<Loaded> {
    this.surroundings.enter();
    this.surroundings.loading = true;
    this.begin(0, 'module');
    try {
      return await load();
    } finally {
      this.surroundings.loading = false;
    }
  }
}

async function settlePromises(): Promise<void> {
  for (let link = 0; link < PROMISE_CHAIN; link++) await undefined;
}
