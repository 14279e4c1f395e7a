// A game made of elements draws by placing them, so those writes count as draw calls. It is the
// game's own text that is hashed, since each browser gives a style back in its own spelling.

import { digestText } from '../../state/digest.ts';
import { servedCss } from '../apis/addresses.ts';
import { type Channel, channelFor } from '../runtime/channel.ts';
import { drawing } from '../runtime/draw-hash.ts';
import { journalAnswer } from '../runtime/journaled.ts';
import { eachMember, patchGetter } from '../runtime/patch.ts';
import { inGame } from '../runtime/tasks.ts';

const PLACING = /^(?:-?(?:webkit|moz)-?)?(left|top|right|bottom|width|height|transform)$/i;
/** Browsers round these differently, and a game may keep its positions nowhere else. */
const READ_BACK = /^(left|top|right|bottom|width|height|transform|opacity)$/;

const views = new WeakMap<object, CSSStyleDeclaration>();

export function installStyles(): void {
  eachMember({ 'HTMLElement SVGElement': 'style' }, (holder, key) => {
    patchGetter(holder, key, (element, native) => {
      const view = views.get(element) ?? viewOf(element, native());
      views.set(element, view);
      return view;
    });
  });
}

function isVendors(key: string | symbol): key is string {
  return typeof key === 'string' && /^([wW]ebkit|[mM]oz)[A-Z]|^-(webkit|moz)-/.test(key);
}

function readsBack(key: string | symbol): boolean {
  return READ_BACK.test(String(key)) && inGame();
}

function channelOf(property: string | symbol): Channel {
  return channelFor('layout', `inline.${String(property)}`, ['']);
}

function viewOf(element: Element, real: CSSStyleDeclaration): CSSStyleDeclaration {
  const note = (key: unknown, value: unknown): void => {
    const property = PLACING.exec(String(key))?.[1].toLowerCase();
    // Libraries probe a browser on elements that are not in the page, and while it loads.
    if (!property || !element.isConnected || document.readyState !== 'complete' || !inGame()) {
      return;
    }
    drawing.add(`style.${property}`, digestText(property)[0], [String(value)]);
  };
  // Which prefix a library finds decides which events it listens for.
  const has = (key: string): boolean => journalAnswer('device', `style.${key}`, () => key in real);
  return new Proxy(real, {
    get(style, key) {
      if (isVendors(key) && inGame()) return has(key) ? (Reflect.get(style, key) ?? '') : undefined;
      const found = Reflect.get(style, key);
      if (readsBack(key)) return channelOf(key).read(() => [found], element)?.[0];
      if (typeof found !== 'function' || key === 'constructor') return found;
      return (...args: unknown[]) => {
        if (key === 'setProperty') note(args[0], args[1]);
        return found.apply(style, args);
      };
    },
    has: (style, key) => (isVendors(key) && inGame() ? has(key) : key in style),
    set(style, key, value) {
      note(key, value);
      // So a read is stored only if the browser has spelt it otherwise.
      if (readsBack(key)) channelOf(key).predict([String(value)], element);
      const hasUrl = typeof value === 'string' && value.includes('//') && inGame();
      return Reflect.set(style, key, hasUrl ? servedCss(value) : value);
    },
  });
}
