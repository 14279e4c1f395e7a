import { serializeError } from '../../format/error-data.ts';
import { attachInput } from '../../run/attach-input.ts';
import type { Recorder } from '../../run/recorder.ts';
import { sendable } from '../../run/remote.ts';
import { screenOf } from '../../run/view.ts';
import { realNow } from '../../sources/event-loop.ts';
import type { Upload } from '../../upload/client.ts';
import type { Outcome } from '../../upload/protocol.ts';
import { button, clockText, element, nextFrame, setText } from '../dom.ts';
import { Layout } from '../layout.ts';
import { setUnsavedPlay } from '../unsaved-play.ts';

// After a stall, or in a hidden tab, the game waits for its player and does not rush on.
const MOST_BEHIND_MS = 250;
const STEP_BUDGET_MS = 50;

type Failure = { thrown: unknown; thrownBy?: Outcome['thrownBy'] };

/** How live play ended. It has no `bytes` if the run could not be finished. */
export type Played = { bytes?: Uint8Array; failure?: Failure };

/** A game that a person is playing, and that is being recorded. */
export class LivePlay {
  /** Resolves once play has ended and the file, if there is one, is finished. */
  readonly ended: Promise<Played>;
  private readonly run: Recorder<unknown>;
  private readonly upload: Upload | undefined;
  readonly layout = new Layout();
  private readonly clock = element('span', { class: 'recording' });
  private readonly canvas: HTMLCanvasElement;
  private readonly listening = new AbortController();
  private readonly detach: () => void;
  private onEnded!: (played: Played) => void;
  private failureShown = false;

  constructor(run: Recorder<unknown>, upload: Upload | undefined) {
    this.run = run;
    this.upload = upload;
    this.ended = new Promise((resolve) => {
      this.onEnded = resolve;
    });
    const { stage, tools } = this.layout;
    const size = screenOf(run.game);
    this.canvas = element('canvas', size);
    const screen = stage.addScreen();
    screen.append(this.canvas);
    stage.show(screen, size, !run.game.draw);
    const look = { icon: 'stop', text: true, key: 'Ctrl+Enter', class: 'primary' } as const;
    tools.append(
      this.clock,
      button('Stop', look, () => this.stop()),
    );
    this.detach = attachInput(run, this.canvas);
    this.listen();
    void this.play();
  }

  /** The game hears that it is closing, and has one tick in which to save. */
  stop(): void {
    if (this.listening.signal.aborted) return;
    this.run.input({ type: 'close' });
    this.lastStep();
  }

  private listen(): void {
    const { signal } = this.listening;
    const onKey = (event: KeyboardEvent): void => {
      if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) this.stop();
    };
    // This follows the listener of `attachInput`, which has queued the `close` input.
    const onHide = (): void => this.lastStep();
    addEventListener('keydown', onKey, { signal, capture: true });
    addEventListener('pagehide', onHide, { signal });
    // A file dropped by mistake would replace the page.
    for (const type of ['dragover', 'drop']) {
      addEventListener(type, (event) => event.preventDefault(), { signal });
    }
  }

  private async play(): Promise<void> {
    const { run } = this;
    const tickMs = 1000 / run.header.ticksPerSecond;
    let owedMs = 0;
    let thrownBy: Failure['thrownBy'];
    try {
      for (let last = await nextFrame(), now = last; !run.done; now = await nextFrame()) {
        owedMs = Math.min(owedMs + now - last, tickMs + MOST_BEHIND_MS);
        last = now;
        const deadline = realNow() + STEP_BUDGET_MS;
        for (; owedMs >= tickMs && realNow() < deadline; owedMs -= tickMs) run.step();
        thrownBy = 'draw';
        run.draw(this.canvas, Math.min(1, owedMs / tickMs));
        thrownBy = undefined;
        this.showStatus(run.tick * tickMs);
      }
    } catch (thrown) {
      void this.end({ thrown, thrownBy });
    }
  }

  private showStatus(ms: number): void {
    const { layout, upload } = this;
    setText(this.clock, clockText(ms));
    const file = upload?.failure ? undefined : upload?.target?.file;
    layout.setTitle(this.run.header.name, file ? `Recording to ${file}` : 'Recording');
    if (!upload?.failure || this.failureShown) return;
    this.failureShown = true;
    setUnsavedPlay(true);
    layout.notices.show('unsaved', {
      tone: 'bad',
      title: 'The recording is not being saved',
      detail: `${upload.failure}\nThis tab still has all of it: stop, and then download it.`,
    });
  }

  private lastStep(): void {
    let failure: Failure | undefined;
    try {
      this.run.step();
    } catch (thrown) {
      failure = { thrown };
    }
    void this.end(failure);
  }

  /** All but the wait for the upload happens at once, since the page may be closing. */
  private async end(failure: Failure | undefined): Promise<void> {
    this.listening.abort();
    this.detach();
    let bytes: Uint8Array | undefined;
    let result: unknown;
    try {
      bytes = this.run.finish();
      if (!failure) result = sendable(this.run.result());
    } catch (thrown) {
      failure ??= { thrown, thrownBy: bytes && 'result' };
    }
    await this.upload?.finish(
      failure ? { ...failure, thrown: serializeError(failure.thrown) } : { result },
    );
    this.layout.element.remove();
    this.onEnded({ bytes, failure });
  }
}
