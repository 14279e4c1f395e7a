// A canvas that is handed to a worker takes on the worker's size at a moment of the browser's choosing.
import { journalValue } from '../runtime/journaled.ts';
import { eachMember, patchGetter, patchMethod } from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';

const placeholders = new WeakSet<object>();

export function isPlaceholder(element: Element): boolean {
  return placeholders.has(element);
}

export function isPlaceholderSize(element: Element, attribute: string): boolean {
  return isPlaceholder(element) && (attribute === 'width' || attribute === 'height');
}

export function installPlaceholders(): void {
  if (!runtime.rules.recordsRealms) return;
  patchMethod(
    HTMLCanvasElement.prototype,
    'transferControlToOffscreen',
    (canvas, _args, native) => {
      const offscreen = native();
      placeholders.add(canvas);
      return offscreen;
    },
  );
  eachMember({ HTMLCanvasElement: 'width height' }, (holder, key) => {
    patchGetter(holder, key, (canvas, native) =>
      placeholders.has(canvas) ? journalValue('layout', `canvas.${key}`, native, canvas) : native(),
    );
  });
}
