// A replay dispatches no events, so its elements are never ticked, hovered over or focused.

import { journalValue } from '../runtime/journaled.ts';
import { gameIsAsking, patchMethod, patchMethods } from '../runtime/patch.ts';
import { addShadowRoot } from './nodes.ts';

const SELECTING = {
  'Element Document DocumentFragment': 'querySelector querySelectorAll',
  Element: 'matches webkitMatchesSelector closest',
};
/** The pseudo-classes that depend on what the person has done. */
const PERSONS_STATE =
  /:(checked|hover|active|focus|(user-)?(in)?valid|placeholder-shown|(popover-)?open|fullscreen)/i;

export function installElements(): void {
  patchMethods(
    SELECTING,
    (root, [selector], native, key) => {
      // Libraries try such selectors on elements that are not in the page.
      if (!root.isConnected) return native(selector);
      return journalValue('field', key, () => native(selector), `${selector}`);
    },
    ([selector]) => PERSONS_STATE.test(selector) && gameIsAsking(),
  );
  patchMethod(Element.prototype, 'attachShadow', (_host, args, native) =>
    addShadowRoot(native(...args)),
  );
}
