import { joinPath, printable } from '../format/text.ts';
import { element, icon, numberText, textInput, unfocusable } from './dom.ts';
import { type RowNode, rowPathOf, rowTextOf, searchRows } from './state-rows.ts';

const PAGE_ROWS = 100;
/** Of those that lie on another page of a long list. */
const CHANGED_ROWS = 20;
const PREVIEW_FIELDS = 4;

/** A state as rows that fold. What is unfolded stays so from tick to tick. */
export class StateView {
  readonly element = element('div', { class: 'tree' });
  readonly search = textInput('Search the state', 'Search');
  /** For each unfolded path, the first of its children that is shown. */
  private readonly unfolded = new Map<string, number>([['', 0]]);
  private readonly onPin: (node: RowNode) => void;
  private root: RowNode | undefined;
  private pressed = false;

  constructor(onPin: (node: RowNode) => void) {
    this.onPin = onPin;
    this.search.addEventListener('input', () => this.show(this.root));
    // A row that is replaced between press and release would get no click.
    this.element.addEventListener('pointerdown', () => {
      this.pressed = true;
    });
    for (const type of ['pointerup', 'pointerleave', 'pointercancel']) {
      this.element.addEventListener(type, () => {
        this.pressed = false;
      });
    }
  }

  show(root: RowNode | undefined): void {
    if (!this.root) this.unfoldLargest(root);
    this.root = root;
    if (this.pressed || !root) return;
    const focused = this.element.querySelector<HTMLElement>(':focus')?.dataset.path;
    const rows = this.topRows(root);
    this.element.replaceChildren(...rows);
    const again = rows.find((row) => focused !== undefined && row.dataset.path === focused);
    again?.focus({ preventScroll: true });
  }

  private topRows(root: RowNode): HTMLElement[] {
    const sought = this.search.value.trim();
    if (sought === '') return root.children?.size ? this.rowsIn(root, 0) : this.rowsOf(root, 0);
    const found = searchRows(root, sought, PAGE_ROWS);
    const note =
      found.length === 0
        ? 'Nothing matches.'
        : found.length === PAGE_ROWS && `Only the first ${PAGE_ROWS} are shown.`;
    const rows = found.flatMap((node) => this.rowsOf(node, 0, printable(rowPathOf(node))));
    return note ? [...rows, element('p', {}, note)] : rows;
  }

  /** So that a state with one main part does not open as a few folded rows. */
  private unfoldLargest(root: RowNode | undefined): void {
    const nodes = [...(root?.children?.values() ?? [])].filter(({ children }) => children);
    const [largest] = nodes.sort((a, b) => (b.children?.size ?? 0) - (a.children?.size ?? 0));
    if (largest?.label === 'Object') this.unfolded.set(rowPathOf(largest), 0);
  }

  /** A long list shows one page at a time, and beside that what has changed. */
  private rowsIn(node: RowNode, depth: number): HTMLElement[] {
    const path = rowPathOf(node);
    const wanted = this.unfolded.get(path);
    if (wanted === undefined || !node.children) return [];
    const children = [...node.children.values()];
    const first = wanted < children.length ? wanted : 0;
    const end = first + PAGE_ROWS;
    const pager = (count: number, word: string, to: number): HTMLElement[] => {
      if (count <= 0) return [];
      const row = this.row(`${path} ${word}`, depth, () => this.unfolded.set(path, to));
      row.append(element('span', { class: 'label' }, `${numberText(count)} ${word}…`));
      return [row];
    };
    const rowsOf = (nodes: RowNode[]): HTMLElement[] =>
      nodes.flatMap((child) => this.rowsOf(child, depth));
    const changed = children.filter(
      (child, index) => child.changed && (index < first || index >= end),
    );
    return [
      ...rowsOf(changed.slice(0, CHANGED_ROWS)),
      ...pager(first, 'earlier', Math.max(0, first - PAGE_ROWS)),
      ...rowsOf(children.slice(first, end)),
      ...pager(children.length - end, 'more', end),
    ];
  }

  private rowsOf(node: RowNode, depth: number, name = keyText(node, 60)): HTMLElement[] {
    const path = rowPathOf(node);
    const open = this.unfolded.has(path);
    const fold = (): unknown => (open ? this.unfolded.delete(path) : this.unfolded.set(path, 0));
    const row = this.row(path, depth, node.children?.size ? fold : () => this.onPin(node));
    if (node.children?.size) {
      row.setAttribute('aria-expanded', String(open));
      row.append(icon('stepOn'));
    } else {
      row.title = 'Pin it, to see when and where it changes';
      row.append(icon('pin'));
    }
    row.classList.toggle('changed', Boolean(node.changed));
    const kind = node.label || node.sameAs ? 'label' : typeof node.value;
    row.append(
      element('span', { class: 'key' }, name),
      element('span', { class: `value ${kind}` }, open ? rowTextOf(node) : previewOf(node)),
    );
    if (node.was !== undefined && (!node.was || rowTextOf(node.was) !== rowTextOf(node))) {
      row.append(
        element('span', { class: 'was' }, node.was ? `was ${rowTextOf(node.was)}` : 'new'),
      );
    }
    return [row, ...this.rowsIn(node, depth + 1)];
  }

  private row(path: string, depth: number, act: () => unknown): HTMLElement {
    const row = unfocusable(element('button', { class: 'row', 'data-path': path }));
    row.style.setProperty('--depth', String(depth));
    row.addEventListener('click', () => {
      act();
      this.show(this.root);
    });
    return row;
  }
}

/** A key that JavaScript cannot have, such as Lua's `[true]`, is shown as it is in a path. */
function keyText({ key }: RowNode, maxLength: number): string {
  return printable(key.startsWith('<[') ? joinPath('', key) : key, maxLength);
}

/** A folded plain object shows its first fields, since "Object" would say nothing. */
function previewOf(node: RowNode): string {
  if (node.label !== 'Object' || !node.children) return rowTextOf(node);
  const fields: string[] = [];
  for (const child of node.children.values()) {
    if (fields.length === PREVIEW_FIELDS) return `{${fields.join(', ')}, …}`;
    fields.push(`${keyText(child, 30)}: ${child.label === 'Object' ? '{…}' : rowTextOf(child)}`);
  }
  return `{${fields.join(', ')}}`;
}
