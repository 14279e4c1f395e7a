import { printable } from '../format/text.ts';
import { button, element, setAttributes, setText, tickText } from './dom.ts';
import type { Transport } from './transport.ts';
import type { ValueChange } from './value-history.ts';
import { ValueHistory } from './value-history.ts';

/** One pinned expression: its value at this tick, the line that wrote it, and the way to its other changes. */
export class PinnedValue {
  readonly element: HTMLElement;
  readonly label: string;
  readonly color: string;
  readonly history: ValueHistory;
  isPlotted = true;
  private readonly closing = new AbortController();
  private readonly value = element('span', { class: 'value' });
  private readonly origin = element('p', { class: 'origin' });
  private readonly buttons: Record<'previous' | 'next' | 'plot', HTMLButtonElement>;
  private shown: ValueChange | string | undefined;

  constructor(
    transport: Transport,
    { label, expression, color }: PinnedExpression,
    onRemove: () => void,
  ) {
    this.label = label;
    this.color = color;
    this.history = new ValueHistory(transport.replay, expression, this.closing.signal);
    const jump = (way: 'before' | 'after') => (): void => {
      const change = this.history[way](transport.tick);
      if (change) transport.pauseAt(change.tick);
    };
    this.buttons = {
      previous: button('Previous change', { icon: 'stepBack' }, jump('before')),
      next: button('Next change', { icon: 'stepOn' }, jump('after')),
      plot: button('Plot along the timeline', { icon: 'plot' }, () => {
        this.isPlotted = !this.isPlotted;
      }),
    };
    const name = element('span', { class: 'key', title: expression }, printable(label, 200));
    const tools = element(
      'div',
      { class: 'pin-tools' },
      ...Object.values(this.buttons),
      button('Unpin', { icon: 'close' }, onRemove),
    );
    this.element = element('li', { class: 'pinned' }, tools, name, this.value, this.origin);
    this.element.style.setProperty('--color', color);
  }

  update(tick: number): void {
    const { history } = this;
    const { previous, next, plot } = this.buttons;
    const change = history.at(tick);
    previous.disabled = !history.before(tick);
    next.disabled = !history.after(tick);
    plot.disabled = history.changes.at(-1)?.number === undefined && change?.number === undefined;
    setAttributes(plot, { 'aria-pressed': String(this.isPlotted && !plot.disabled) });
    const shown = history.failure ?? change ?? this.whyUnknown(tick);
    if (shown === this.shown) return;
    this.shown = shown;
    setText(this.value, typeof shown === 'string' ? '' : shown.text);
    if (typeof shown === 'string') setText(this.origin, shown);
    else void this.showOrigin(shown);
  }

  close(): void {
    this.closing.abort();
    this.element.remove();
  }

  private whyUnknown(tick: number): string {
    const { knownTick, isDone } = this.history;
    if (tick <= knownTick) return 'It has no value yet.';
    return isDone ? `Known only up to ${tickText(knownTick)}.` : 'Replaying to find out…';
  }

  private async showOrigin(change: ValueChange): Promise<void> {
    const line = await change.writer;
    if (change === this.shown)
      setText(this.origin, `Since ${tickText(change.tick)}${line ? `, written at ${line}` : ''}`);
  }
}

export type PinnedExpression = { label: string; expression: string; color: string };
