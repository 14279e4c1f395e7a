import type { Entry } from '../format/entries.ts';
import { messageOf } from '../format/errors.ts';
import { printable, show } from '../format/text.ts';
import { isPlainObject } from '../format/values.ts';
import { realNow } from '../sources/event-loop.ts';
import { element, setText, tickText } from './dom.ts';
import type { PlayerReplay } from './replay.ts';
import { markChanges, type RowNode, rowNodesOf } from './state-rows.ts';
import { StateView } from './state-view.ts';

const MAX_ENTRIES = 200;
/** While it plays, the panel changes no faster than it can be read. */
const REFRESH_MS = 250;

/** The state at this tick, with what the tick changed, and the tick's inputs and journal. */
export class Panel {
  readonly element: HTMLElement;
  private readonly replay: PlayerReplay;
  private readonly tree = new StateView();
  private readonly at = element('span');
  private readonly inputs = element('ul', { class: 'inputs' });
  private readonly journal = element('ul', { class: 'journal' });
  private last: { tick: number; nodes: RowNode; compared: boolean } | undefined;
  private dueAt = 0;

  constructor(replay: PlayerReplay) {
    this.replay = replay;
    const section = (title: string, body: HTMLElement, note?: HTMLElement): HTMLElement =>
      element('section', {}, element('h2', {}, title, note), body);
    this.element = element(
      'aside',
      { class: 'panel', 'aria-label': 'This tick' },
      section('State', this.tree.element, this.at),
      section('Inputs', this.inputs),
      section('Journal', this.journal),
    );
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
    const nodes = this.nodes();
    if (last?.tick === tick - 1) markChanges(nodes, last.nodes);
    this.last = { tick, nodes, compared: tick === 0 || last?.tick === tick - 1 };
  }

  show(): void {
    const { replay } = this;
    this.note();
    this.tree.show(this.last?.nodes);
    setText(this.at, tickText(replay.tick));
    const entries = this.entries();
    const inputs = entries.filter((entry) => replay.isInput(entry));
    const others = entries.filter((entry) => !replay.isInput(entry));
    this.inputs.replaceChildren(...itemsOf(inputs));
    this.journal.replaceChildren(...itemsOf(others));
    this.dueAt = realNow() + REFRESH_MS;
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
