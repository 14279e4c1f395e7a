import { phaseOfTick, type SourceLocation } from '../../../format/source-location.ts';
import type { Log } from '../heap/access-logger.ts';
import { Checkpoint } from '../heap/checkpoint.ts';
import {
  isTickStep,
  type RunConfig,
  stepOfTick,
  Trial,
  type TrialOptions,
  tickOfStep,
} from '../runs/trial.ts';

// Each mark lies this many times as far back as the one after it.
const MARK_SPACING = 6;
const WIDEST_GAP = { steps: 8192, share: 1 / 12 };

/** An instrumented run that can stand at any step, earlier ones too. */
export class RewindableRun {
  readonly config: RunConfig;
  trial!: Trial;
  /** Positions that are quick to go back to, latest first. They lie closest near the fault. */
  readonly marks: number[] = [];
  /** False once it has turned out that only a replay from the start restores this game. */
  rewinds = true;
  private readonly options: TrialOptions;
  private readonly saved = new Map<number, () => void>();
  private spoiled = true;

  constructor(config: RunConfig, faultStep: number, options: TrialOptions = {}) {
    this.config = config;
    this.options = { ...options, traced: true };
    const widestGap = Math.max(WIDEST_GAP.steps, Math.ceil(faultStep * WIDEST_GAP.share));
    const firstStep = stepOfTick(config.recording.reader.firstTick) - 1;
    for (
      let back = 1;
      back < faultStep - firstStep;
      back = Math.min(back * MARK_SPACING, back + widestGap)
    ) {
      this.marks.push(faultStep - back);
    }
    this.marks.push(firstStep);
  }

  /** Says that the run has been tampered with, and must not go on from here. */
  spoil(): void {
    this.spoiled = true;
  }

  async goTo(position: number): Promise<Trial> {
    const nearest = Math.max(-1, ...[...this.saved.keys()].filter((each) => each <= position));
    const present = this.spoiled || this.trial.position > position ? -1 : this.trial.position;
    if (this.rewinds && nearest > present) this.saved.get(nearest)?.();
    else if (present < 0) {
      this.saved.clear();
      this.trial = await Trial.start(this.config, this.options);
    }
    this.spoiled = false;
    for (const mark of this.marks.toReversed()) {
      if (mark < this.trial.position || mark > position) continue;
      await this.trial.runTo(mark);
      this.save();
    }
    await this.trial.runTo(position);
    return this.trial;
  }

  /** Makes the present position quick to come back to. */
  save(): void {
    const { trial } = this;
    const { position, playback, simulation, sandbox, codeNames } = trial;
    if (!this.rewinds || this.saved.has(position)) return;
    const heap = new Checkpoint(trial.roots);
    this.rewinds = heap.whole;
    const logger = trial.accessLogger;
    const { moduleScope } = logger;
    const { tick, fullCheck, replaced } = simulation;
    const checkState = fullCheck?.state;
    const tasks = simulation.tasks.save();
    const { timers, finalizers, references } = sandbox;
    const waiting = [[...timers], [...finalizers], [...references]] as const;
    this.saved.set(position, () => {
      Object.assign(trial, { position, codeNames });
      Object.assign(playback, { simulation, lastHash: undefined });
      logger.moduleScope = moduleScope;
      Object.assign(simulation, { tick, replaced });
      if (fullCheck && checkState) fullCheck.state = checkState;
      simulation.tasks.restore(tasks);
      sandbox.forget();
      sandbox.timers = [...waiting[0]];
      sandbox.finalizers = [...waiting[1]];
      sandbox.references = [...waiting[2]];
      heap.rewind();
    });
  }

  /** Takes the next step, and logs it. */
  async logStep(withStacks?: readonly number[]): Promise<Log> {
    const stop = this.trial.accessLogger.start(withStacks);
    try {
      const waiting = this.trial.step();
      if (waiting) await waiting;
    } catch (error) {
      stop();
      throw error;
    }
    return stop();
  }

  /** For each of these accesses of a step, the calls that led to it, innermost first. */
  async callersOf(step: number, ...indexes: number[]): Promise<SourceLocation[][]> {
    await this.goTo(step);
    const { stacks } = await this.logStep(indexes);
    // A stack begins in the hook, which has no place of its own, and then comes the access.
    return indexes.map((index) => this.config.debugBuild.framesIn(stacks.get(index)).slice(1));
  }

  /** A place in the bundle, with the phase that this step runs. */
  locationIn(step: number, offset: number): SourceLocation | undefined {
    return this.inPhase(step, this.config.debugBuild.locationAt(offset));
  }

  inPhase(step: number, location: SourceLocation | undefined): SourceLocation | undefined {
    if (!location) return undefined;
    if (isTickStep(step)) return { ...location, phase: phaseOfTick(tickOfStep(step)) };
    return this.config.condition.draws ? { ...location, phase: 'draw' } : location;
  }
}
