import { partitionPoint } from '../format/binary-search.ts';
import { messageOf } from '../format/errors.ts';
import { button, element, numberText, setText, tickText, unfocusable } from './dom.ts';
import { lastTickOf } from './timeline-summary.ts';
import type { Transport } from './transport.ts';

type Logged = { tick: number; method: string; text: string };

/** So many lines are shown before this tick, and so many after it. */
const AROUND = 100;
const MAX_LINES = 200_000;

/** What the game logs, by tick. A copy of the replay gathers it, once this is opened. */
export class ConsoleView {
  readonly element: HTMLDetailsElement;
  private readonly transport: Transport;
  private readonly list = element('ul');
  private readonly status = element('span');
  private readonly lines: Logged[] = [];
  private isStarted = false;
  private isClosed = false;
  private shown = '';

  constructor(transport: Transport) {
    this.transport = transport;
    const summary = unfocusable(element('summary', {}, 'Console', this.status));
    this.element = element('details', { class: 'console' }, summary, this.list);
  }

  update(): void {
    if (!this.element.open) return;
    if (!this.isStarted) void this.gather();
    const { lines, list, transport } = this;
    const passed = partitionPoint(lines.length, (index) => lines[index].tick <= transport.tick);
    const [first, end] = [Math.max(0, passed - AROUND), Math.min(lines.length, passed + AROUND)];
    const isNow = lines[passed - 1]?.tick === transport.tick;
    const shown = [passed, end, isNow].join();
    if (shown === this.shown) return;
    this.shown = shown;
    const items = lines.slice(first, end).map((line) => this.itemOf(line));
    list.replaceChildren(...items);
    const latest = items[passed - first - 1];
    list.scrollTop = latest ? latest.offsetTop - list.clientHeight / 2 : 0;
  }

  close(): void {
    this.isClosed = true;
  }

  private itemOf({ tick, method, text }: Logged): HTMLElement {
    const { transport } = this;
    const when = tick === transport.tick ? 'now' : tick > transport.tick ? 'later' : '';
    const go = button(tickText(tick), {}, () => transport.pauseAt(tick));
    return element('li', { class: `${method} ${when}` }, go, text);
  }

  private async gather(): Promise<void> {
    const { lines, status } = this;
    const { replay } = this.transport;
    const to = lastTickOf(replay);
    this.isStarted = true;
    setText(status, 'replaying…');
    try {
      for await (const { answers, tick, done } of replay.ask({
        kind: 'console',
        expression: 'null',
        from: 0,
        to,
      })) {
        for (const answer of answers)
          lines.push({ ...(answer.value as Logged), tick: answer.tick });
        const isCut = lines.length >= MAX_LINES || this.isClosed;
        const reach = tick < to ? ` up to ${tickText(tick)}` : '';
        if (done || isCut) return setText(status, `${numberText(lines.length)} logged${reach}`);
      }
    } catch (error) {
      setText(status, messageOf(error));
    }
  }
}
