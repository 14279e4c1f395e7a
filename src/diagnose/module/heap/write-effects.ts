// What each write of a step really changed: `push` sets one element, and a clamp often none.

import { isAssignment } from '../instrument/sites.ts';
import type { Touch } from './access-logger.ts';
import { Scope } from './hidden.ts';
import { elementsOf, STORES } from './stores.ts';

const CHANGES_ELEMENTS = /^(push|pop|shift|unshift|splice|sort|reverse|copyWithin|fill|set\w*)$/;
// Past this, a call counts as changing all of its list.
const MAX_COPIED_ELEMENTS = 4_000_000;

export class Effects {
  private readonly assignments: { touch: Touch; before: unknown }[] = [];
  private readonly calls: { touch: Touch; before: unknown[] }[] = [];
  private copied = 0;

  /** For a touch whose key is known, just before it happens. */
  note(touch: Touch): void {
    const { object, key, site } = touch;
    if (isAssignment(site.access)) this.assignments.push({ touch, before: peek(object, key) });
    const isList = Array.isArray(object) || ArrayBuffer.isView(object);
    if (site.access !== 'call' || !isList || !CHANGES_ELEMENTS.test(key as string)) return;
    const elements = elementsOf(object);
    this.copied += elements.length;
    if (this.copied <= MAX_COPIED_ELEMENTS) this.calls.push({ touch, before: [...elements] });
  }

  /** Once the step is over, what one write left is what the next one found. */
  settle(): void {
    const later = new Map<object, Map<unknown, unknown>>();
    for (const { touch, before } of this.assignments.toReversed()) {
      const { object, key } = touch;
      const known = later.get(object) ?? new Map();
      const name = typeof key === 'number' ? String(key) : key;
      touch.isIdle = Object.is(before, known.has(name) ? known.get(name) : peek(object, key));
      later.set(object, known.set(name, before));
    }
    const laterLists = new Map<object, unknown[]>();
    for (const { touch, before } of this.calls.toReversed()) {
      const after = laterLists.get(touch.object) ?? elementsOf(touch.object);
      touch.keys = before.length === after.length ? [] : ['length'];
      for (let index = 0; index < Math.max(before.length, after.length); index++) {
        if (!Object.is(before[index], after[index])) touch.keys.push(index);
      }
      laterLists.set(touch.object, before);
    }
  }
}

/** Without running a getter, or a key's own `toString`. */
function peek(object: object, key: unknown): unknown {
  if (Object(key) === key) return undefined;
  return STORES[object instanceof Scope ? 'variables' : 'fields'].get(object, key);
}
