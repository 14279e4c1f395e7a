import { messageOf } from '../format/errors.ts';
import { printable } from '../format/text.ts';
import { keepOnServer, type Upload, withLocation } from '../upload/client.ts';
import { listen } from './runtime/natives.ts';
import { words } from './runtime/patch.ts';
import { inUnrecordedTurn } from './runtime/tasks.ts';

// What a page under a dev server shows of its recording. It lies outside the body, so no check sees
// it, and its events never reach the game.

type Recording = {
  base: string;
  upload: Upload;
  /** Resolves once the file is finished. */
  stop(): Promise<void>;
  bytes(): Promise<Uint8Array>;
};

const STYLE = `
  :host { all: initial; position: fixed; right: 10px; bottom: 10px; z-index: 2147483647 }
  div { display: flex; gap: 8px; align-items: center; box-sizing: border-box; max-width: calc(100vw - 20px);
    padding: 5px 6px 5px 12px; border-radius: 12px; opacity: .7; color: #e8ecf1; background: #171c24;
    font: 13px/1.35 system-ui, sans-serif; box-shadow: 0 2px 12px #0007 }
  div:hover, div:focus-within, .crashed, .ended { opacity: 1 }
  div::before { content: ''; flex: none; width: 8px; height: 8px; border-radius: 50%; background: #ff5c5c }
  .ended::before { background: #8792a2 }
  .crashed { outline: 1px solid #ff5c5c }
  span { max-width: 420px; overflow-wrap: anywhere; white-space: pre-line }
  button { padding: 4px 10px; border: 1px solid #3a4453; border-radius: 8px; font: inherit; color: inherit;
    background: none; cursor: pointer }
  button:hover { background: #2a3340 }`;
const OWN_EVENTS = `click dblclick contextmenu wheel keydown keyup focusin focusout
  pointerdown pointerup pointermove pointerover pointerout mousedown mouseup mousemove mouseover mouseout
  touchstart touchmove touchend`;

export class Overlay {
  private readonly recording: Recording;
  private readonly host = document.createElement('retick-overlay');
  private readonly root = this.host.attachShadow({ mode: 'open' });
  private readonly card = document.createElement('div');
  private readonly text = document.createElement('span');
  private readonly actions = new Map<EventTarget, () => Promise<void>>();
  private crashTick: number | undefined;

  /** It must be made before the recorder, so that its listeners are the first. */
  constructor(recording: Recording) {
    this.recording = recording;
    const style = Object.assign(document.createElement('style'), { textContent: STYLE });
    this.text.setAttribute('role', 'status');
    this.text.textContent = 'Recording';
    this.card.append(
      this.text,
      this.button('Replay', () => this.replay()),
      this.button('Keep', () => this.keep()),
    );
    this.root.append(style, this.card);
    for (const type of words(OWN_EVENTS))
      listen(window, type, (event) => this.intercept(event), true);
    listen(document, 'DOMContentLoaded', () => document.documentElement.append(this.host));
  }

  /** Only the first, since the rest often follow from it. */
  showCrash(error: unknown, tick: number): void {
    if (this.crashTick !== undefined) return;
    this.crashTick = tick;
    this.card.classList.add('crashed');
    const message = printable(messageOf(error), 300);
    this.text.textContent = message;
    void withLocation(message, error).then((text) => {
      this.text.textContent = text;
    });
  }

  showEnded(reason = 'The recording has ended.'): void {
    this.card.classList.add('ended');
    if (this.crashTick === undefined) this.text.textContent = `${reason} Reload to record again.`;
  }

  private button(textContent: string, act: () => Promise<void>): HTMLElement {
    const button = Object.assign(document.createElement('button'), { textContent });
    this.actions.set(button, act);
    return button;
  }

  private intercept(event: Event): void {
    if (event.target !== this.host) return;
    event.stopImmediatePropagation();
    // The game keeps the keyboard.
    if (event.type === 'mousedown') event.preventDefault();
    const act = event.type === 'click' ? this.actions.get(event.composedPath()[0]) : undefined;
    act?.().catch((error) => {
      this.text.textContent = messageOf(error);
    });
  }

  private get name(): string {
    return this.recording.upload.target?.file.split(/[\\/]/).at(-1) ?? '';
  }

  private async replay(): Promise<void> {
    await this.recording.stop();
    const moment = this.crashTick === undefined ? '' : `#tick=${this.crashTick}`;
    location.assign(
      `${this.recording.base}?${new URLSearchParams({ replay: this.name })}${moment}`,
    );
  }

  private async keep(): Promise<void> {
    const bytes = await this.recording.bytes();
    // So that the request is not taken for the game's.
    const path = await new Promise<string>((resolve) =>
      inUnrecordedTurn(() => resolve(keepOnServer(bytes, this.name))),
    );
    this.text.textContent = `Kept as ${path}`;
  }
}
