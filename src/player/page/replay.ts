import type { Entry } from '../../format/entries.ts';
import type { Change } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { isPersonsInput, sizesOf, timesOf } from '../../page/runtime/schema.ts';
import type { FrameRequest, ReplayControl } from '../../page/setup.ts';
import type { Query, QueryProgress } from '../../query/query.ts';
import type { ReplayVisit } from '../../run/remote.ts';
import type { RerunReport } from '../../run/rerun-outcome.ts';
import { makeVerdict, type Stop, type Verdict } from '../../run/verdict.ts';
import { nextTurn } from '../../sources/event-loop.ts';
import { isRerun } from '../address.ts';
import { nextFrame } from '../dom.ts';
import type { PlayerReplay, Seek, Size } from '../replay.ts';
import { rowExpressionOf } from '../state-rows.ts';
import type { FrameSource, GameFrame } from './game-frame.ts';
import { loadFrame } from './game-frame.ts';

const SLICE_MS = 40;
/** Of a seek, the last ones. Several, since not every tick has a frame. */
const PAINTED_TICKS = 12;

/** A page game in a frame. It has no snapshots, so going back means loading it and running again. */
export class PageReplay implements PlayerReplay {
  readonly recording: RecordingReader;

  readonly isRerun = isRerun();
  divergedTick: number | undefined;
  private known: ReplayVisit['known'] = {};
  /** Kept, so that the player sees one verdict for as long as the replay stays at its end. */
  private ending: { stop: Stop; verdict: Verdict } | undefined;
  /** The divergence that the viewer chose to go past. */
  private skippedDivergence: Verdict | undefined;
  private readonly screen: HTMLElement;
  private readonly source: FrameSource;
  private readonly sizes: (Size & { tick: number })[];
  private times: number[] = [];
  private frame: HTMLIFrameElement | undefined;
  private control!: ReplayControl;

  private audible = false;
  private paintsEveryTick = false;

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
    await replay.load();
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

  get changed(): readonly Change[] {
    return this.known.changed ?? [];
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
    if (!stop) return undefined;
    if (this.ending?.stop !== stop) {
      const verdict = makeVerdict(this.recording.header, { ...this.known, stop, ticks, result });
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

  playTo(tick: number, budgetMs: number): Promise<void> {
    return this.control.playTo(tick, budgetMs);
  }

  async seek(tick: number, seek: Seek): Promise<void> {
    if (tick < this.tick) await this.reload(seek);
    await this.runTo(tick, seek);
    if (this.control.isPictureWhole || seek.signal.aborted) return;
    // The game paints on top of earlier frames, or it stopped before the ticks that are painted.
    this.paintsEveryTick ||= this.tick === tick;
    const reached = this.tick;
    await this.reload(seek);
    await this.runTo(reached, seek);
  }

  setAudible(audible: boolean): void {
    if (audible !== this.audible) this.control.setAudible(audible);
    this.audible = audible;
  }

  async goOnUnchecked(): Promise<void> {
    this.skippedDivergence = this.verdict;
    this.control.goOnUnchecked();
  }

  dispose(): void {
    this.frame?.remove();
  }

  private reload({ onProgress }: Seek): Promise<void> {
    onProgress(0);
    return this.load();
  }

  private async runTo(tick: number, { signal, onProgress }: Seek): Promise<void> {
    const from = this.tick;
    const paintFrom = this.paintsEveryTick ? 0 : tick - PAINTED_TICKS;
    while (this.tick < tick && !this.control.stop && !signal.aborted) {
      await this.control.playTo(tick, SLICE_MS, paintFrom);
      onProgress((this.tick - from) / (tick - from));
    }
  }

  private loadFrame(purpose: Omit<FrameRequest, 'bytes'>): Promise<GameFrame> {
    return loadFrame(this.screen, this.source, {
      bytes: this.recording.bytes,
      rerun: this.isRerun,
      ...purpose,
    });
  }

  /** The old frame stays in view until the new one has run its first tick. */
  private async load(): Promise<void> {
    const { frame, control, known } = await this.loadFrame({});
    if (this.skippedDivergence) control.goOnUnchecked();
    this.frame?.remove();
    Object.assign(this, { frame, control, known, audible: false });
  }
}
