// Sizes and positions. CSS animations run on the real clock, so a game that looks at them replays
// only through these answers.

import { channelFor } from '../runtime/channel.ts';
import { journalCalls, journalGetters, journalValue } from '../runtime/journaled.ts';
import { patchConstructor, patchMethod, patchMethods } from '../runtime/patch.ts';
import { rememberOwn } from '../runtime/recording-proxy.ts';

/** Browsers lay out in 60ths or 64ths of a pixel, and whole numbers are much cheaper to store. */
const PARTS = 64;

export function installLayout(): void {
  journalGetters('layout', {
    window: `innerWidth innerHeight outerWidth outerHeight devicePixelRatio scrollX scrollY pageXOffset
      pageYOffset screenX screenY screenLeft screenTop orientation mozInnerScreenX mozInnerScreenY`,
    Element:
      'clientWidth clientHeight clientLeft clientTop scrollWidth scrollHeight scrollLeft scrollTop',
    HTMLElement: 'offsetWidth offsetHeight offsetLeft offsetTop offsetParent innerText',
    Screen: 'width height availWidth availHeight availLeft availTop colorDepth pixelDepth',
    ScreenOrientation: 'type angle',
    VisualViewport: 'width height scale offsetLeft offsetTop pageLeft pageTop',
    MediaQueryList: 'matches',
    AnimationTimeline: 'currentTime',
    Animation: 'currentTime startTime playbackRate playState pending finished ready',
  });
  journalCalls('layout', {
    'Document ShadowRoot': 'elementFromPoint elementsFromPoint getAnimations',
    'Element Range': 'getClientRects',
    Element: 'checkVisibility getAnimations',
    AnimationEffect: 'getComputedTiming',
    SVGTextContentElement: 'getComputedTextLength getSubStringLength',
    SVGGeometryElement: 'getTotalLength getPointAtLength isPointInFill isPointInStroke',
  });
  const boxes = { 'Element Range': 'getBoundingClientRect', SVGGraphicsElement: 'getBBox' };
  patchMethods(boxes, (self, args, native, key) => {
    const parts = channelFor('layout', key).read(() => partsOf(native(...args)), self) ?? [];
    return new DOMRect(...parts.map((part) => Number(part) / PARTS));
  });
  patchMethod(window, 'getComputedStyle', (_self, args, native) => {
    return journalValue('layout', 'style', () => native(...args), args[0]);
  });
  // So that the game gets its own animations back from `finished` and `getAnimations`.
  patchMethod(Element.prototype, 'animate', (_self, args, native) =>
    rememberOwn(native(...args) as object),
  );
  patchConstructor('Animation', (args, native) => rememberOwn(native(...args) as object));
  // The old way to hear of a media query does not go through addEventListener.
  const queries = MediaQueryList.prototype;
  patchMethod(queries, 'addListener', (self, [run]) => self.addEventListener('change', run));
  patchMethod(queries, 'removeListener', (self, [run]) => self.removeEventListener('change', run));
}

function partsOf({ x, y, width, height }: DOMRect): number[] {
  return [x, y, width, height].map((length) => Math.round(length * PARTS) || 0);
}
