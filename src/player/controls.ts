import { partitionPoint } from '../format/binary-search.ts';
import { printable } from '../format/text.ts';
import type { Marker } from '../run/replay.ts';
import { parseTick } from './address.ts';
import {
  button,
  clockText,
  element,
  numberText,
  relabel,
  setAttributes,
  setText,
  textInput,
} from './dom.ts';
import type { IconName } from './icons.ts';
import { type Command, type Commands, keyHints } from './keys.ts';
import type { PinnedValue } from './pinned-value.ts';
import { Timeline } from './timeline.ts';
import { durationOf, lastTickOf, type TimelineSummary, tickAt } from './timeline-summary.ts';
import { SPEEDS, type Transport } from './transport.ts';

const SKIP_MS = 5000;
/** While it plays, a marker that has only just passed is not the previous one. */
const JUST_PASSED_MS = 750;
const TOGGLE_LABELS = { play: 'Play', pause: 'Pause', again: 'Play again' };

/** The bar under the stage, and the commands that its buttons and the keys share. */
export class Controls {
  readonly element: HTMLElement;
  readonly commands: Commands;
  private readonly transport: Transport;
  private readonly timeline: Timeline;
  private readonly buttons = {} as Record<Command, HTMLButtonElement>;
  private readonly time = element('span', { class: 'time' });
  private readonly tick = textInput('Tick');
  private readonly chapter = element('span', { class: 'chapter' });
  private readonly speed = element(
    'select',
    { 'aria-label': 'Speed', title: 'Speed (- and +)' },
    ...SPEEDS.map((speed) => element('option', { value: speed }, `${speed}×`)),
  );
  private markers: Marker[] = [];

  /** `outer` has the commands that reach beyond the transport. */
  constructor(transport: Transport, outer: Commands) {
    this.transport = transport;
    this.timeline = new Timeline(transport);
    this.commands = { ...this.transportCommands(), ...outer };
    this.speed.addEventListener('change', () => {
      transport.speed = Number(this.speed.value);
    });
    const total = element('span', {}, ` / ${clockText(durationOf(transport.replay), true)}`);
    const moves = element(
      'div',
      { class: 'moves' },
      this.button('markerBack', 'Previous marker', 'markerBack', '['),
      this.button('stepBack', 'Previous tick', 'stepBack', ','),
      this.button('toggle', 'Play', 'play', 'Space'),
      this.button('stepOn', 'Next tick', 'stepOn', '.'),
      this.button('markerOn', 'Next marker', 'markerOn', ']'),
    );
    const clock = element('span', {}, this.time, total);
    const place = element('div', { class: 'place' }, clock, this.tickForm(), this.chapter);
    const options = element(
      'div',
      { class: 'options' },
      this.speed,
      this.button('mute', 'Mute', 'sound', 'M'),
      this.button('link', 'Copy a link to this tick', 'link', 'C'),
      this.button('panel', 'State and inputs', 'panel', 'I'),
      document.fullscreenEnabled && this.button('fullScreen', 'Full screen', 'fullScreen', 'F'),
    );
    const bar = element('div', { class: 'bar' }, moves, place, options);
    this.element = element('footer', {}, this.timeline.element, bar, keyHints());
  }

  setSummary(summary: TimelineSummary): void {
    this.markers = summary.markers;
    this.timeline.setSummary(summary);
  }

  update(panelOpen: boolean, plotted: readonly PinnedValue[]): void {
    const { replay, tick, playing, muted, speed, busy } = this.transport;
    const { toggle, mute, panel, markerBack, markerOn } = this.buttons;
    const icon = playing ? 'pause' : replay.verdict && !busy ? 'again' : 'play';
    relabel(toggle, TOGGLE_LABELS[icon], { icon, key: 'Space' });
    relabel(mute, muted ? 'Unmute' : 'Mute', { icon: muted ? 'muted' : 'sound', key: 'M' });
    setAttributes(panel, { 'aria-pressed': String(panelOpen) });
    for (const each of [markerBack, markerOn]) each.disabled = this.markers.length === 0;
    if (this.speed.value !== String(speed)) this.speed.value = String(speed);
    setText(this.time, clockText(replay.timeOf(tick), true));
    if (document.activeElement !== this.tick) this.tick.value = numberText(tick);
    setText(this.chapter, printable(this.markers[this.countUpTo(tick) - 1]?.name ?? '', 80));
    this.timeline.update(plotted);
  }

  private tickForm(): HTMLElement {
    const { tick: input, transport } = this;
    setAttributes(input, { inputmode: 'numeric', title: 'Go to a tick (G)' });
    input.style.width = `${numberText(lastTickOf(transport.replay)).length + 2}ch`;
    input.addEventListener('focus', () => input.select());
    input.addEventListener('input', () =>
      input.setCustomValidity(parseTick(input.value) === undefined ? 'Type a whole number.' : ''),
    );
    input.addEventListener('blur', () => input.setCustomValidity(''));
    const form = element('form', { class: 'tick' }, element('label', {}, 'tick ', input));
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      transport.pauseAt(parseTick(input.value) ?? transport.tick);
      input.blur();
    });
    return form;
  }

  private button(command: Command, label: string, icon: IconName, key: string): HTMLElement {
    const made = button(label, { icon, key, class: `does-${command}` }, () =>
      this.commands[command]?.(''),
    );
    this.buttons[command] = made;
    return made;
  }

  private countUpTo(tick: number): number {
    return partitionPoint(this.markers.length, (index) => this.markers[index].tick <= tick);
  }

  private transportCommands(): Commands {
    const { transport } = this;
    const { replay } = transport;
    const changeSpeed = (by: number): void => {
      transport.speed = SPEEDS[SPEEDS.indexOf(transport.speed) + by] ?? transport.speed;
    };
    return {
      toggle: () => transport.toggle(),
      back: () => transport.skip(-SKIP_MS),
      on: () => transport.skip(SKIP_MS),
      stepBack: () => transport.step(-1),
      stepOn: () => transport.step(1),
      markerBack: () => {
        const { tick, playing, speed } = transport;
        const before = playing
          ? tickAt(replay, replay.timeOf(tick) - JUST_PASSED_MS * speed)
          : tick;
        transport.seek(this.markers[this.countUpTo(before - 1) - 1]?.tick ?? 0);
      },
      markerOn: () => {
        const next = this.markers[this.countUpTo(transport.tick)];
        if (next) transport.seek(next.tick);
      },
      slower: () => changeSpeed(-1),
      faster: () => changeSpeed(1),
      goTo: () => this.tick.focus(),
      start: () => transport.seek(0),
      end: () => transport.seek(lastTickOf(replay)),
      tenth: (digit) => transport.seek(tickAt(replay, (durationOf(replay) * Number(digit)) / 10)),
      mute: () => {
        transport.muted = !transport.muted;
      },
      cancel: () => transport.cancel(),
    };
  }
}
