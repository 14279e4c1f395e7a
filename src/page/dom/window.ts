// What acts on the window or asks the person. A replay only gets the answers.

import { journalCalls, skipInReplay } from '../runtime/journaled.ts';
import { listen } from '../runtime/natives.ts';
import { patchConstructor } from '../runtime/patch.ts';
import { runtime, warn } from '../runtime/runtime.ts';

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
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport']) {
    patchConstructor(name, (args, native) => {
      warn('peer', name, `${name} is not recorded, and a replay does not connect.`);
      if (runtime.session.live) return native(...args);
      throw new DOMException('A replay does not connect.', 'NotAllowedError');
    });
  }
  if (!runtime.session.live) keepToItself();
}

/** No listener of the game's hears real input in a replay. This stops what the browser would do. */
function keepToItself(): void {
  for (const type of LIVE_INPUT) {
    listen(window, type, (event) => event.isTrusted && event.preventDefault(), true);
  }
  const navigation = Reflect.get(window, 'navigation');
  if (!navigation) return;
  listen<Event & { destination: { sameDocument: boolean } }>(navigation, 'navigate', (event) => {
    if (!event.destination.sameDocument) event.preventDefault();
  });
}
