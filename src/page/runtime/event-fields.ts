import { words } from './patch.ts';
import type { Wire } from './runtime.ts';

// The fields of an input event that a file holds, whether or not the game reads them.

const MODIFIERS = 'shiftKey ctrlKey altKey metaKey';
const MOUSE = `clientX clientY button buttons ${MODIFIERS}`;
/** By the beginning of an event's type: its class and its fields. Their order is part of the format. */
const FAMILIES: [RegExp, string, string[]][] = [
  [/^key/, 'KeyboardEvent', words(`code key keyCode which repeat ${MODIFIERS}`)],
  [/^pointer/, 'PointerEvent', words(`${MOUSE} pointerId pointerType isPrimary`)],
  [/^wheel/, 'WheelEvent', words(`${MOUSE} deltaX deltaY deltaMode`)],
  [/^(mouse|(aux|dbl)?click|contextmenu)/, 'MouseEvent', words(MOUSE)],
];

export function familyOfEvent(type: string): { className: string; keys: string[] } {
  const [, className = 'Event', keys = []] = FAMILIES.find(([types]) => types.test(type)) ?? [];
  return { className, keys };
}

/** A whole event is its target's path and description, whether it bubbles, and then these. */
export function fieldsOfWhole(type: string, whole: Wire): [key: string, value: unknown][] {
  return whole.length === 0
    ? []
    : familyOfEvent(type).keys.map((key, index) => [key, whole[3 + index]]);
}
