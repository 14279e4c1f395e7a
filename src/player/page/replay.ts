import type { Entry } from '../../format/entries.ts';
import { RetickError } from '../../format/errors.ts';
import { FileReader } from '../../format/file-reader.ts';
import {
  factsOf,
  isPersonsInput,
  OWN_PATH,
  REPLAY_GLOBAL,
  timesOf,
} from '../../page/runtime/schema.ts';
import type { PageVisit, ReplayControl } from '../../page/setup.ts';
import type { Change, Verdict } from '../../run/verdict.ts';
import { element } from '../dom.ts';
import type { PlayerReplay, Seek, Size } from '../replay.ts';

const SLICE_MS = 40;

/** A page game in a frame. It has no snapshots, so going back means loading it and running again. */
export class PageReplay implements PlayerReplay {
  readonly recording: FileReader;
  readonly size: Size;
  changed: Change[] = [];
  divergedTick: number | undefined;
  private readonly bytes: Uint8Array;
  private readonly screen: HTMLElement;
  private readonly times: number[];
  private frame: HTMLIFrameElement | undefined;
  private control!: ReplayControl;
  private unchecked = false;
  private audible = false;

  private constructor(bytes: Uint8Array, screen: HTMLElement) {
    this.bytes = bytes;
    this.screen = screen;
    this.recording = new FileReader(bytes);
    this.size = factsOf(this.recording.header);
    this.times = this.recording.header.kind === 'page' ? timesOf(this.recording) : [];
  }

  static async open(bytes: Uint8Array, screen: HTMLElement): Promise<PageReplay> {
    const replay = new PageReplay(bytes, screen);
    await replay.load();
    return replay;
  }

  get tick(): number {
    return Math.max(0, this.control.tick);
  }

  get state(): unknown {
    return this.control.watched;
  }

  get verdict(): Verdict | undefined {
    const { stop, watched } = this.control;
    if (!stop) return undefined;
    const { status, tick, message } = stop;
    if (status === 'match') return { status, ticks: this.tick, result: watched };
    if (status === 'diverged') this.divergedTick = tick;
    return { status, ticks: this.tick, tick, message };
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
    this.unchecked = true;
    this.control.goOnUnchecked();
  }

  dispose(): void {
    this.frame?.remove();
  }

  /** The old frame stays in view until the new one has run its first tick. */
  private async load(): Promise<void> {
    const response = await fetch(`${OWN_PATH}open`, { method: 'POST', body: this.bytes.slice() });
    if (!response.ok) throw new RetickError('usage', await response.text());
    const { path, changed }: PageVisit = await response.json();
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
      throw new RetickError('usage', 'The page of this recording did not load.');
    }
    await control.playTo(0, 0);
    if (this.unchecked) control.goOnUnchecked();
    this.frame?.remove();
    Object.assign(this, { frame, control, changed, audible: false });
  }
}
