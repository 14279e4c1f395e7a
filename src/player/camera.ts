import { RetickError } from '../format/errors.ts';
import { playedToEnd } from '../run/verdict.ts';
import type { Camera, Clip } from './camera-protocol.ts';
import { element } from './dom.ts';
import type { PlayerReplay } from './replay.ts';
import { Stage } from './stage.ts';
import { tickAt } from './timeline-summary.ts';

/** The game's screen and nothing else, moved on by the command for each frame of a video. */
export class PlayerCamera implements Camera {
  private readonly stage = new Stage();
  private readonly screen = this.stage.addScreen();
  private readonly opening: Promise<PlayerReplay>;
  private replay!: PlayerReplay;
  private clip = { to: 0, startMs: 0, frames: 0, fps: 0 };
  private sound: AsyncIterator<Float32Array> | undefined;

  constructor(open: (screen: HTMLElement) => Promise<PlayerReplay>) {
    document.body.append(element('div', { class: 'app filmed' }, this.stage.element));
    this.opening = open(this.screen);
    // `open` hears of it.
    this.opening.catch(() => {});
  }

  async open(from: number, to: number, fps: number): Promise<Clip> {
    const replay = await this.opening;
    if (replay.blank)
      throw new RetickError(
        'invalid-game',
        'The game has no draw(), so there is nothing to film.',
        { member: 'draw' },
      );
    const startMs = replay.timeOf(from);
    const frames = Math.max(1, Math.round(((replay.timeOf(to) - startMs) * fps) / 1000));
    this.replay = replay;
    this.clip = { to, startMs, frames, fps };
    this.sound = replay
      .soundtrack?.(Math.max(from, replay.recording.firstTick), to, (1000 * frames) / fps)
      ?.[Symbol.asyncIterator]();
    await this.reach(from);
    this.stage.show(this.screen, replay.size);
    const { width, height } = replay.size;
    return {
      size: { width: Math.round(width), height: Math.round(height) },
      frames,
      hasSound: this.sound !== undefined,
    };
  }

  /** The last frame has the last tick, since that is where a crash is. */
  async show(frame: number): Promise<void> {
    const { replay } = this;
    const { to, startMs, frames, fps } = this.clip;
    const ms = frame === frames - 1 ? replay.timeOf(to) : startMs + (1000 * frame) / fps;
    const tick = Math.min(to, tickAt(replay, ms));
    await this.reach(tick);
    this.stage.resize(replay.size);
    const tickMs = replay.timeOf(Math.min(to, tick + 1)) - replay.timeOf(tick);
    replay.draw?.(tickMs > 0 ? Math.max(0, (ms - replay.timeOf(tick)) / tickMs) : 0);
  }

  async nextSound(): Promise<Float32Array> {
    return (await this.sound?.next())?.value ?? new Float32Array();
  }

  private async reach(tick: number): Promise<void> {
    const { replay } = this;
    await replay.seek(tick, { signal: new AbortController().signal, onProgress() {} });
    const { verdict } = replay;
    if (!verdict || playedToEnd(verdict.status)) return;
    const problem = `The replay stops at tick ${verdict.tick}, so a video would not show what was played`;
    throw new RetickError(
      verdict.status === 'diverged' ? 'diverged' : 'game-failed',
      `${problem}. ${verdict.message}`,
    );
  }
}
