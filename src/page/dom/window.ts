// What acts on the window or asks the person. A replay only gets the answers.

import { journalCalls, skipInReplay } from '../runtime/journaled.ts';
import { listen } from '../runtime/natives.ts';
import { patchMethod } from '../runtime/patch.ts';
import { runtime, warn } from '../runtime/runtime.ts';
import { joined } from '../runtime/thread.ts';
import { isOwnUrl } from '../runtime/urls.ts';

const LIVE_INPUT = ['keydown', 'mousedown', 'click', 'beforeinput', 'drop'];

export function installWindow(): void {
  journalCalls('dialog', { window: 'alert confirm prompt print open' });
  journalCalls('device', {
    Element: `requestPointerLock requestFullscreen webkitRequestFullscreen webkitRequestFullScreen
      mozRequestFullScreen setPointerCapture releasePointerCapture hasPointerCapture`,
    Document: `exitPointerLock exitFullscreen webkitExitFullscreen webkitCancelFullScreen
      mozCancelFullScreen execCommand`,
    ScreenOrientation: 'lock unlock',
    'HTMLElement SVGElement': 'focus blur',
  });
  skipInReplay({
    window: 'focus blur close stop',
    HTMLFormElement: 'submit',
  });
  if (runtime.session.live) listen(document, 'beforeinput', noteEditing, true);
  else keepToItself();
}

function noteEditing({ target }: Event): void {
  if (!(target instanceof HTMLElement) || !target.isContentEditable) return;
  warn('editable', '', 'Text typed into a contenteditable element is not recorded.');
}

/** No listener of the game's hears real input in a replay. This stops what the browser would do. */
function keepToItself(): void {
  for (const type of LIVE_INPUT) {
    listen(window, type, (event) => event.isTrusted && event.preventDefault(), true);
  }
  // A page that is cross-origin isolated cannot be sandboxed, which is what stops these in any other.
  patchMethod(HTMLElement.prototype, 'click', (element, args, native) => {
    const leaves =
      element instanceof HTMLAnchorElement && (element.target || element.hasAttribute('download'));
    if (leaves && !element.isConnected) listen(element, 'click', keepLink, { once: true });
    native(...args);
  });
  listen(window, 'click', keepLink);
  const navigation = Reflect.get(window, 'navigation');
  if (!navigation) return;
  listen<Event & { destination: { sameDocument: boolean; url: string } }>(
    navigation,
    'navigate',
    (event) => {
      const { sameDocument, url } = event.destination;
      // A page may give its frame another page.
      if (!sameDocument && !(joined && isOwnUrl(url))) event.preventDefault();
    },
  );
}

function keepLink(event: Event): void {
  const link = event.composedPath().find((each) => each instanceof HTMLAnchorElement);
  if (link && (link.target || link.hasAttribute('download'))) event.preventDefault();
}
