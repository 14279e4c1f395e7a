// Runs a recording beside an earlier run of it, to find the first tick at which they disagree.

import type { Digest } from '../../../format/entries.ts';
import type { Stop, Verdict } from '../../../run/verdict.ts';
import { sameDigest } from '../../../state/digest.ts';
import { findClosure } from '../../../state/unseen.ts';
import { firstVariedTick } from './condition.ts';
import {
  type RunConfig,
  stepOfTick,
  type TickState,
  Trial,
  type TrialOptions,
  tickStateOf,
} from './trial.ts';

// One check has 8 bits, so a run counts as agreeing only once it has passed a few more.
const CHECKS_TO_AGREE = 3;
const MAX_RERUNS = 16;
const RERUN_TICKS = 20_000;

/** A run up to where it stopped, which other runs are measured against. */
export class Baseline {
  readonly config: RunConfig;
  verdict!: Verdict;
  /** The same, but with no regard to the stored result. */
  stateVerdict!: Verdict;
  /** The last tick that it ran. */
  lastTick = -1;
  /** The finished run, for what it saw on the way. */
  trial!: Trial;
  /** After `lastTick`. */
  tickState!: TickState;
  /** Where that state holds a library's function that may keep variables of its own, if anywhere. */
  closurePath: string | undefined;
  private lastOutcome = '';
  /** For each tick, the state's hash and the running hash. */
  private readonly digests: Uint32Array;

  private constructor(config: RunConfig) {
    this.config = config;
    this.digests = new Uint32Array(4 * (config.recording.lastTick + 1));
  }

  /** With `until`, it goes on to that tick whatever the recording's checks say. */
  static async run(
    config: RunConfig,
    options: TrialOptions & { until?: number } = {},
  ): Promise<Baseline> {
    const baseline = new Baseline(config);
    const trial = await Trial.start(config, options);
    const { playback } = trial;
    while (!playback.stop) {
      const waiting = trial.step();
      if (waiting) await waiting;
      trial.step();
      if (trial.record && options.until === undefined) playback.check(trial.record);
      if (playback.tick === options.until) playback.stop ??= playback.atEnd();
      if (playback.stop) break;
      baseline.digests.set(playback.hashNow(), 4 * playback.tick);
      baseline.digests.set(playback.running, 4 * playback.tick + 2);
    }
    baseline.trial = trial;
    baseline.lastTick = playback.tick;
    baseline.lastOutcome = trial.outcome;
    baseline.tickState = tickStateOf(trial);
    const { state, game } = trial.simulation;
    baseline.closurePath = findClosure(state, game.types ?? {}, (source) =>
      config.debugBuild.isFromDependency(source),
    );
    baseline.verdict = playback.verdict(playback.stop);
    const isForResult = baseline.verdict.status === 'diverged' && playback.stop.status === 'match';
    baseline.stateVerdict = isForResult ? playback.verdict(playback.stop, false) : baseline.verdict;
    trial.dispose();
    return baseline;
  }

  get diverged(): boolean {
    return this.stateVerdict.status === 'diverged';
  }

  /** Whether the recording may have left this run at `tick`, given how seldom it is checked. */
  divergesAt(tick: number): boolean {
    const { longestGap } = this.config.recording.reader.schedule;
    const back = this.lastTick - tick;
    return this.diverged && back >= 0 && (longestGap === 0 || back < longestGap);
  }

  runningAt(tick: number): Digest {
    return [this.digests[4 * tick + 2], this.digests[4 * tick + 3]];
  }

  /** Whether the tick that the trial has just run came to the same here. */
  agreesWith(trial: Trial): boolean {
    const { tick } = trial.playback;
    if (tick === this.lastTick) return trial.outcome === this.lastOutcome;
    const own: Digest = [this.digests[4 * tick], this.digests[4 * tick + 1]];
    try {
      return trial.record !== undefined && sameDigest(own, trial.playback.hashNow());
    } catch {
      // A state that cannot be hashed is not the one that could.
      return false;
    }
  }

  /** A game that differs from itself may need several runs to come to this run's state again. */
  async tickStateAt(tick: number): Promise<TickState> {
    if (tick === this.lastTick) return this.tickState;
    for (let left = rerunsFor(tick); ; left--) {
      const { tickState, agrees } = await this.rerunTo(tick);
      if (agrees || left <= 0) return tickState;
    }
  }

  /** Whether plain runs differ among themselves by this tick. */
  async isUnrepeatableBy(tick: number): Promise<boolean> {
    for (let left = rerunsFor(tick); left > 0 && tick <= this.lastTick; left--) {
      if (!(await this.rerunTo(tick)).agrees) return true;
    }
    return false;
  }

  private async rerunTo(tick: number): Promise<{ tickState: TickState; agrees: boolean }> {
    const trial = await Trial.start(this.config);
    const seen = await trial.runTo(stepOfTick(tick) + 1, () => ({
      tickState: tickStateOf(trial),
      agrees: tick > this.lastTick || this.agreesWith(trial),
    }));
    trial.dispose();
    return seen;
  }
}

/** How often it is worth running up to this tick for a fault that comes and goes. */
export function rerunsFor(tick: number): number {
  return Math.min(MAX_RERUNS, Math.floor(RERUN_TICKS / (tick + 1)));
}

/** Where a run left the baseline. */
export type Divergence = {
  config: RunConfig;
  tick: number;
  tickState: TickState;
  /** What the game threw or got wrong in that tick, if anything. */
  failure: Stop | undefined;
  /** Whether it passes the recording's checks, up to and past where the baseline fails them. */
  agrees: boolean;
};

/** Runs `config` beside the baseline. `beforeTick` sees the run just before each compared tick. */
export async function runBeside(
  baseline: Baseline,
  config: RunConfig,
  options: TrialOptions & { beforeTick?(trial: Trial): void } = {},
): Promise<{ trial: Trial; divergence: Divergence | undefined }> {
  const trial = await Trial.start(config, options);
  const { playback } = trial;
  const { debugBuild, recording, condition } = config;
  const sameStart =
    debugBuild === baseline.config.debugBuild && recording === baseline.config.recording;
  const varied = sameStart ? firstVariedTick(condition, baseline.config.condition) : 0;
  const skipped = Math.min(varied, baseline.lastTick);
  await trial.runTo(stepOfTick(skipped) - 1);
  if (skipped > 0) playback.running = baseline.runningAt(skipped - 1);

  const margin = CHECKS_TO_AGREE * (recording.reader.schedule.longestGap || recording.lastTick);
  const end = Math.min(recording.lastTick, baseline.lastTick + margin);
  let divergence: Divergence | undefined;
  let agrees = baseline.diverged;
  while (playback.tick < (divergence ? end : Math.min(end, baseline.lastTick))) {
    const waiting = trial.step();
    if (waiting) await waiting;
    options.beforeTick?.(trial);
    trial.step();
    if (playback.stop?.status === 'error') break;
    if (!divergence && !baseline.agreesWith(trial)) {
      const failure = playback.stop;
      divergence = { config, tick: playback.tick, tickState: tickStateOf(trial), failure, agrees };
    }
    if (agrees && trial.record) playback.check(trial.record);
    agrees &&= playback.stop?.status !== 'diverged';
    if (divergence && !agrees) break;
  }
  return { trial, divergence: divergence && { ...divergence, agrees } };
}
