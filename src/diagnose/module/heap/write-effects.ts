// What each write of a step really changed: `push` sets one element, and a clamp often none.

import { isAssignment } from '../instrument/sites.ts';
import type { Access } from './access-logger.ts';
import { Scope } from './hidden.ts';
import { elementsOf, STORES } from './stores.ts';

const CHANGES_ELEMENTS = /^(push|pop|shift|unshift|splice|sort|reverse|copyWithin|fill|set\w*)$/;
// Past this, a call counts as changing all of its list.
const MAX_COPIED_ELEMENTS = 4_000_000;

export class Effects {
  private readonly assignments: { access: Access; before: unknown }[] = [];
  private readonly calls: { access: Access; before: unknown[] }[] = [];
  private copied = 0;

  /** For an access whose key is known, just before it happens. */
  note(access: Access): void {
    const { object, key, site } = access;
    if (isAssignment(site.accessKind)) this.assignments.push({ access, before: peek(object, key) });
    const isList = Array.isArray(object) || ArrayBuffer.isView(object);
    if (site.accessKind !== 'call' || !isList || !CHANGES_ELEMENTS.test(key as string)) return;
    const elements = elementsOf(object);
    this.copied += elements.length;
    if (this.copied <= MAX_COPIED_ELEMENTS) this.calls.push({ access, before: [...elements] });
  }

  /** Once the step is over, what one write left is what the next one found. */
  settle(): void {
    const later = new Map<object, Map<unknown, unknown>>();
    for (const { access, before } of this.assignments.toReversed()) {
      const { object, key } = access;
      const known = later.get(object) ?? new Map();
      const name = typeof key === 'number' ? String(key) : key;
      access.isIdle = Object.is(before, known.has(name) ? known.get(name) : peek(object, key));
      later.set(object, known.set(name, before));
    }
    const laterLists = new Map<object, unknown[]>();
    for (const { access, before } of this.calls.toReversed()) {
      const after = laterLists.get(access.object) ?? elementsOf(access.object);
      access.keys = before.length === after.length ? [] : ['length'];
      for (let index = 0; index < Math.max(before.length, after.length); index++) {
        if (!Object.is(before[index], after[index])) access.keys.push(index);
      }
      laterLists.set(access.object, before);
    }
  }
}

/** Without running a getter, or a key's own `toString`. */
function peek(object: object, key: unknown): unknown {
  if (Object(key) === key) return undefined;
  return STORES[object instanceof Scope ? 'variables' : 'fields'].get(object, key);
}
