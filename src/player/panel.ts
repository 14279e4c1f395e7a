import { defined } from '../format/assert.ts';
import type { Entry } from '../format/entries.ts';
import { messageOf } from '../format/errors.ts';
import { printable, show } from '../format/text.ts';
import { isPlainObject } from '../format/values.ts';
import { realNow } from '../sources/event-loop.ts';
import { ConsoleView } from './console-view.ts';
import { element, setText, tickText } from './dom.ts';
import type { PlayerReplay } from './replay.ts';
import { markChanges, type RowNode, rowNodesOf, rowPathOf } from './state-rows.ts';
import { StateView } from './state-view.ts';
import type { Transport } from './transport.ts';
import { WatchList } from './watch-list.ts';

const MAX_ENTRIES = 200;
/** While it plays, the panel changes no faster than it can be read. */
const REFRESH_MS = 250;
/** Nor does a large state get more than one such part of the time. */
const TIME_SHARE = 10;
const NOTHING_WATCHED =
  'A page has no state that retick could know of. Evaluate one of its globals above, or name a value with --watch.';

/** The state at this tick, with what the tick changed, and the tick's inputs and journal. */
export class Panel {
  readonly element: HTMLElement;
  readonly watchList: WatchList;
  private readonly replay: PlayerReplay;
  private readonly console: ConsoleView;
  private readonly tree = new StateView((node) =>
    this.watchList.pin(
      rowPathOf(node) || 'state',
      defined(this.replay.expressionOf, 'it has rows')(node),
    ),
  );
  private readonly at = element('span');
  private readonly inputs = element('ul', { class: 'inputs' });
  private readonly journal = element('ul', { class: 'journal' });
  private last: { tick: number; nodes: RowNode; compared: boolean } | undefined;
  private dueAt = 0;

  private spentMs = 0;

  constructor(transport: Transport) {
    const { tree } = this;
    this.replay = transport.replay;
    this.watchList = new WatchList(transport);
    this.console = new ConsoleView(transport);
    const section = (title: string, body: HTMLElement, ...more: HTMLElement[]): HTMLElement =>
      element(
        'section',
        { class: `of-${title.toLowerCase()}` },
        element('h2', {}, title, ...more),
        body,
      );
    this.element = element(
      'aside',
      { class: 'panel', 'aria-label': 'This tick' },
      this.watchList.element,
      this.replay.expressionOf
        ? section('State', tree.element, tree.search, this.at)
        : section('State', element('p', {}, NOTHING_WATCHED)),
      section('Inputs', this.inputs),
      section('Journal', this.journal),
      this.console.element,
    );
  }

  /** The parts that copies of the replay fill in. */
  updateAnswers(): void {
    this.watchList.update();
    this.console.update();
  }

  focusSearch(): void {
    this.tree.search.focus();
  }

  close(): void {
    this.watchList.close();
    this.console.close();
    this.element.remove();
  }

  get isDue(): boolean {
    return realNow() >= this.dueAt;
  }

  /** Whether the tick that it has was compared with the one before. */
  get isCompared(): boolean {
    return this.last?.compared ?? false;
  }

  /** Notes the present tick without showing it, for the next to be compared with. */
  note(): void {
    const { replay, last } = this;
    const { tick } = replay;
    if (last?.tick === tick) return;
    const startedAt = realNow();
    const nodes = this.nodes();
    if (last?.tick === tick - 1) markChanges(nodes, last.nodes);
    this.last = {
      tick,
      nodes,
      compared: tick === replay.recording.firstTick || last?.tick === tick - 1,
    };
    this.spentMs += realNow() - startedAt;
  }

  show(): void {
    const { replay } = this;
    this.note();
    const startedAt = realNow();
    this.tree.show(this.last?.nodes);
    setText(this.at, tickText(replay.tick));
    const entries = this.entries();
    const inputs =
      replay.inputsAt?.(replay.tick) ?? entries.filter((entry) => replay.isInput(entry));
    const others = entries.filter((entry) => !replay.isInput(entry));
    this.inputs.replaceChildren(...itemsOf(inputs));
    this.journal.replaceChildren(...itemsOf(others));
    const now = realNow();
    this.dueAt = now + Math.max(REFRESH_MS, TIME_SHARE * (this.spentMs + now - startedAt));
    this.spentMs = 0;
  }

  private nodes(): RowNode {
    const { replay } = this;
    try {
      return rowNodesOf(replay.state, (value) =>
        replay.describe ? replay.describe(value) : value,
      );
    } catch (error) {
      return { key: 'state', parent: undefined, label: `cannot be shown: ${messageOf(error)}` };
    }
  }

  private entries(): readonly Entry[] {
    try {
      return this.replay.recording.read(this.replay.tick).entries;
    } catch {
      // The verdict says what is wrong with this tick.
      return [];
    }
  }
}

function itemsOf(entries: readonly Entry[]): HTMLElement[] {
  const item = (title: string, detail: string): HTMLElement =>
    element('li', {}, element('span', { class: 'key' }, printable(title, 120)), detail);
  const items = entries.slice(0, MAX_ENTRIES).map(({ kind, name, value }) => {
    if (name === '' && isPlainObject(value) && typeof value.type === 'string') {
      const { type, ...fields } = value;
      return item(type, Object.keys(fields).length > 0 ? show(fields) : '');
    }
    return item(`${kind} ${name}`.trim(), value === undefined ? '' : show(value));
  });
  const left = entries.length - items.length;
  return left > 0 ? [...items, item('', `and ${left} more`)] : items;
}
