import type { TickRecord } from '../../format/block-reader.ts';
import type { Playback } from '../../run/playback.ts';
import { Seeker } from '../../run/seeker.ts';
import type { Verdict } from '../../run/verdict.ts';
import { realNow } from '../../sources/event-loop.ts';

/** What the player needs beyond a `Replay`: looking ahead, and going on past a divergence. */
export class LookAheadSeeker extends Seeker {
  /** The divergence that the viewer chose to go past. */
  private skippedDivergence: Verdict | undefined;
  private nextLead: Playback | 'loading' | 'failed' | undefined;

  override get verdict(): Verdict | undefined {
    const verdict = super.verdict;
    // An end that was reached unchecked is no match.
    return verdict && (this.skippedDivergence ?? verdict);
  }

  /** It has idle time for that, and a take-over needs them. */
  protected override get logsEachTick(): boolean {
    return true;
  }

  get unchecked(): boolean {
    return this.skippedDivergence !== undefined;
  }

  get thrown(): unknown {
    return this.ending?.thrown;
  }

  get divergedTick(): number | undefined {
    const verdict = this.skippedDivergence ?? this.fault ?? this.ending?.verdict;
    return verdict?.status === 'diverged' ? verdict.tick : undefined;
  }

  /** The last tick that ran whole and agreed with the recording. */
  get lastGoodTick(): number {
    const verdict = this.skippedDivergence ?? this.fault ?? this.ending?.verdict;
    if (!verdict || verdict.status === 'incomplete') return this.hashes.lastTick;
    return verdict.tick === undefined ? this.hashes.lastTick : verdict.tick - 1;
  }

  /** Logs hashes and caches snapshots ahead of the viewer. False when it can go no further. */
  lookAhead(budgetMs: number): boolean {
    if (this.ending || this.fault || !this.snapshotCache.isOpen) return false;
    if (this.lead === this.viewer) {
      this.loadNextLead();
      return this.nextLead !== 'failed';
    }
    const { lastTick } = this.lead.reader;
    const deadline = realNow() + budgetMs;
    if (this.restored) return this.survey(lastTick, deadline);
    return this.run(this.lead, lastTick, deadline);
  }

  /** Leaves it at tick 0: the tick that diverged has to be run again, without its checks. */
  async dropChecks(): Promise<void> {
    const { verdict } = this;
    const fresh = await this.open();
    this.skippedDivergence = verdict;
    this.forgetAfter((verdict?.tick ?? 0) - 1);
    this.restart(fresh);
    this.playTo(this.firstTick);
  }

  /** An instance of its own cannot disturb what is shown. Play does not wait for it to load. */
  private loadNextLead(): void {
    if (typeof this.nextLead === 'object') {
      this.lead = this.nextLead;
      this.nextLead = undefined;
    } else if (this.nextLead === undefined) {
      this.nextLead = 'loading';
      const loading = this.open().catch(() => 'failed' as const);
      void loading.then((nextLead) => {
        this.nextLead = nextLead;
      });
    }
  }

  protected override advance(playback: Playback): TickRecord | undefined {
    if (this.skippedDivergence) playback.journal.checks = 'none';
    const record = playback.advance();
    if (this.skippedDivergence && playback.stop?.status === 'diverged') {
      playback.stop = playback.tick === playback.reader.lastTick ? playback.atEnd() : undefined;
    }
    return record;
  }

  protected override agrees(playback: Playback): boolean {
    return (this.unchecked && !this.restored) || super.agrees(playback);
  }
}
