import type { VerifyOptions } from '../run/playback.ts';
import type { Replayer } from '../run/session.ts';
import { failedVerdict, hangError, type Verdict } from '../run/verdict.ts';
import { verifyWith } from '../run/verify.ts';
import type { Recording } from './recording.ts';

/** The replayers that one diagnosis has started, each on a build and an engine of its own. */
export class Replayers {
  private readonly started: Replayer[] = [];
  private readonly tickTimeout: number;

  constructor(tickTimeout: number) {
    this.tickTimeout = tickTimeout;
  }

  async add<Started extends Replayer>(starting: Promise<Started>): Promise<Started> {
    const replayer = await starting;
    this.started.push(replayer);
    return replayer;
  }

  /** Gives up on a game that hangs. */
  verify(replayer: Replayer, { bytes }: Recording, options: VerifyOptions = {}): Promise<Verdict> {
    return new Promise((resolve) => {
      let ticks = 0;
      const giveUp = (): void => resolve({ ...failedVerdict(hangError(this.tickTimeout)), ticks });
      const timer = setTimeout(giveUp, this.tickTimeout * 1000);
      const onTick = (tick: number): void => {
        ticks = Math.max(0, tick);
        timer.refresh();
      };
      verifyWith(replayer, bytes, options, { onTick }).then((verdict) => {
        clearTimeout(timer);
        resolve(verdict);
      });
    });
  }

  async close(): Promise<void> {
    for (const replayer of this.started.splice(0)) await replayer.close();
  }
}
