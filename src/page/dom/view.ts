// What the person saw and the game may never ask about: the window's size, what is scrolled to,
// and what the fields hold. Only the player uses it.

import type { Entry } from '../../format/entries.ts';
import { VIEW } from '../../journal/journal.ts';
import { isSecretField } from '../apis/secret-fields.ts';
import { listen } from '../runtime/natives.ts';
import { MASK, redact } from '../runtime/redact.ts';
import { runtime } from '../runtime/runtime.ts';
import { frameId } from '../runtime/tasks.ts';
import { nodeAt, pathOf } from './nodes.ts';
import { observeUnheard } from './whole-events.ts';

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const MAX_TEXT = 4096;
const scrolled = new Map<Element, ScrollToOptions>();

/** The function that it returns gives what has changed since its last call. */
export function observeView(): () => Entry[] {
  const changed = { size: false, scrolled: new Set<Element>(), fields: new Set<Field>() };
  listen(window, 'resize', () => (changed.size = true));
  const onScroll = ({ target }: Event): void => {
    const element = target instanceof Element ? target : document.scrollingElement;
    if (element) changed.scrolled.add(element);
  };
  listen(window, 'scroll', onScroll, true);
  const onInput = (event: Event): void => {
    const [target] = event.composedPath();
    if (isField(target)) changed.fields.add(target);
  };
  listen(window, 'input', onInput, true);
  const unheard = observeUnheard();
  return () => {
    const entries = unheard();
    const add = (name: string, value: unknown[]): unknown =>
      entries.push({ kind: VIEW, name: name + frameId, value });
    if (changed.size && !frameId) add('size', [innerWidth, innerHeight]);
    for (const each of changed.scrolled) {
      add('scroll', [pathOf(each), Math.round(each.scrollLeft), Math.round(each.scrollTop)]);
    }
    for (const field of changed.fields) {
      const contents = contentsOf(field);
      if (contents !== undefined) add('field', [pathOf(field), contents]);
    }
    changed.size = false;
    changed.scrolled.clear();
    changed.fields.clear();
    return entries;
  };
}

export function showView(entries: readonly Entry[]): void {
  for (const { kind, name, value } of entries) {
    if (kind !== VIEW || !Array.isArray(value)) continue;
    const [path, first, second] = value;
    const target = nodeAt(path);
    if (name === `field${frameId}` && isField(target)) fill(target, first);
    else if (name === `scroll${frameId}` && target instanceof Element) {
      if (scrolled.size === 0) listen(window, 'resize', scrollAgain);
      scrolled.set(target, { left: Number(first), top: Number(second), behavior: 'instant' });
      target.scrollTo(scrolled.get(target));
    }
  }
}

/** The player gives the frame a new size only after the ticks that it has just run. */
function scrollAgain(): void {
  for (const [element, position] of scrolled) element.scrollTo(position);
}

function isField(target: unknown): target is Field {
  const classes = [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement];
  return classes.some((each) => target instanceof each) && (target as Field).type !== 'file';
}

function contentsOf(field: Field): unknown {
  const stored = (name: string, value: unknown): unknown => redact({ kind: 'field', name, value });
  // On a deployed site, a form that the game does not read is none of the recording's business.
  if (!runtime.served) return undefined;
  if (field instanceof HTMLSelectElement) {
    return Array.from(field.selectedOptions, ({ index }) => stored('selectedIndex', index));
  }
  if (/^(checkbox|radio)$/.test(field.type))
    return stored('checked', (field as HTMLInputElement).checked);
  return stored(
    'value',
    isSecretField(field) && field.value ? MASK : field.value.slice(0, MAX_TEXT),
  );
}

/** Not by assignment: React watches that on each field, and would then see no change. */
function fill(field: Field, contents: unknown): void {
  if (field instanceof HTMLSelectElement) {
    if (!Array.isArray(contents)) return;
    for (const option of field.options) option.selected = contents.includes(option.index);
    return;
  }
  const { prototype } = field instanceof HTMLInputElement ? HTMLInputElement : HTMLTextAreaElement;
  Reflect.set(prototype, typeof contents === 'boolean' ? 'checked' : 'value', contents, field);
}
