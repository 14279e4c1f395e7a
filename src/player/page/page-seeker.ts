import { LONGEST_LEAD_TICKS, SHORTEST_LEAD_TICKS } from '../../page/paint/surface.ts';
import { STILLS_BYTES } from '../../page/setup.ts';
import { realNow } from '../../sources/event-loop.ts';
import { isFilmed } from '../address.ts';
import type { Seek } from '../replay.ts';
import type { GameFrame } from './game-frame.ts';
import { isPictureWhole, latestFirst, type PageCopies } from './page-copies.ts';

export const SLICE_MS = 40;
const MAX_STILLS = 40;
/** Beside a run of this length, it costs little to paint a few ticks more. */
const LONG_RUN_TICKS = 300;
/** Each spare waits this many times as far behind as the one before it. */
const SPACING = 4;
const SPARES_IN_PLAY = 2;
/** A load holds up play, so a game that takes longer gets its spares only in a pause. */
const SHORT_LOAD_MS = 1000;

/** Where a spare is wanted, and from which tick on it is to paint and keep stills. */
type Goal = { tick: number; paintFrom: number };

/** Brings copies of a page to a tick: the one that is asked for, and in idle time those before it. */
export class PageSeeker {
  private readonly copies: PageCopies;
  private readonly lasting: Uint8Array;
  private readonly loadsQuickly: boolean;
  /** A video never goes back. */
  private readonly takesStills = !isFilmed();
  private sparesFail = false;

  constructor(copies: PageCopies, lastTick: number, loadMs: number) {
    this.copies = copies;
    this.lasting = new Uint8Array(lastTick + 1);
    this.loadsQuickly = loadMs <= SHORT_LOAD_MS;
  }

  /** A spare is shown only once it has arrived, so until then the picture and the place are kept. */
  async seek(tick: number, { signal, onProgress }: Seek): Promise<void> {
    const { copies } = this;
    for (let paintFrom = this.firstPaintedTick(tick), attempt = 0; ; attempt++) {
      const copy = copies.nearest(tick) ?? (await this.load({ signal, onProgress }));
      if (!copy) return;
      const { control } = copy;
      const from = control.latestTick;
      await this.run(copy, { tick, paintFrom }, SLICE_MS);
      while (control.tick < tick && !control.stop) {
        if (signal.aborted) return this.stopShort(copy, tick);
        onProgress((control.tick - from) / (tick - from));
        await this.run(copy, { tick, paintFrom }, SLICE_MS);
      }
      if (isPictureWhole(copy)) return copies.show(copy);
      // A game that diverges stops before the ticks that were to be painted.
      paintFrom = attempt === 0 ? Math.min(paintFrom, control.tick) : 0;
      this.learnFrom(copy);
    }
  }

  /** Spends some idle time on the spares. False if they are all where they are wanted. */
  async prepareSpares(budgetMs: number, isPlaying: boolean): Promise<boolean> {
    if (this.sparesFail) return false;
    // A paused page has no frames of its own to keep up with.
    const deadline = realNow() + (isPlaying ? budgetMs : SLICE_MS);
    const { earliestTick, idle, surplus } = this.survey();
    for (const [i, goal] of this.goalsBefore(earliestTick, isPlaying).entries()) {
      const spare = idle.at(i);
      if (!spare) return this.addSpare(surplus, isPlaying);
      if (spare.control.latestTick < goal.tick) await this.run(spare, goal, deadline - realNow());
      if (spare.control.stop) return this.giveUpSpares();
      if (spare.control.latestTick < goal.tick) return true;
      if (goal.paintFrom <= goal.tick) {
        if (!isPictureWhole(spare)) this.learnFrom(spare);
        return true;
      }
    }
    return isPlaying;
  }

  private get stillsPerCopy(): number {
    const { clientWidth, clientHeight } = this.copies.shown.frame;
    const fitting = Math.floor(STILLS_BYTES / (4 * clientWidth * clientHeight));
    return Math.max(2, Math.min(fitting, MAX_STILLS));
  }

  /** A step back that has a long way to run also makes the stills for the steps that will follow it. */
  private firstPaintedTick(tick: number): number {
    const { copies, stillsPerCopy } = this;
    const back = copies.shown.control.tick - tick;
    const ticksToRun = tick - (copies.nearest(tick)?.control.latestTick ?? 0);
    const isWorthIt = back > 0 && back <= stillsPerCopy && ticksToRun > LONG_RUN_TICKS;
    return isWorthIt ? tick - stillsPerCopy + 1 : tick;
  }

  private run({ control }: GameFrame, { tick, paintFrom }: Goal, budgetMs: number): Promise<void> {
    const stillsFrom = this.takesStills
      ? Math.max(paintFrom - SHORTEST_LEAD_TICKS, tick - MAX_STILLS)
      : Number.POSITIVE_INFINITY;
    return control.playTo(tick, budgetMs, { paintFrom, stillsFrom, lasting: this.lasting });
  }

  /** Undefined if the seek is aborted first. The copy is then kept as a spare. */
  private load({ signal, onProgress }: Seek): Promise<GameFrame | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    onProgress(0);
    return new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => resolve(undefined));
      this.copies.load().then(resolve, reject);
    });
  }

  /** The copy on show cannot go back to where it was, so it goes on until it has painted a frame. */
  private async stopShort(copy: GameFrame, target: number): Promise<void> {
    if (copy !== this.copies.shown) return;
    const { control } = copy;
    const last = Math.min(target, control.tick + LONGEST_LEAD_TICKS);
    while (control.tick < last && !control.stop && !isPictureWhole(copy)) {
      await control.playTo(control.tick + 1, SLICE_MS);
    }
  }

  /** The paint that this copy lacks will not be left out again. Any spare that is past it may lack it too. */
  private learnFrom({ control }: GameFrame): void {
    for (const [from, to] of control.missingPaint) {
      this.lasting.fill(1, from, to + 1);
      this.copies.drop((spare) => spare.control.latestTick >= from);
    }
  }

  /** How far back the viewer can step at once, which spares lie before that, and which are of no use for it. */
  private survey(): { earliestTick: number; idle: GameFrame[]; surplus: GameFrame[] } {
    let { earliestTick } = this.copies.shown.control;
    const idle: GameFrame[] = [];
    const surplus: GameFrame[] = [];
    for (const spare of this.copies.spares.toSorted(latestFirst)) {
      const { control } = spare;
      if (control.earliestTick >= earliestTick) surplus.push(spare);
      else if (control.latestTick < earliestTick - 1 || !isPictureWhole(spare)) idle.push(spare);
      else earliestTick = control.earliestTick;
    }
    return { earliestTick, idle, surplus };
  }

  private goalsBefore(earliestTick: number, isPlaying: boolean): Goal[] {
    const stills = this.stillsPerCopy;
    const goals: Goal[] = [];
    const isShort = this.copies.shown.control.tick - earliestTick < stills;
    if (!isPlaying && isShort && earliestTick > 0) {
      goals.push({ tick: earliestTick - 1, paintFrom: earliestTick - stills });
    }
    for (let behind = stills + LONGEST_LEAD_TICKS; behind < earliestTick; behind *= SPACING) {
      goals.push({ tick: earliestTick - behind, paintFrom: Number.POSITIVE_INFINITY });
    }
    return isPlaying ? goals.slice(0, SPARES_IN_PLAY) : goals;
  }

  /** Does not wait for it to load. */
  private addSpare(surplus: GameFrame[], isPlaying: boolean): boolean {
    const { copies } = this;
    if (copies.loading || (isPlaying && !this.loadsQuickly)) return true;
    if (!copies.hasRoom) copies.drop((spare) => spare === surplus[0]);
    if (!copies.hasRoom) return isPlaying || surplus.length > 0;
    copies.load().catch(() => this.giveUpSpares());
    return true;
  }

  /** A spare did not get as far as the copy on show has. A seek will find that too, and say why. */
  private giveUpSpares(): false {
    this.sparesFail = true;
    this.copies.drop(({ control }) => control.stop !== undefined);
    return false;
  }
}
