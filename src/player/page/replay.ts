import type { Entry } from '../../format/entries.ts';
import type { Change } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { isPersonsInput, sizesOf, timesOf } from '../../page/runtime/schema.ts';
import type { FrameRequest, ReplayControl } from '../../page/setup.ts';
import type { Query, QueryProgress } from '../../query/query.ts';
import type { RerunReport } from '../../run/rerun-outcome.ts';
import { makeVerdict, type Stop, type Verdict } from '../../run/verdict.ts';
import { nextTurn, realNow } from '../../sources/event-loop.ts';
import { isRerun } from '../address.ts';
import { nextFrame } from '../dom.ts';
import type { PlayerReplay, Seek, Size } from '../replay.ts';
import { rowExpressionOf } from '../state-rows.ts';
import type { FrameSource, GameFrame } from './game-frame.ts';
import { loadFrame } from './game-frame.ts';
import { inputsByTick } from './inputs.ts';
import { isPictureWhole, PageCopies } from './page-copies.ts';
import { PageSeeker, SLICE_MS } from './page-seeker.ts';

/** A page game in a frame. It has no snapshots, so going back takes another copy of the page. */
export class PageReplay implements PlayerReplay {
  readonly recording: RecordingReader;

  readonly isRerun = isRerun();
  divergedTick: number | undefined;
  /** Kept, so that the player sees one verdict for as long as the replay stays at its end. */
  private ending: { stop: Stop; verdict: Verdict } | undefined;
  /** The divergence that the viewer chose to go past. */
  private skippedDivergence: Verdict | undefined;
  private readonly screen: HTMLElement;
  private readonly source: FrameSource;
  private readonly sizes: (Size & { tick: number })[];
  private times: number[] = [];
  private inputs: Map<number, Entry[]> | undefined;
  private copies!: PageCopies;
  private seeker!: PageSeeker;
  private audible = false;

  private constructor(bytes: Uint8Array, screen: HTMLElement, source: FrameSource) {
    this.source = source;
    this.screen = screen;
    this.recording = new RecordingReader(bytes);
    this.sizes = sizesOf(this.recording);
  }

  static async open(
    bytes: Uint8Array,
    screen: HTMLElement,
    source: FrameSource,
  ): Promise<PageReplay> {
    const replay = new PageReplay(bytes, screen, source);
    const startMs = realNow();
    replay.copies = new PageCopies(await replay.loadCopy(), () => replay.loadCopy());
    replay.seeker = new PageSeeker(replay.copies, replay.recording.lastTick, realNow() - startMs);
    replay.times = timesOf(replay.recording);
    return replay;
  }

  get tick(): number {
    return Math.max(0, this.control.tick);
  }

  get size(): Size {
    return this.sizes.findLast(({ tick }) => tick <= this.tick) ?? this.sizes[0];
  }

  get state(): unknown {
    return this.control.watched;
  }

  get isUnpainted(): boolean {
    return !isPictureWhole(this.copies.shown);
  }

  get changed(): readonly Change[] {
    return this.copies.shown.known.changed ?? [];
  }

  get thrown(): unknown {
    return this.skippedDivergence ? undefined : this.control.stop?.thrown;
  }

  get thrownHere(): unknown {
    return this.control.thrown;
  }

  /** What the rerun comes to. Unless this frame has got that far, an unseen one runs to the end. */
  async outcome(): Promise<RerunReport> {
    if (this.control.outcome) return this.control.outcome;
    const { frame, control } = await this.loadFrame({ rerun: true, unseen: true });
    while (!control.outcome) {
      await control.playTo(Number.MAX_SAFE_INTEGER, SLICE_MS);
      await nextFrame();
    }
    const outcome = structuredClone(control.outcome);
    frame.remove();
    return outcome;
  }

  get expressionOf(): PlayerReplay['expressionOf'] {
    const { watch } = this.control;
    return watch === undefined ? undefined : (row) => rowExpressionOf(row, `(${watch}\n)`);
  }

  async *ask(query: Query): AsyncGenerator<QueryProgress> {
    const { frame, control } = await this.loadFrame({ unseen: true, query });
    try {
      for (let done = false; !done; await nextTurn()) {
        const progress = structuredClone(await control.answer(SLICE_MS));
        done = progress.done;
        yield progress;
      }
    } finally {
      frame.remove();
    }
  }

  get verdict(): Verdict | undefined {
    const { stop, tick: ticks, watched: result } = this.control;
    // A game that copies its own pixels may have gone another way for the lack of them.
    if (!stop || this.isUnpainted) return undefined;
    const { known } = this.copies.shown;
    if (this.ending?.stop !== stop) {
      const verdict = makeVerdict(this.recording.header, { ...known, stop, ticks, result });
      this.ending = { stop, verdict };
      if (stop.status === 'diverged') this.divergedTick ??= stop.tick;
    }
    // An end that was reached unchecked is no match.
    return this.skippedDivergence ?? this.ending.verdict;
  }

  timeOf(tick: number): number {
    return this.times[tick] ?? 0;
  }

  isInput(entry: Entry): boolean {
    return isPersonsInput(entry);
  }

  inputsAt(tick: number): Entry[] {
    this.inputs ??= inputsByTick(this.recording);
    return this.inputs.get(tick) ?? [];
  }

  async playTo(tick: number, budgetMs: number): Promise<void> {
    // Play does not go back, though a still could.
    await this.control.playTo(Math.max(tick, this.tick), budgetMs);
    this.hideIfUnpainted();
  }

  async seek(tick: number, seek: Seek): Promise<void> {
    try {
      await this.seeker.seek(tick, seek);
    } finally {
      this.hideIfUnpainted();
    }
  }

  lookAhead(budgetMs: number, isPlaying: boolean): Promise<boolean> {
    return this.seeker.prepareSpares(budgetMs, isPlaying);
  }

  setAudible(audible: boolean): void {
    if (audible !== this.audible) this.control.setAudible(audible);
    this.audible = audible;
  }

  async goOnUnchecked(): Promise<void> {
    this.skippedDivergence = this.verdict;
    const { shown, spares } = this.copies;
    for (const { control } of [shown, ...spares]) control.goOnUnchecked();
  }

  dispose(): void {
    this.copies.dispose();
  }

  private get control(): ReplayControl {
    return this.copies.shown.control;
  }

  private hideIfUnpainted(): void {
    this.screen.classList.toggle('unpainted', this.isUnpainted);
  }

  private loadFrame(purpose: Omit<FrameRequest, 'bytes'>): Promise<GameFrame> {
    return loadFrame(this.screen, this.source, {
      bytes: this.recording.bytes,
      rerun: this.isRerun,
      ...purpose,
    });
  }

  private async loadCopy(): Promise<GameFrame> {
    const copy = await this.loadFrame({});
    if (this.skippedDivergence) copy.control.goOnUnchecked();
    return copy;
  }
}
