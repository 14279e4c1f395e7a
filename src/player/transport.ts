import { nextFrame } from './dom.ts';
import type { PlayerReplay, Seek } from './replay.ts';
import { lastTickOf, tickAt } from './timeline-summary.ts';

export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64];

const PLAY_BUDGET_MS = 24;
const IDLE_BUDGET_MS = 12;
const SPARE_BUDGET_MS = 3;
// A tab that was hidden goes on from where it was.
const LONGEST_FRAME_MS = 250;
const SMOOTH_FRAME_MS = 20;

export type TransportListener = {
  /** Whether the next move should stop one tick short first, and call `onTickBefore` there. */
  wantsTickBefore(): boolean;
  onTickBefore(): void;
  /** A move has ended. */
  onTick(): void;
  onError(error: unknown): void;
};

type Job = (seek: Seek) => Promise<void>;

/** Play, pause, speed and seeking. It alone calls the replay, so no two calls ever overlap. */
export class Transport {
  playing = false;
  /** While the timeline is being dragged, play waits. */
  held = false;
  speed = 1;
  muted = false;
  /** The ticks that are marked on the timeline, for a video. */
  selection: [from: number, to: number] | undefined;
  /** From 0 to 1 during a seek that is taking a while. */
  progress: number | undefined;
  readonly replay: PlayerReplay;
  private readonly listener: TransportListener;
  private wanted: number | undefined;
  private job: Job | undefined;
  private working: AbortController | undefined;
  private playheadMs = 0;
  private mayLookAhead = true;
  private stale = false;
  private closed = false;

  constructor(replay: PlayerReplay, listener: TransportListener) {
    this.replay = replay;
    this.listener = listener;
    void this.run();
  }

  /** Where it is, or is on its way to. */
  get tick(): number {
    return this.wanted ?? this.replay.tick;
  }

  /** True while the replay is between the tick that was shown and the next to be. */
  get busy(): boolean {
    return this.job !== undefined || this.working !== undefined;
  }

  toggle(): void {
    this.playing = !this.playing;
    this.mayLookAhead = true;
    if (this.playing && !this.busy && this.replay.verdict) this.seek(0);
    this.updateSound();
  }

  pause(): void {
    if (this.playing) this.toggle();
  }

  seek(tick: number): void {
    const target = Math.max(
      this.replay.recording.firstTick,
      Math.min(tick, lastTickOf(this.replay)),
    );
    this.perform((seek) => this.seekNow(target, seek));
    this.wanted = target;
  }

  pauseAt(tick: number): void {
    this.pause();
    this.seek(tick);
  }

  step(ticks: number): void {
    this.pauseAt(this.tick + ticks);
  }

  skip(ms: number): void {
    this.seek(tickAt(this.replay, this.replay.timeOf(this.tick) + ms));
  }

  goOnUnchecked(): void {
    const { tick } = this.replay;
    this.playing = true;
    this.perform(async (seek) => {
      await this.replay.goOnUnchecked();
      await this.seekNow(tick, seek);
    });
  }

  /** Runs `job` once the replay is free, in place of any that is waiting or under way. */
  perform(job: Job): void {
    this.cancel();
    this.job = job;
    this.updateSound();
  }

  cancel(): void {
    this.job = undefined;
    this.wanted = undefined;
    this.working?.abort();
  }

  /** Draws a paused game again, such as at a new size. */
  redraw(): void {
    this.stale = true;
  }

  close(): void {
    this.closed = true;
    this.playing = false;
    this.cancel();
    this.updateSound();
  }

  private async run(): Promise<void> {
    for (let last = await nextFrame(); !this.closed; ) {
      const now = await nextFrame();
      try {
        if (!this.closed) await this.runFrame(Math.min(now - last, LONGEST_FRAME_MS));
      } catch (error) {
        this.playing = false;
        this.mayLookAhead = false;
        this.listener.onError(error);
      }
      last = now;
    }
    this.replay.dispose();
  }

  private async runFrame(elapsedMs: number): Promise<void> {
    this.updateSound();
    if (this.job) return this.runJob(this.job);
    const moving = this.playing && !this.held;
    if (moving) await this.play(elapsedMs);
    else if (this.stale) this.settle(0);
    if (!this.mayLookAhead || this.held || (moving && elapsedMs > SMOOTH_FRAME_MS)) return;
    const budgetMs = moving ? SPARE_BUDGET_MS : IDLE_BUDGET_MS;
    this.mayLookAhead = (await this.replay.lookAhead?.(budgetMs, moving)) ?? false;
  }

  private async runJob(job: Job): Promise<void> {
    this.job = undefined;
    this.working = new AbortController();
    const onProgress = (fraction: number): void => {
      this.progress = fraction;
    };
    try {
      await job({ signal: this.working.signal, onProgress });
    } finally {
      this.working = undefined;
      this.progress = undefined;
      if (!this.job) this.wanted = undefined;
    }
    this.playheadMs = this.replay.timeOf(this.replay.tick);
    this.mayLookAhead = true;
    if (!this.closed) this.settle(0);
  }

  private async seekNow(tick: number, seek: Seek): Promise<void> {
    const { replay, listener } = this;
    if (tick > replay.recording.firstTick && listener.wantsTickBefore()) {
      await replay.seek(tick - 1, seek);
      if (seek.signal.aborted) return;
      listener.onTickBefore();
    }
    await replay.seek(tick, seek);
  }

  private async play(elapsedMs: number): Promise<void> {
    const { replay, listener } = this;
    const from = replay.tick;
    this.playheadMs += elapsedMs * this.speed;
    let target = tickAt(replay, this.playheadMs);
    if (target > from && listener.wantsTickBefore()) {
      await replay.playTo(target - 1, PLAY_BUDGET_MS);
      listener.onTickBefore();
      target = Math.min(target, replay.tick + 1);
    }
    await replay.playTo(target, PLAY_BUDGET_MS);
    // It has had to begin again, which may take a while.
    if (replay.tick < from && !this.job) return this.seek(from + 1);
    if (replay.isUnpainted && !this.job) return this.seek(replay.tick);
    const [start, end] = [replay.tick, replay.tick + 1].map((tick) =>
      replay.timeOf(Math.min(tick, lastTickOf(replay))),
    );
    // A game that cannot keep up plays as fast as it can.
    if (this.playheadMs >= end) this.playheadMs = start;
    this.settle((this.playheadMs - start) / (end - start) || 0);
  }

  private settle(alpha: number): void {
    this.stale = false;
    if (this.replay.verdict && !this.job && !this.held) this.playing = false;
    this.updateSound();
    this.listener.onTick();
    this.replay.draw?.(alpha);
  }

  private updateSound(): void {
    const { playing, held, busy, muted, speed } = this;
    this.replay.setAudible(playing && speed === 1 && !(held || busy || muted));
  }
}
