import type { Entry } from '../format/entries.ts';
import { messageOf } from '../format/errors.ts';
import { printable, show } from '../format/text.ts';
import { isPlainObject } from '../format/values.ts';
import { realNow } from '../sources/event-loop.ts';
import { element, setText, tickText } from './dom.ts';
import type { Reel } from './replay.ts';
import { markChanges, type Part, partsOf } from './state-rows.ts';
import { StateTree } from './state-view.ts';

const MAX_ENTRIES = 200;
/** While it plays, the panel changes no faster than it can be read. */
const REFRESH_MS = 250;

/** The state at this tick, with what the tick changed, and the tick's inputs and journal. */
export class Panel {
  readonly element: HTMLElement;
  private readonly reel: Reel;
  private readonly tree = new StateTree();
  private readonly at = element('span');
  private readonly inputs = element('ul', { class: 'inputs' });
  private readonly journal = element('ul', { class: 'journal' });
  private last: { tick: number; parts: Part; compared: boolean } | undefined;
  private dueAt = 0;

  constructor(reel: Reel) {
    this.reel = reel;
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
    const { reel, last } = this;
    const { tick } = reel;
    if (last?.tick === tick) return;
    const parts = this.parts();
    if (last?.tick === tick - 1) markChanges(parts, last.parts);
    this.last = { tick, parts, compared: tick === 0 || last?.tick === tick - 1 };
  }

  show(): void {
    const { reel } = this;
    this.note();
    this.tree.show(this.last?.parts);
    setText(this.at, tickText(reel.tick));
    const entries = this.entries();
    const inputs = entries.filter((entry) => reel.isInput(entry));
    const others = entries.filter((entry) => !reel.isInput(entry));
    this.inputs.replaceChildren(...itemsOf(inputs));
    this.journal.replaceChildren(...itemsOf(others));
    this.dueAt = realNow() + REFRESH_MS;
  }

  private parts(): Part {
    const { reel } = this;
    try {
      return partsOf(reel.state, (value) => (reel.describe ? reel.describe(value) : value));
    } catch (error) {
      return { key: 'state', parent: undefined, label: `cannot be shown: ${messageOf(error)}` };
    }
  }

  private entries(): readonly Entry[] {
    try {
      return this.reel.recording.read(this.reel.tick).entries;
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
