import { typeName } from '../../format/text.ts';
import { aboutOf } from '../runtime/schema.ts';

// What a listener's target stands for, by which a rerun tells one request or image from another.

const subjects = new WeakMap<object, number>();

export function setSubject(target: object, name: string): void {
  subjects.set(target, aboutOf(name));
}

/** Undefined for a window or a part of its document, which is known by its place. */
export function subjectOf(target: object): number | undefined {
  if (subjects.has(target) || target === globalThis) return subjects.get(target);
  const type = typeName(target);
  return /(Element|Document|ShadowRoot)$/.test(type) ? undefined : aboutOf(type);
}
