import type { OpenReel } from './reel.ts';

/** The player: it fills the page, and opens recordings that are dropped on it. */
export class Player {
  private readonly openReel: OpenReel;

  constructor(openReel: OpenReel) {
    this.openReel = openReel;
  }

  /** Plays a recording, from the tick that the page's address names if it names one. */
  async open(bytes: Uint8Array, name: string): Promise<void> {
    document.title = name;
    const screen = document.body.appendChild(document.createElement('div'));
    const reel = await this.openReel(bytes, screen);
    await reel.playTo(reel.recording.lastTick, Number.POSITIVE_INFINITY);
  }
}
