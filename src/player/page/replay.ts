import type { Entry } from '../../format/entries.ts';
import { type Change, RetickError } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { isPersonsInput, sizesOf, timesOf } from '../../page/runtime/schema.ts';
import { OPEN_PATH, REPLAY_GLOBAL, type ReplayControl } from '../../page/setup.ts';
import type { ReplayVisit } from '../../run/remote.ts';
import { makeVerdict, type Stop, type Verdict } from '../../run/verdict.ts';
import { element } from '../dom.ts';
import type { PlayerReplay, Seek, Size } from '../replay.ts';

const SLICE_MS = 40;

/** A page game in a frame. It has no snapshots, so going back means loading it and running again. */
export class PageReplay implements PlayerReplay {
  readonly recording: RecordingReader;

  divergedTick: number | undefined;
  private known: ReplayVisit['known'] = {};
  /** Kept, so that the player sees one verdict for as long as the replay stays at its end. */
  private ending: { stop: Stop; verdict: Verdict } | undefined;
  /** The divergence that the viewer chose to go past. */
  private skippedDivergence: Verdict | undefined;
  private readonly screen: HTMLElement;
  private readonly sizes: (Size & { tick: number })[];
  private times: number[] = [];
  private frame: HTMLIFrameElement | undefined;
  private control!: ReplayControl;

  private audible = false;

  private constructor(bytes: Uint8Array, screen: HTMLElement) {
    this.screen = screen;
    this.recording = new RecordingReader(bytes);
    this.sizes = sizesOf(this.recording);
  }

  static async open(bytes: Uint8Array, screen: HTMLElement): Promise<PageReplay> {
    const replay = new PageReplay(bytes, screen);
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

  async seek(tick: number, { signal, onProgress }: Seek): Promise<void> {
    if (tick < this.tick) {
      onProgress(0);
      await this.load();
    }
    const from = this.tick;
    while (this.tick < tick && !this.control.stop && !signal.aborted) {
      await this.control.playTo(tick, SLICE_MS);
      onProgress((this.tick - from) / (tick - from));
    }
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

  /** The old frame stays in view until the new one has run its first tick. */
  private async load(): Promise<void> {
    const response = await fetch(OPEN_PATH, { method: 'POST', body: this.recording.bytes.slice() });
    if (!response.ok) throw new Error(await response.text());
    const { path, known }: ReplayVisit = await response.json();
    const frame = element('iframe', { src: path, title: 'The game', allow: 'autoplay' });
    frame.style.cssText =
      'position:absolute;inset:0;width:100%;height:100%;border:0;background:#fff';
    await new Promise((resolve) => {
      frame.addEventListener('load', resolve);
      this.screen.prepend(frame);
    });
    const control: ReplayControl | undefined = Reflect.get(
      frame.contentWindow ?? {},
      REPLAY_GLOBAL,
    );
    if (!control) {
      frame.remove();
      throw new RetickError('browser', 'The page of this recording did not load.');
    }
    await control.playTo(0, 0);
    if (this.skippedDivergence) control.goOnUnchecked();
    this.frame?.remove();
    Object.assign(this, { frame, control, known, audible: false });
  }
}
