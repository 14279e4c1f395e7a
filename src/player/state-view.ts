import { joinPath, printable } from '../format/text.ts';
import { element, icon, numberText } from './dom.ts';
import { type RowNode, rowPathOf, rowTextOf } from './state-rows.ts';

const PAGE_ROWS = 100;
const PREVIEW_FIELDS = 4;

/** A state as rows that fold. What is unfolded stays so from tick to tick. */
export class StateView {
  readonly element = element('div', { class: 'tree' });
  /** How many children each unfolded path shows. */
  private readonly unfolded = new Map<string, number>([['', PAGE_ROWS]]);
  private root: RowNode | undefined;
  private pressed = false;

  constructor() {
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
    const rows = root.children?.size ? this.rowsIn(root, 0) : this.rowsOf(root, 0);
    this.element.replaceChildren(...rows);
    const again = rows.find((row) => focused !== undefined && row.dataset.path === focused);
    again?.focus({ preventScroll: true });
  }

  /** So that a state with one main part does not open as a few folded rows. */
  private unfoldLargest(root: RowNode | undefined): void {
    const nodes = [...(root?.children?.values() ?? [])].filter(({ children }) => children);
    const [largest] = nodes.sort((a, b) => (b.children?.size ?? 0) - (a.children?.size ?? 0));
    if (largest?.label === 'Object') this.unfolded.set(rowPathOf(largest), PAGE_ROWS);
  }

  private rowsIn(node: RowNode, depth: number): HTMLElement[] {
    const path = rowPathOf(node);
    const count = this.unfolded.get(path) ?? 0;
    if (count === 0 || !node.children) return [];
    const rows = [...node.children.values()]
      .slice(0, count)
      .flatMap((child) => this.rowsOf(child, depth));
    const left = node.children.size - count;
    if (left <= 0) return rows;
    const more = this.row(`${path}…`, depth, () => this.unfolded.set(path, 3 * count));
    more.append(element('span', { class: 'label' }, `${numberText(left)} more…`));
    return [...rows, more];
  }

  private rowsOf(node: RowNode, depth: number): HTMLElement[] {
    const path = rowPathOf(node);
    const open = this.unfolded.has(path);
    const fold = (): unknown =>
      open ? this.unfolded.delete(path) : this.unfolded.set(path, PAGE_ROWS);
    const row = this.row(path, depth, node.children?.size ? fold : undefined);
    if (node.children?.size) {
      row.setAttribute('aria-expanded', String(open));
      row.append(icon('stepOn'));
    }
    row.classList.toggle('changed', Boolean(node.changed));
    const kind = node.label || node.sameAs ? 'label' : typeof node.value;
    row.append(
      element('span', { class: 'key' }, keyText(node, 60)),
      element('span', { class: `value ${kind}` }, open ? rowTextOf(node) : previewOf(node)),
    );
    if (node.was !== undefined && (!node.was || rowTextOf(node.was) !== rowTextOf(node))) {
      row.append(
        element('span', { class: 'was' }, node.was ? `was ${rowTextOf(node.was)}` : 'new'),
      );
    }
    return [row, ...this.rowsIn(node, depth + 1)];
  }

  private row(path: string, depth: number, act: (() => unknown) | undefined): HTMLElement {
    const row = element(act ? 'button' : 'div', { class: 'row', 'data-path': path });
    row.style.setProperty('--depth', String(depth));
    if (!act) return row;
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
