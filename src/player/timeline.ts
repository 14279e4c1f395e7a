import { printable } from '../format/text.ts';
import type { Marker } from '../run/replay.ts';
import { clockText, element, setAttributes, setText, shape, tickText } from './dom.ts';
import type { PinnedValue } from './pinned-value.ts';
import { plotPath } from './plot.ts';
import { durationOf, lastTickOf, type TimelineSummary, tickAt } from './timeline-summary.ts';
import type { Transport } from './transport.ts';

const SNAP_PIXELS = 7;
// Markers closer together than one such part of the whole share a pin.
const PIN_PLACES = 400;

/** The slider: input density, how far it is checked, markers and any divergence. */
export class Timeline {
  readonly element: HTMLElement;
  private readonly transport: Transport;
  private readonly graphs = ['density', 'density played'].map((name) =>
    shape({ class: name, viewBox: '0 0 1 1', preserveAspectRatio: 'none' }),
  );
  private readonly pins = element('div', { class: 'pins' });
  private readonly divergence = element('div', { class: 'divergence' });
  private readonly selection = element('div', { class: 'selection' });
  /** Where a drag that selects began. */
  private anchor: number | undefined;
  private readonly tip = element('div', { class: 'tip' });
  private readonly plots = element('div', { class: 'plots' });
  private pinned: Marker[] = [];
  private plotted: readonly PinnedValue[] = [];
  /** Tells whether the plots are still those that were drawn. */
  private plotsKey = '';

  constructor(transport: Transport) {
    this.transport = transport;
    const track = element(
      'div',
      { class: 'track' },
      ...['checked', 'played'].map((name) => element('div', { class: name })),
    );
    const range = {
      'aria-valuemin': transport.replay.recording.firstTick,
      'aria-valuemax': lastTickOf(transport.replay),
    };
    this.element = element(
      'div',
      { class: 'timeline', role: 'slider', tabindex: 0, 'aria-label': 'Timeline', ...range },
      ...this.graphs,
      this.plots,
      track,
      this.pins,
      this.divergence,
      this.selection,
      element('div', { class: 'thumb' }),
      this.tip,
    );
    this.listen();
  }

  setSummary({ markers, density }: TimelineSummary): void {
    // The root keeps a lone key press visible beside a burst of pointer moves.
    const tallest = Math.sqrt(Math.max(1, ...density));
    const width = 1 / density.length;
    const bars = density.map((count, i) =>
      count > 0 ? `M${i * width} 1v-${Math.sqrt(count) / tallest}h${0.7 * width}V1z` : '',
    );
    for (const graph of this.graphs) graph.firstElementChild?.setAttribute('d', bars.join(''));
    const byPlace = markers.map((marker): [number, Marker] => [
      Math.round(PIN_PLACES * this.fractionOf(marker.tick)),
      marker,
    ]);
    this.pinned = [...new Map(byPlace.reverse()).values()].reverse();
    for (const { name, tick } of this.pinned) {
      const pin = element('div', { class: 'pin', 'data-name': printable(name) });
      pin.style.setProperty('--at', String(this.fractionOf(tick)));
      this.pins.append(pin);
    }
  }

  update(plotted: readonly PinnedValue[]): void {
    this.plot(plotted);
    const { replay, tick, busy } = this.transport;
    const { style } = this.element;
    style.setProperty('--played', String(this.fractionOf(tick)));
    style.setProperty('--checked', String(this.fractionOf(replay.checkedTick ?? 0)));
    style.setProperty('--diverged', String(this.fractionOf(replay.divergedTick ?? 0)));
    const { selection } = this.transport;
    style.setProperty('--selected-from', String(this.fractionOf(selection?.[0] ?? 0)));
    style.setProperty('--selected-to', String(this.fractionOf(selection?.[1] ?? 0)));
    this.selection.hidden = selection === undefined;
    this.divergence.hidden = replay.divergedTick === undefined;
    setAttributes(this.element, { 'aria-busy': String(busy) });
    if (busy) return;
    setAttributes(this.element, {
      'aria-valuenow': tick,
      'aria-valuetext': `${clockText(replay.timeOf(tick))}, ${tickText(tick)}`,
    });
  }

  private plot(plotted: readonly PinnedValue[]): void {
    const key = JSON.stringify(plotted.map(({ label, history }) => [label, history.knownTick]));
    if (key === this.plotsKey) return;
    this.plotsKey = key;
    this.plotted = plotted;
    const lines = plotted.flatMap(({ history, color }) => {
      const path = plotPath(history, (tick) => this.fractionOf(tick));
      return path
        ? shape({ viewBox: '0 0 1 1', preserveAspectRatio: 'none', stroke: color }, path)
        : [];
    });
    this.plots.replaceChildren(...lines);
  }

  private fractionOf(tick: number): number {
    const { replay } = this.transport;
    return replay.timeOf(Math.max(0, tick)) / durationOf(replay) || 0;
  }

  private listen(): void {
    const { transport, element: slider } = this;
    slider.addEventListener('pointerdown', (event) => {
      if (event.button !== 0) return;
      slider.setPointerCapture(event.pointerId);
      transport.held = true;
      transport.selection = undefined;
      this.anchor = event.shiftKey ? this.point(event) : undefined;
      if (!event.shiftKey) transport.seek(this.point(event));
    });
    slider.addEventListener('pointermove', (event) => {
      const tick = this.point(event);
      const { anchor } = this;
      if (!transport.held) return;
      if (anchor !== undefined)
        transport.selection = [Math.min(anchor, tick), Math.max(anchor, tick)];
      else if (tick !== transport.tick) transport.seek(tick);
    });
    slider.addEventListener('lostpointercapture', () => {
      transport.held = false;
    });
  }

  /** Shows and returns the tick under the pointer, which a pin or the divergence draws to itself. */
  private point({ clientX }: PointerEvent): number {
    const { replay } = this.transport;
    const { left, width } = this.element.getBoundingClientRect();
    const fraction = Math.max(0, Math.min(1, (clientX - left) / width));
    const pixelsTo = ({ tick }: Marker): number =>
      Math.abs(this.fractionOf(tick) - fraction) * width;
    const { divergedTick } = replay;
    const places =
      divergedTick === undefined
        ? this.pinned
        : [{ name: 'Diverges here', tick: divergedTick }, ...this.pinned];
    const [near] = places
      .filter((place) => pixelsTo(place) <= SNAP_PIXELS && fraction > 0 && fraction < 1)
      .sort((a, b) => pixelsTo(a) - pixelsTo(b));
    const tick = near?.tick ?? tickAt(replay, fraction * durationOf(replay));
    const time = clockText(replay.timeOf(tick));
    const values = this.plotted.flatMap(({ label, history }) => {
      const change = history.at(tick);
      return change?.number === undefined ? [] : `${printable(label, 30)} ${change.text}`;
    });
    setText(this.tip, [...(near ? [printable(near.name, 60)] : []), time, ...values].join(' · '));
    const half = this.tip.offsetWidth / 2;
    this.tip.style.left = `${Math.max(half, Math.min(width - half, fraction * width))}px`;
    return tick;
  }
}
